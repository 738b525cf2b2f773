//! What an agent streams.

mod build;
mod kind;
mod outcome;
mod read;
mod types;

use serde::Serialize;
use serde_json::Value;

pub use kind::EventKind;
pub use outcome::{Interrupt, Outcome, SubagentOutcome, Usage};
pub use types::{EncryptedEntity, EventType};

use crate::{Codec, Object, clock};

/// One event of a run: its [`kind`](Self::kind), and the fields that every event may have.
///
/// Constructors such as [`Event::text_message_content`] stamp the current time.
/// `Event::from(kind)` does not.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Event {
    /// The `type`, with the fields of that type.
    #[serde(flatten)]
    pub kind: EventKind,
    /// By custom, milliseconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<i64>,
    /// The framework's own event, from which this one was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw_event: Option<Value>,
    /// Merged into the message or call that the event builds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Object>,
    /// The subagent that speaks, or that a `SUBAGENT_*` event is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subagent_run_id: Option<String>,
}

impl Event {
    /// An event stamped with the current time.
    pub fn new(kind: EventKind) -> Self {
        let mut event = Self::from(kind);
        event.stamp();
        event
    }

    /// Sets the timestamp to the current time.
    pub fn stamp(&mut self) {
        self.timestamp = clock::now();
    }

    /// The event's type, or `None` if this crate does not know it.
    pub fn event_type(&self) -> Option<EventType> {
        self.kind.event_type()
    }

    /// The name that the protocol's schemas give this event, such as `RunStartedEvent`.
    pub fn type_name(&self) -> String {
        self.event_type()
            .map_or("UnknownEvent".into(), EventType::type_name)
    }

    /// The event as one frame of a `text/event-stream` body.
    pub fn to_sse(&self) -> String {
        ["data: ", &self.encode(), "\n\n"].concat()
    }
}

impl From<EventKind> for Event {
    fn from(kind: EventKind) -> Self {
        Self {
            kind,
            timestamp: None,
            raw_event: None,
            metadata: None,
            subagent_run_id: None,
        }
    }
}

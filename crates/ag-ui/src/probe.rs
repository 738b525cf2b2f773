use crate::json::{Fields, Record};
use crate::{Error, ErrorKind, EventType, Role};

/// The tag and common fields of an event, for routing it without decoding the rest.
///
/// ```
/// use sago_ag_ui::{EventProbe, EventType};
///
/// let probe = EventProbe::decode(r#"{"type":"STATE_DELTA","timestamp":7}"#)?;
/// assert_eq!((probe.event_type(), probe.timestamp), (Some(EventType::StateDelta), Some(7)));
/// # Ok::<(), sago_ag_ui::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct EventProbe {
    /// The `type`, known or not.
    pub name: String,
    /// By custom, milliseconds since 1970.
    pub timestamp: Option<i64>,
    /// The framework's own event.
    pub raw_event: Option<serde_json::Value>,
}

/// The tag and common fields of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MessageProbe {
    /// Empty if the message has none.
    pub id: String,
    /// Who the message is from.
    pub role: Role,
    /// The speaker.
    pub name: Option<String>,
}

impl EventProbe {
    /// Reads one JSON object.
    pub fn decode(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        crate::json::decode(json.as_ref(), &|key| {
            !matches!(key, "type" | "timestamp" | "rawEvent")
        })
    }

    /// The event's type, or `None` if this crate does not know it.
    pub fn event_type(&self) -> Option<EventType> {
        EventType::parse(&self.name)
    }
}

impl MessageProbe {
    /// Reads one JSON object.
    pub fn decode(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        crate::json::decode(json.as_ref(), &|key| !matches!(key, "id" | "role" | "name"))
    }
}

impl Record for EventProbe {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        Ok(Self {
            name: fields.tag("type", ErrorKind::InvalidEventType)?,
            timestamp: fields.integer("timestamp"),
            raw_event: fields.optional("rawEvent"),
        })
    }
}

impl Record for MessageProbe {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        Ok(Self {
            role: fields.tag("role", ErrorKind::InvalidMessageType)?.parse()?,
            id: fields.or_empty("id"),
            name: fields.optional("name"),
        })
    }
}

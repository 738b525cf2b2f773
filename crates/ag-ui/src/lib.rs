#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

#[macro_use]
mod names;

pub mod clock;
mod codec;
mod error;
mod event;
mod id;
mod input;
mod json;
mod message;
pub mod ndjson;
mod probe;
#[cfg(feature = "schema")]
pub mod schema;
pub mod sse;
mod stream;
pub mod surrogates;
mod thread;
mod validate;

pub use codec::Codec;
pub use error::{Error, ErrorKind};
pub use event::{
    EncryptedEntity, Event, EventKind, EventType, Interrupt, Outcome, SubagentOutcome, Usage,
};
pub use id::IdKind;
pub use input::{Context, Resume, ResumeStatus, RunAgentInput, Tool};
pub use json::MAX_DEPTH;
pub use json_patch::{self, PatchOperation};
pub use message::{
    Body, Content, FunctionCall, Message, Part, PartKind, Role, Source, ToolCall, ToolCallType,
};
pub use probe::{EventProbe, MessageProbe};
pub use stream::{EventStream, Expander, FrameDecoder, Verifier};
pub use thread::Thread;

/// A JSON object, such as `metadata`.
pub type Object = serde_json::Map<String, serde_json::Value>;

/// The state that an agent and its client share: any JSON.
pub type State = serde_json::Value;

/// The version of the protocol that this crate speaks.
pub const PROTOCOL_VERSION: &str = "1.0";

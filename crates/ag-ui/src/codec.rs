use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::json::{FromJson, Record, decode, parse_whole, utf8};
use crate::validate::{Rules, check_roles};
use crate::{Context, Error, Event, Interrupt, Message, RunAgentInput, Tool, ToolCall};
use crate::{Part, Resume};

/// Encoding, decoding and validation of a protocol value.
///
/// Decoding is lenient: null reads as absent, unknown fields are ignored, an unknown event is kept,
/// and list entries with an unknown tag are dropped. The `strict` forms add [`validate`](Self::validate).
/// These types also implement serde's traits, with the same lenient rules.
///
/// ```
/// use sago_ag_ui::{Codec, ErrorKind, Event};
///
/// let json = r#"{"type":"TEXT_MESSAGE_CONTENT","messageId":"m1","delta":""}"#;
/// assert_eq!(Event::decode(json)?.encode(), json);
///
/// let error = Event::decode_strict(json).unwrap_err();
/// assert_eq!((error.kind(), error.path()), (ErrorKind::Validation, "/delta"));
/// # Ok::<(), sago_ag_ui::Error>(())
/// ```
pub trait Codec: Serialize + Record + Rules {
    /// The value as one line of JSON. Absent fields are left out, never written as null.
    fn encode(&self) -> String {
        serde_json::to_string(self).expect("every key is a string")
    }

    /// Validates, then encodes.
    fn encode_strict(&self) -> Result<String, Error> {
        self.validate().map(|()| self.encode())
    }

    /// Reads one JSON object.
    fn decode(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        decode(json.as_ref(), &|_| false)
    }

    /// Decodes, then validates. A nested message with an unknown role is an error here.
    fn decode_strict(json: impl AsRef<[u8]>) -> Result<Self, Error> {
        let object = parse_whole(utf8(json.as_ref())?)?;
        check_roles(&object)?;
        let value = Self::from_value(object.into())?;
        value.validate().map(|()| value)
    }

    /// Reads JSON that is already parsed.
    fn from_value(value: Value) -> Result<Self, Error> {
        Self::from_json(value)
    }

    /// Applies rules that are stricter than the protocol's: ids, names and text are not empty,
    /// arguments are JSON, and the event is known. Use it on what you send, not on what servers do.
    fn validate(&self) -> Result<(), Error> {
        self.check()
    }
}

macro_rules! codecs {
    ($($name:ty),+) => {$(
        impl Codec for $name {}

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::from_json(Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
            }
        }
    )+};
}

codecs!(
    Event,
    Message,
    RunAgentInput,
    Tool,
    ToolCall,
    Context,
    Part,
    Interrupt,
    Resume
);

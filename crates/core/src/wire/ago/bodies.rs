//! The JSON bodies of requests and of answers that are not streams.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::{Object, is_false};
use crate::model::Status;

/// `POST ~/messages`. With files, the same fields travel as multipart text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SendBody {
    pub content: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversation_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_id: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub client_functions: Vec<FunctionSchema>,
    /// `"pause"`, or absent for placeholder mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_functions_mode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_context: Option<ContextSnapshot>,
    #[serde(skip_serializing_if = "is_false")]
    pub hidden: bool,
    /// Sago's addition: makes a repeated request count once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idempotency_key: Option<String>,
}

/// `POST ~/messages/{id}/continue`: what the page offers at this moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ContinueBody {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub client_functions: Vec<FunctionSchema>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_context: Option<ContextSnapshot>,
}

/// A client function, as the model is told of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FunctionSchema {
    pub name: String,
    pub description: String,
    /// A JSON Schema object.
    pub parameters: Value,
}

/// What the page tells the model. Each entry is `{name?, description?, data?, stable?}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ContextSnapshot {
    pub entries: Object,
}

/// The answer to `POST ~/messages/{id}/stop`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StopVerdict {
    /// `stopping`, `not_running` or `not_supported`.
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_status: Option<Status>,
}

/// The `resume` key in the answer to a client function's result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resume {
    pub message_id: String,
    /// Every waiting call of the message has a result.
    pub ready: bool,
}

/// The `error` key in the body of any answer outside 2xx.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ErrorDetail {
    #[serde(rename = "type")]
    pub kind: String,
    pub code: String,
    /// Visitors see it as it is.
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub param: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc_url: Option<String>,
}

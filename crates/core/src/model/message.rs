use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{Feedback, ToolCalls};
use crate::json::is_false;

/// One message of a thread.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    pub id: String,
    /// Filled in by the client. A server leaves it out.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub conversation_id: String,
    pub content: String,
    pub role: Role,
    pub status: Status,
    pub created_at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<Agent>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    #[serde(rename = "tool_call_data", skip_serializing_if = "ToolCalls::is_empty")]
    pub tool_calls: ToolCalls,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub follow_up_replies: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// The model reads it; a UI does not show it.
    #[serde(skip_serializing_if = "is_false")]
    pub hidden: bool,
    /// The visitor's latest rating of an answer.
    #[serde(
        skip_serializing_if = "Option::is_none",
        deserialize_with = "Feedback::deserialize_optional"
    )]
    pub feedback: Option<Feedback>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    User,
    #[default]
    #[serde(other)]
    Assistant,
}

/// How far an answer has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Status {
    Todo,
    InProgress,
    /// Paused until the page has run its client functions.
    WaitingClient,
    Canceled,
    Error,
    #[default]
    #[serde(other)]
    Done,
}

impl Status {
    const ALL: [Self; 6] = [
        Self::Todo,
        Self::InProgress,
        Self::WaitingClient,
        Self::Canceled,
        Self::Error,
        Self::Done,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Todo => "TODO",
            Self::InProgress => "IN_PROGRESS",
            Self::WaitingClient => "WAITING_CLIENT",
            Self::Canceled => "CANCELED",
            Self::Error => "ERROR",
            Self::Done => "DONE",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.as_str() == name)
    }

    /// Whether the text can no longer change.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Done | Self::Canceled | Self::Error)
    }
}

/// A moment in either form that JavaScript's `Date` takes, so the wasm needs no date parser.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Timestamp {
    /// ISO 8601 with a zone, as servers write it.
    Iso(String),
    EpochMs(f64),
}

impl Default for Timestamp {
    fn default() -> Self {
        Self::EpochMs(0.0)
    }
}

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match Value::deserialize(deserializer)? {
            Value::String(text) => Self::Iso(text),
            other => Self::EpochMs(other.as_f64().unwrap_or_default()),
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Agent {
    pub id: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display_name: Option<String>,
}

/// A document that an answer drew on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Source {
    pub id: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// A file that a server has stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attachment {
    pub id: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_size: Option<u64>,
    #[serde(rename = "file_url", skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The server found a raster image in the bytes. Never true for SVG.
    pub is_safe_image: bool,
}

//! What a thread is made of.

mod build;
mod content;
mod read;
mod tool_call;

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

pub use content::{Content, Part, PartKind, Source};
pub use tool_call::{FunctionCall, ToolCall, ToolCallType};

use crate::Object;

named_enum! {
    /// Who a message is from.
    pub enum Role, or InvalidMessageType {
        /// The application's author.
        Developer = "developer",
        /// Instructions for the model.
        System = "system",
        /// The agent.
        Assistant = "assistant",
        /// The person.
        User = "user",
        /// A tool's result.
        Tool = "tool",
        /// The model's visible thinking.
        Reasoning = "reasoning",
        /// Structured progress for a UI. It is never sent back.
        Activity = "activity",
    }
}

/// One message of a thread: its [`body`](Self::body), and the fields that every role has.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Message {
    /// Any string.
    pub id: String,
    /// The `role`, with the fields of that role.
    #[serde(flatten)]
    pub body: Body,
    /// The speaker, on a developer, system, assistant or user message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Opaque reasoning, to send back and never show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encrypted_value: Option<String>,
    /// Anything else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Object>,
    /// The subagent that wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subagent_run_id: Option<String>,
}

/// What a message of each [`Role`] holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    tag = "role",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
#[expect(missing_docs, reason = "the fields are the protocol's, name for name")]
pub enum Body {
    Developer {
        content: String,
    },
    System {
        content: String,
    },
    Assistant {
        #[serde(skip_serializing_if = "Option::is_none")]
        content: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tool_calls: Option<Vec<ToolCall>>,
    },
    User {
        content: Content,
    },
    Tool {
        content: Content,
        tool_call_id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    },
    Reasoning {
        content: String,
    },
    Activity {
        activity_type: String,
        content: Value,
    },
}

impl Message {
    /// Who the message is from.
    pub fn role(&self) -> Role {
        match self.body {
            Body::Developer { .. } => Role::Developer,
            Body::System { .. } => Role::System,
            Body::Assistant { .. } => Role::Assistant,
            Body::User { .. } => Role::User,
            Body::Tool { .. } => Role::Tool,
            Body::Reasoning { .. } => Role::Reasoning,
            Body::Activity { .. } => Role::Activity,
        }
    }

    /// The name that the protocol's schemas give this message, such as `UserMessage`.
    pub fn type_name(&self) -> String {
        format!("{:?}Message", self.role())
    }

    /// The message's text. The text parts of multimodal content are joined by line ends.
    pub fn text(&self) -> Cow<'_, str> {
        match &self.body {
            Body::Developer { content }
            | Body::System { content }
            | Body::Reasoning { content } => content.into(),
            Body::Assistant { content, .. } => content.as_deref().unwrap_or_default().into(),
            Body::User { content } | Body::Tool { content, .. } => content.text(),
            Body::Activity { .. } => "".into(),
        }
    }

    /// The calls of an assistant message. Other roles have none.
    pub fn tool_calls(&self) -> &[ToolCall] {
        match &self.body {
            Body::Assistant {
                tool_calls: Some(calls),
                ..
            } => calls,
            _ => &[],
        }
    }

    /// The call that a tool message answers.
    pub fn tool_call_id(&self) -> Option<&str> {
        match &self.body {
            Body::Tool { tool_call_id, .. } => Some(tool_call_id),
            _ => None,
        }
    }
}

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Message, Role, Status, Timestamp};
use crate::error::{Class, Error};
use crate::json;

/// A thread. A list of threads leaves `messages` out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    pub id: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_message_at: Option<Timestamp>,
    /// Oldest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub messages: Option<Vec<Message>>,
}

impl Conversation {
    /// Reads a server's answer, and fills in what it leaves out.
    pub fn read(body: &Value) -> Self {
        let mut conversation: Self = json::lenient(body);
        for message in conversation.messages.get_or_insert_default() {
            message.conversation_id.clone_from(&conversation.id);
            for call in message.tool_calls.iter_mut() {
                *call = std::mem::take(call).with_defaults();
            }
            for file in message
                .attachments
                .iter_mut()
                .filter(|file| file.name.is_empty())
            {
                file.name = "file".into();
            }
        }
        conversation
    }

    /// The answer that feedback on the whole thread is about.
    pub fn last_ratable_answer(&self) -> Result<&Message, Error> {
        let is_ratable = |message: &&Message| {
            message.role == Role::Assistant
                && !message.hidden
                && !message.content.trim().is_empty()
                && !matches!(message.status, Status::InProgress | Status::WaitingClient)
        };
        self.messages().iter().rfind(is_ratable).ok_or_else(|| {
            Error::new(
                Class::Usage,
                "feedback_no_message",
                "The conversation has no answer to rate.",
            )
        })
    }

    pub fn messages(&self) -> &[Message] {
        self.messages.as_deref().unwrap_or_default()
    }
}

/// One page of a visitor's threads, newest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ConversationPage {
    pub data: Vec<Conversation>,
    pub has_more: bool,
    /// The count over all pages.
    pub total: Option<u64>,
}

//! The frames of an answer's stream.

use serde::{Deserialize, Serialize};

use crate::model::{Agent, Attachment, Source, ToolCall};

/// Every field is optional, and one frame may mix them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread: Option<ThreadRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Text to append.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    /// Replaces all text so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub full_content: Option<String>,
    /// The message's status, or on a tool frame the call's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<Agent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knowledge_sources: Option<Vec<KnowledgeSource>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow_up_replies: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiting_tool_call_ids: Option<Vec<String>>,
    /// Sago's addition: the stored files of the question that this stream answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_attachments: Option<Vec<Attachment>>,
}

/// A frame that carries a tool call, as a server writes it.
#[derive(Debug, Serialize)]
pub struct ToolFrame<'a> {
    tool_call_data: bool,
    #[serde(flatten)]
    call: &'a ToolCall,
}

impl<'a> From<&'a ToolCall> for ToolFrame<'a> {
    fn from(call: &'a ToolCall) -> Self {
        Self {
            tool_call_data: true,
            call,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ThreadRef {
    pub id: String,
}

/// A [`Source`] as a stream spells it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KnowledgeSource {
    position: u64,
    knowledge_document: KnowledgeDocument,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct KnowledgeDocument {
    id: String,
    title: String,
    use_external_link: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    external_link_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    internal_link_url: Option<String>,
}

impl KnowledgeSource {
    pub fn new(position: u64, source: Source) -> Self {
        Self {
            position,
            knowledge_document: KnowledgeDocument {
                id: source.id,
                title: source.title,
                use_external_link: true,
                external_link_url: source.url,
                internal_link_url: None,
            },
        }
    }
}

impl From<KnowledgeSource> for Source {
    fn from(source: KnowledgeSource) -> Self {
        let document = source.knowledge_document;
        Self {
            id: document.id,
            title: document.title,
            url: match document.use_external_link {
                true => document.external_link_url,
                false => document.internal_link_url,
            },
        }
    }
}

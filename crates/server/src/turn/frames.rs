//! Encodes an answer as frames of the AGO protocol.

use axum::body::Bytes;
use sago_core::model::{Attachment, Message, Source, Status, ToolCall};
use sago_core::wire::ago::{Frame, KnowledgeSource, ThreadRef, ToolFrame};
use serde::Serialize;

/// Why an answer failed, in words for the visitor.
#[derive(Clone, Serialize)]
pub struct AnswerError {
    pub code: String,
    pub message: String,
}

impl AnswerError {
    pub fn new(code: &str, message: &str) -> Self {
        Self {
            code: code.into(),
            message: message.into(),
        }
    }
}

pub fn encode(frame: &impl Serialize) -> Bytes {
    ["data: ", &sago_core::json::text(frame), "\n\n"]
        .concat()
        .into()
}

pub fn encode_first(
    conversation_id: &str,
    answer: &Message,
    question_files: Vec<Attachment>,
) -> Bytes {
    encode(&Frame {
        message_id: Some(answer.id.clone()),
        thread: Some(ThreadRef {
            id: conversation_id.into(),
        }),
        status: Some(Status::InProgress.as_str().into()),
        agent: answer.agent.clone(),
        full_content: Some(answer.content.clone()).filter(|text| !text.is_empty()),
        user_attachments: Some(question_files).filter(|files| !files.is_empty()),
        ..Frame::default()
    })
}

pub fn encode_tool_call(call: &ToolCall) -> Bytes {
    encode(&ToolFrame::from(call))
}

pub fn encode_sources(sources: &[Source]) -> Bytes {
    let numbered = (1..).zip(sources.iter().cloned());
    encode(&Frame {
        knowledge_sources: Some(
            numbered
                .map(|(at, source)| KnowledgeSource::new(at, source))
                .collect(),
        ),
        ..Frame::default()
    })
}

/// What a stream that joins late has missed, besides the text.
pub fn encode_missed(answer: &Message) -> impl Iterator<Item = Bytes> {
    let cited = (!answer.sources.is_empty()).then(|| encode_sources(&answer.sources));
    answer.tool_calls.iter().map(encode_tool_call).chain(cited)
}

pub fn encode_last(answer: &Message, title: Option<String>, error: Option<AnswerError>) -> Bytes {
    #[derive(Serialize)]
    struct Last {
        #[serde(flatten)]
        frame: Frame,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<AnswerError>,
    }
    let awaited = answer
        .tool_calls
        .iter()
        .filter(|call| call.holds_turn())
        .map(|call| call.id.clone());
    let frame = Frame {
        status: Some(answer.status.as_str().into()),
        full_content: Some(answer.content.clone()),
        waiting_tool_call_ids: (answer.status == Status::WaitingClient).then(|| awaited.collect()),
        follow_up_replies: Some(answer.follow_up_replies.clone()).filter(|all| !all.is_empty()),
        title,
        ..Frame::default()
    };
    encode(&Last { frame, error })
}

//! The events that open, continue and close something, seen as one family.

use crate::EventKind;

/// What is opened and closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stream {
    Text,
    Call,
    Reasoning,
    Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Start,
    Content,
    End,
}

pub(super) fn of(kind: &EventKind) -> Option<(Stream, Phase, &str)> {
    use EventKind::*;
    Some(match kind {
        TextMessageStart { message_id, .. } => (Stream::Text, Phase::Start, message_id),
        TextMessageContent { message_id, .. } => (Stream::Text, Phase::Content, message_id),
        TextMessageEnd { message_id } => (Stream::Text, Phase::End, message_id),
        ToolCallStart { tool_call_id, .. } => (Stream::Call, Phase::Start, tool_call_id),
        ToolCallArgs { tool_call_id, .. } => (Stream::Call, Phase::Content, tool_call_id),
        ToolCallEnd { tool_call_id } => (Stream::Call, Phase::End, tool_call_id),
        ReasoningMessageStart { message_id, .. } => (Stream::Reasoning, Phase::Start, message_id),
        ReasoningMessageContent { message_id, .. } => {
            (Stream::Reasoning, Phase::Content, message_id)
        }
        ReasoningMessageEnd { message_id } => (Stream::Reasoning, Phase::End, message_id),
        ReasoningStart { message_id } => (Stream::Span, Phase::Start, message_id),
        ReasoningEnd { message_id } => (Stream::Span, Phase::End, message_id),
        _ => return None,
    })
}

pub(super) fn delta(kind: &mut EventKind) -> Option<&mut String> {
    match kind {
        EventKind::TextMessageContent { delta, .. }
        | EventKind::ToolCallArgs { delta, .. }
        | EventKind::ReasoningMessageContent { delta, .. } => Some(delta),
        _ => None,
    }
}

impl Stream {
    pub(super) fn content(self, id: String, delta: String) -> EventKind {
        match self {
            Self::Text => EventKind::TextMessageContent {
                message_id: id,
                delta,
            },
            Self::Call => EventKind::ToolCallArgs {
                tool_call_id: id,
                delta,
            },
            Self::Reasoning | Self::Span => EventKind::ReasoningMessageContent {
                message_id: id,
                delta,
            },
        }
    }

    pub(super) fn end(self, id: String) -> EventKind {
        match self {
            Self::Text => EventKind::TextMessageEnd { message_id: id },
            Self::Call => EventKind::ToolCallEnd { tool_call_id: id },
            Self::Reasoning => EventKind::ReasoningMessageEnd { message_id: id },
            Self::Span => EventKind::ReasoningEnd { message_id: id },
        }
    }
}

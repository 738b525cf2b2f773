//! The `THINKING_*` events of older servers, which have no ids.

use crate::json::text_of;
use crate::{EventKind, Role};

/// Makes up ids from the run's, so that they differ between runs and a replay gives the same.
#[derive(Debug, Default)]
pub(super) struct Thinking {
    run_id: String,
    spans: usize,
    messages: usize,
}

impl Thinking {
    pub(super) fn upgrade(&mut self, kind: &mut EventKind) {
        if let EventKind::RunStarted { run_id, .. } = kind {
            self.run_id = run_id.clone();
        }
        let EventKind::Unknown { name, fields } = kind else {
            return;
        };
        if !name.starts_with("THINKING_") {
            return;
        }
        self.spans += usize::from(name == "THINKING_START");
        self.messages += usize::from(name == "THINKING_TEXT_MESSAGE_START");
        let span_id = format!("{}-span-{}", self.run_id, self.spans);
        let message_id = format!("{}-thinking-{}", self.run_id, self.messages);
        *kind = match name.as_str() {
            "THINKING_START" => EventKind::ReasoningStart {
                message_id: span_id,
            },
            "THINKING_END" => EventKind::ReasoningEnd {
                message_id: span_id,
            },
            "THINKING_TEXT_MESSAGE_START" => EventKind::ReasoningMessageStart {
                message_id,
                role: Role::Reasoning,
            },
            "THINKING_TEXT_MESSAGE_CONTENT" => EventKind::ReasoningMessageContent {
                message_id,
                delta: text_of(fields.get("delta").cloned().unwrap_or_default()),
            },
            "THINKING_TEXT_MESSAGE_END" => EventKind::ReasoningMessageEnd { message_id },
            _ => return,
        };
    }
}

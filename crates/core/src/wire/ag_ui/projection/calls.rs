//! What an answer shows beside its text.

use sago_ag_ui::{Body, Message};
use serde_json::Value;

use super::{Projection, Update};
use crate::json::{self, lenient, object};
use crate::model::ToolCall;
use crate::wire::ag_ui::history::INTERRUPT_COMPANION;
use crate::wire::ag_ui::record::{COMPLETED, FAILED, RUNNING, Record, first_text, shown};

/// Each update carries all of the reasoning so far, so one is sent only once it has grown by this
/// fraction. That keeps the total linear.
const REASONING_STEP: usize = 16;

impl Projection {
    /// Some agents send calls, or their results, only in snapshots.
    pub(super) fn follow_snapshot(&mut self, record: &mut Record) {
        let messages = record.since_question().unwrap_or_default();
        let calls = messages.into_iter().flat_map(Message::tool_calls);
        for id in calls.map(|call| call.id.clone()).collect::<Vec<String>>() {
            self.show_call(record, &id);
        }
        self.rewrite_text(record);
    }

    /// Shows a call that the agent runs itself. One for the page waits for the end of the run.
    pub(super) fn show_call(&mut self, record: &mut Record, id: &str) {
        let Some(function) = record.thread.tool_call(id).map(|call| &call.function) else {
            return;
        };
        if self.tools.contains(&function.name) || function.name == INTERRUPT_COMPANION {
            return;
        }
        let result = record.thread.tool_result(id);
        let status = match result.map(|result| &result.body) {
            Some(Body::Tool { error: Some(_), .. }) => FAILED,
            Some(_) => COMPLETED,
            None => RUNNING,
        };
        let call = ToolCall {
            arguments: json::parse(&function.arguments),
            data: result.map(|result| object([("result", result.text().into())])),
            ..shown(ToolCall::STATUS, id, &function.name, status)
        };
        let is_news = |known: &ToolCall| known.kind == ToolCall::STATUS && *known != call;
        if record.answer_call(id).is_none_or(is_news) {
            self.show(record, call);
        }
    }

    pub(super) fn show_reasoning(&mut self, record: &mut Record, id: &str, status: &str) {
        let text = record
            .thread
            .message(id)
            .map(Message::text)
            .unwrap_or_default();
        let known = record
            .answer_call(id)
            .and_then(|call| call.message.as_ref());
        let shown_length = known.map_or(0, String::len);
        if text.len() > shown_length + shown_length / REASONING_STEP
            || (status != RUNNING && !text.is_empty())
        {
            let message = Some(text.into_owned());
            self.show(
                record,
                ToolCall {
                    message,
                    ..shown(ToolCall::REASONING, id, "reasoning", status)
                },
            );
        }
    }

    pub(super) fn show_activity(&mut self, record: &mut Record, id: &str) {
        if let Some(Body::Activity {
            activity_type,
            content,
        }) = record.thread.message(id).map(|message| &message.body)
        {
            let call = ToolCall {
                message: first_text(
                    content,
                    &["message", "label", "title", "text", "description", "status"],
                ),
                data: Some(content.clone()),
                display_mode: Some("display".into()),
                ..shown(ToolCall::PROGRESS, id, activity_type, RUNNING)
            };
            self.show(record, call);
        }
    }

    /// The protocol has no event for these two, so Sago reads them from `CUSTOM`.
    pub(super) fn show_extra(&mut self, record: &mut Record, name: &str, value: &Value) {
        let Some(answer) = record.transcript.last_mut() else {
            return;
        };
        self.updates.push_back(match name {
            "sources" => {
                answer.sources = lenient(value);
                answer.sources.retain(|source| !source.title.is_empty());
                Update::Sources(answer.sources.clone())
            }
            "follow_up_replies" => {
                answer.follow_up_replies = lenient(value);
                answer.follow_up_replies.retain(|reply| !reply.is_empty());
                Update::FollowUps(answer.follow_up_replies.clone())
            }
            _ => return,
        });
    }
}

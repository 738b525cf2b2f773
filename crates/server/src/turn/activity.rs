//! Converts a run's server-side tool calls, reasoning and progress to status calls for the client.

use std::collections::HashMap;

use sago_ag_ui::{Body, EventKind, Thread};
use sago_core::model::ToolCall;

use super::{LiveAnswer, requests};
use crate::agent::attachments::NOTICE_ACTIVITY;

pub struct ActivityTracker<'a> {
    live: &'a LiveAnswer,
    calls: Vec<ToolCall>,
    /// Indexes into `calls`, by the agent's own ids.
    call_indexes: HashMap<String, usize>,
}

impl<'a> ActivityTracker<'a> {
    pub fn new(live: &'a LiveAnswer) -> Self {
        Self {
            live,
            calls: Vec::new(),
            call_indexes: HashMap::new(),
        }
    }

    /// Takes an event that has been applied to `thread`.
    pub fn apply_event(&mut self, event: EventKind, thread: &Thread) {
        match event {
            // The visitor learns which tool runs, but neither its arguments nor its result.
            EventKind::ToolCallStart {
                tool_call_id,
                tool_call_name,
                ..
            } => self.upsert_call(tool_call_id, ToolCall::STATUS, |call| {
                call.tool_name = tool_call_name;
            }),
            EventKind::ToolCallResult { tool_call_id, .. } => {
                if let Some(&index) = self.call_indexes.get(&tool_call_id) {
                    self.finish_call(index);
                }
            }
            EventKind::ReasoningMessageEnd { message_id } => {
                let reasoning = thread.message(&message_id).map(|it| it.text().into_owned());
                self.upsert_call(message_id, ToolCall::REASONING, |call| {
                    (call.message, call.status) = (reasoning, "done".into());
                });
            }
            EventKind::ActivitySnapshot {
                message_id,
                activity_type,
                mut content,
                ..
            } if activity_type == NOTICE_ACTIVITY => {
                self.upsert_call(message_id, ToolCall::STATUS, |call| {
                    call.message = content
                        .remove("message")
                        .as_ref()
                        .map(sago_core::json::as_text);
                    (call.tool_name, call.data) = (activity_type, Some(content.into()));
                    (call.status, call.display_mode) = ("warning".into(), Some("display".into()));
                });
            }
            EventKind::ActivitySnapshot { message_id, .. }
            | EventKind::ActivityDelta { message_id, .. } => {
                if let Some(Body::Activity {
                    activity_type,
                    content,
                }) = thread.message(&message_id).map(|it| it.body.clone())
                {
                    self.upsert_call(message_id, ToolCall::PROGRESS, |call| {
                        (call.tool_name, call.data) = (activity_type, Some(content));
                    });
                }
            }
            _ => {}
        }
    }

    pub fn finish_all(&mut self) {
        (0..self.calls.len()).for_each(|index| self.finish_call(index));
    }

    fn finish_call(&mut self, index: usize) {
        if self.calls[index].status == "running" {
            self.calls[index].status = "done".into();
            self.publish_call(index);
        }
    }

    fn upsert_call(&mut self, id: String, kind: &str, edit: impl FnOnce(&mut ToolCall)) {
        let index = *self.call_indexes.entry(id).or_insert(self.calls.len());
        if index == self.calls.len() {
            self.calls.push(ToolCall {
                id: requests::build_call_id(&self.live.id, self.live.call_count()),
                kind: kind.into(),
                status: "running".into(),
                display_mode: Some("collapsible".into()),
                ..ToolCall::default()
            });
        }
        edit(&mut self.calls[index]);
        self.publish_call(index);
    }

    fn publish_call(&self, index: usize) {
        self.live.put_call(self.calls[index].clone());
    }
}

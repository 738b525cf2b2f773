//! Events in, the answer's updates out. Each update also goes into the stored transcript.

mod calls;
mod text;

use std::collections::VecDeque;

use sago_ag_ui::{Event, EventKind};

use super::ask::Ask;
use super::record::{COMPLETED, FAILED, RUNNING, Record, shown};
use crate::model::{Status, ToolCall};
use crate::wire::Update;

#[derive(Default)]
pub(super) struct Projection {
    pub updates: VecDeque<Update>,
    /// The names of the tools that the page runs.
    pub tools: Vec<String>,
    /// The message whose text ends the answer.
    tail: String,
    /// An earlier message has grown, which appending cannot show.
    text_is_stale: bool,
    /// The run repeats a resume that failed, and the client has forgotten the answer.
    follows_failure: bool,
    /// An activity that has changed. A burst of patches is shown once.
    stale_activity: Option<String>,
}

impl Projection {
    pub fn new(record: &mut Record, tools: Vec<String>) -> Self {
        let follows_failure = record.status() == Status::Error;
        if let Some(answer) = record.transcript.last_mut() {
            answer.status = Status::InProgress;
        }
        Self {
            tools,
            follows_failure,
            ..Self::default()
        }
    }

    /// Names the answer, and shows what became of the interrupts that this run answers.
    pub fn announce(&mut self, record: &mut Record, answered: &[Ask], is_new_question: bool) {
        self.updates.extend(
            record
                .transcript
                .last()
                .map(|answer| Update::MessageId(answer.id.clone())),
        );
        self.updates
            .push_back(Update::ConversationId(record.id.clone()));
        if is_new_question && record.transcript.len() == 2 && !record.title.is_empty() {
            self.updates.push_back(Update::Title(record.title.clone()));
        }
        if self.follows_failure {
            self.restate_text(record);
        }
        for ask in answered {
            if let Some(call) = record.answer_call(&ask.call_id).cloned() {
                self.show(record, call);
            }
        }
    }

    /// Reduces `event` into the thread, and shows what it changed.
    pub fn apply(&mut self, record: &mut Record, event: &Event) {
        use EventKind::*;
        match &event.kind {
            MessagesSnapshot { messages } => record.make_way_for(messages),
            ActivityDelta { message_id, .. }
                if self.stale_activity.as_ref() == Some(message_id) => {}
            _ => _ = self.catch_up(record),
        }
        if let Err(error) = record.thread.apply_strict(event) {
            let warning = format!("The agent's change was skipped: {error}.");
            self.updates.push_back(Update::Warn(warning));
            // A failed state patch does change something: the state is now stale.
            if !matches!(event.kind, StateDelta { .. }) {
                return;
            }
        }
        let subagent = event.subagent_run_id.as_deref().unwrap_or_default();
        match &event.kind {
            TextMessageContent { message_id, delta } if !delta.is_empty() => {
                self.append(record, message_id, delta)
            }
            TextMessageEnd { .. } => self.settle_text(record),
            MessagesSnapshot { .. } => self.follow_snapshot(record),
            ToolCallStart { tool_call_id, .. }
            | ToolCallEnd { tool_call_id }
            | ToolCallResult { tool_call_id, .. } => {
                let has_result = matches!(event.kind, ToolCallResult { .. });
                // The result of a call that an earlier answer left open belongs to that answer.
                if !has_result || record.answer_call(tool_call_id).is_some() {
                    self.show_call(record, tool_call_id);
                }
            }
            StepStarted { step_name } => self.show(record, step(subagent, step_name, RUNNING)),
            StepFinished { step_name } => self.show(record, step(subagent, step_name, COMPLETED)),
            SubagentStarted {
                name, description, ..
            } => {
                let mut call = shown(ToolCall::STATUS, subagent, name, RUNNING);
                call.message.clone_from(description);
                self.show(record, call);
            }
            SubagentFinished { .. } => self.mark(record, subagent, COMPLETED),
            SubagentError { .. } => self.mark(record, subagent, FAILED),
            ReasoningMessageContent { message_id, .. } => {
                self.show_reasoning(record, message_id, RUNNING)
            }
            ReasoningMessageEnd { message_id } => {
                self.show_reasoning(record, message_id, COMPLETED)
            }
            ActivityDelta { message_id, .. } => self.stale_activity = Some(message_id.clone()),
            ActivitySnapshot { message_id, .. } => self.show_activity(record, message_id),
            StateSnapshot { .. } | StateDelta { .. } => {
                self.updates.push_back(Update::StateChanged)
            }
            Custom { name, value } => self.show_extra(record, name, value),
            _ => {}
        }
    }

    /// Shows what was held back in case more of it followed. False if nothing was.
    pub fn catch_up(&mut self, record: &mut Record) -> bool {
        let stale = self.stale_activity.take();
        stale.map(|id| self.show_activity(record, &id)).is_some()
    }

    /// Adds a call to the answer, or replaces the one with its id.
    pub fn show(&mut self, record: &mut Record, call: ToolCall) {
        if let Some(answer) = record.transcript.last_mut() {
            answer.tool_calls.put(call.clone());
        }
        self.updates.push_back(Update::ToolCall(Box::new(call)));
    }

    fn mark(&mut self, record: &mut Record, id: &str, status: &str) {
        if let Some(call) = record.answer_call(id) {
            let call = ToolCall {
                status: status.into(),
                ..call.clone()
            };
            self.show(record, call);
        }
    }
}

fn step(subagent: &str, name: &str, status: &str) -> ToolCall {
    let id = ["step:", subagent, ":", name].concat();
    shown(ToolCall::STATUS, &id, name, status)
}

//! Reduces one run's AG-UI events to the visible answer and the agent's state.

use sago_ag_ui::{Body, Event, EventKind, Message, Outcome, Role, RunAgentInput, Thread};
use sago_core::json::lenient;
use sago_core::wire::ag_ui::ask::legacy_interrupt;
use serde_json::Value;

use super::LiveAnswer;
use super::activity::ActivityTracker;
use super::frames::AnswerError;
use super::replay::REPLY_SUFFIX;
use crate::agent::{
    FOLLOW_UPS_EVENT, LEGACY_INTERRUPT_EVENT, SOURCES_EVENT, get_messages_since_question,
};
use crate::store::{AgentState, Pause};
use crate::text::new_id;

const MESSAGE_SEPARATOR: &str = "\n\n";

pub enum RunOutcome {
    Finished(Vec<Pause>),
    Failed(AnswerError),
    Canceled,
}

pub struct AnswerReducer<'a> {
    live: &'a LiveAnswer,
    /// This answer alone, since some agents use the same ids in every one.
    thread: Thread,
    /// `thread` before any event, to return to after a replayed run.
    initial_thread: Thread,
    requested_run_id: String,
    /// Whether no finished run had the requested id. `None` until a run finishes.
    may_be_replay: Option<bool>,
    /// The tools that the client runs. Calls to them are raised when the run ends.
    offered: Vec<String>,
    /// The message with which the answer's text is known to end.
    last_text_message_id: Option<String>,
    activity: ActivityTracker<'a>,
    /// The first legacy LangGraph interrupt. A run can answer only one, and the graph then raises the next again.
    legacy_pause: Option<Pause>,
    ending: RunOutcome,
    /// Until the agent has the input, the interrupts that it answers stay open.
    pub is_delivered: bool,
}

impl<'a> AnswerReducer<'a> {
    pub fn new(live: &'a LiveAnswer, input: &RunAgentInput) -> Self {
        let thread = Thread::new(
            get_messages_since_question(&input.messages).to_vec(),
            input.state.clone(),
        );
        Self {
            live,
            initial_thread: thread.clone(),
            thread,
            requested_run_id: input.run_id.clone(),
            may_be_replay: None,
            offered: input.tools.iter().map(|tool| tool.name.clone()).collect(),
            last_text_message_id: None,
            activity: ActivityTracker::new(live),
            legacy_pause: None,
            ending: RunOutcome::Canceled,
            is_delivered: false,
        }
    }

    pub fn apply_event(&mut self, mut event: Event) {
        if let EventKind::MessagesSnapshot { messages } = &mut event.kind {
            messages.drain(..messages.len() - get_messages_since_question(messages).len());
        }
        if let Err(error) = self.thread.apply_strict(&event) {
            let agent = self.live.get_snapshot().agent.unwrap_or_default();
            let cause = crate::text::summarize(&error.to_string(), 400);
            tracing::warn!(
                "agent {} sent a patch that does not apply: {cause}",
                agent.id
            );
        }
        if let EventKind::RunFinished { run_id, .. } = &event.kind {
            *self.may_be_replay.get_or_insert(true) &= *run_id != self.requested_run_id;
        }
        match event.kind {
            EventKind::RunStarted { run_id, .. } => self.start_run(&run_id),
            EventKind::TextMessageContent { message_id, delta } => {
                self.apply_text_delta(message_id, delta)
            }
            EventKind::MessagesSnapshot { .. } => {
                self.last_text_message_id = None;
                self.live.set_text(self.build_text());
            }
            EventKind::ToolCallStart { tool_call_name, .. }
                if self.offered.contains(&tool_call_name) => {}
            EventKind::Custom { name, value } if name == SOURCES_EVENT => {
                self.live.set_sources(lenient(&value))
            }
            EventKind::Custom { name, value } if name == FOLLOW_UPS_EVENT => {
                self.live.set_follow_ups(lenient(&value))
            }
            EventKind::Custom { name, value } if name == LEGACY_INTERRUPT_EVENT => {
                let interrupt = legacy_interrupt(new_id(), &value);
                self.legacy_pause.get_or_insert(Pause {
                    interrupt,
                    is_legacy: true,
                });
            }
            EventKind::RunFinished { outcome, .. } if outcome != Some(Outcome::Cancelled) => {
                self.activity.finish_all();
                self.ending = RunOutcome::Finished(self.take_pauses());
            }
            EventKind::RunError { message, code, .. } => {
                self.ending = RunOutcome::Failed(AnswerError {
                    code: code.unwrap_or_default(),
                    message,
                });
            }
            other => self.activity.apply_event(other, &self.thread),
        }
    }

    /// One body may hold several runs. Those before the requested one are replays, and are discarded.
    fn start_run(&mut self, run_id: &str) {
        (self.ending, self.legacy_pause) = (RunOutcome::Canceled, None);
        if run_id == self.requested_run_id && self.may_be_replay == Some(true) {
            self.thread = self.initial_thread.clone();
            self.last_text_message_id = None;
            self.live.set_text(self.build_text());
        }
    }

    /// Saves the run's messages and state in `agent_state`. Returns the run's outcome and the names
    /// of the client's tools.
    pub fn finish(self, agent_state: &mut AgentState) -> (RunOutcome, Vec<String>) {
        if !self.is_delivered {
            return (self.ending, self.offered);
        }
        let should_persist = |message: &&Message| match message.tool_call_id() {
            Some(call) => {
                self.thread.tool_call(call).is_some() && !message.id.ends_with(REPLY_SUFFIX)
            }
            None => matches!(message.role(), Role::Assistant | Role::Reasoning),
        };
        agent_state.messages = self
            .thread
            .messages()
            .filter(should_persist)
            .cloned()
            .collect();
        if !matches!(self.ending, RunOutcome::Finished(_)) {
            remove_incomplete_calls(&mut agent_state.messages);
        }
        agent_state.state = match self.thread.is_state_stale() {
            true => Value::Null,
            false => self.thread.state,
        };
        agent_state.round_count += 1;
        (self.ending, self.offered)
    }

    /// An agent may announce one interrupt in both forms.
    fn take_pauses(&mut self) -> Vec<Pause> {
        if self.thread.interrupts.is_empty() {
            return self.legacy_pause.take().into_iter().collect();
        }
        let interrupts = self.thread.interrupts.drain(..);
        interrupts
            .map(|interrupt| Pause {
                interrupt,
                is_legacy: false,
            })
            .collect()
    }

    fn build_text(&self) -> String {
        join_texts(self.thread.messages())
    }

    /// Text at the end of the answer is appended. Only text before that rewrites it.
    fn apply_text_delta(&mut self, id: String, delta: String) {
        if delta.is_empty() {
            return;
        }
        if self.last_text_message_id.as_ref() == Some(&id) {
            return self.live.append_text(delta);
        }
        if self.thread.message(&id).map(Message::role) != Some(Role::Assistant) {
            return;
        }
        let last = self
            .thread
            .messages()
            .rfind(has_answer_text)
            .filter(|last| last.id == id);
        match self.last_text_message_id.is_some() && last.is_some_and(|last| last.text() == delta) {
            true => self.live.append_text([MESSAGE_SEPARATOR, &delta].concat()),
            false => self.live.set_text(self.build_text()),
        }
        self.last_text_message_id = last.is_some().then_some(id);
    }
}

fn has_answer_text(message: &&Message) -> bool {
    message.role() == Role::Assistant && !message.text().is_empty()
}

/// The text of an answer that consists of `messages`.
pub fn join_texts<'a>(messages: impl Iterator<Item = &'a Message>) -> String {
    let texts: Vec<_> = messages
        .filter(has_answer_text)
        .map(Message::text)
        .collect();
    texts.join(MESSAGE_SEPARATOR)
}

/// Removes tool calls with incomplete arguments, since providers reject a history that has them.
fn remove_incomplete_calls(messages: &mut Vec<Message>) {
    if let Some(Body::Assistant {
        tool_calls,
        content,
    }) = messages.last_mut().map(|last| &mut last.body)
    {
        let complete = tool_calls
            .take()
            .into_iter()
            .flatten()
            .filter(|call| call.function.parse_arguments().is_ok());
        *tool_calls = Some(complete.collect::<Vec<_>>()).filter(|calls| !calls.is_empty());
        if tool_calls.is_none() && content.as_deref().is_none_or(str::is_empty) {
            messages.pop();
        }
    }
}

//! One conversation: what the agent is sent, and what the visitor saw.

use sago_ag_ui::{self as ag_ui, Thread};
use serde_json::Value;

use super::ask::Ask;
use super::stored::Paging;
use super::tracked::Tracked;
use crate::model::{Message, Status, ToolCall};

pub(super) const RUNNING: &str = "running";
pub(super) const PAUSED: &str = "paused";
pub(super) const COMPLETED: &str = "completed";
pub(super) const REJECTED: &str = "rejected";
pub(super) const FAILED: &str = "error";
pub(super) const CANCELED: &str = "canceled";

#[derive(Default)]
pub(super) struct Record {
    pub id: String,
    /// Where it is stored. It differs between agents and between visitors.
    pub key: String,
    pub title: String,
    pub updated_at: f64,
    /// A snapshot may rewrite any of this, ids too.
    pub thread: Thread,
    /// Questions and answers in turn, under ids of our own. Only the last answer can go on.
    pub transcript: Tracked<Message>,
    /// The interrupts that the next run must answer.
    pub asks: Vec<Ask>,
    /// Of the last question.
    pub idempotency_key: String,
    /// Of the question before, in case the last is taken back.
    pub earlier_idempotency_key: String,
    /// The agent that the last question named.
    pub agent: String,
    /// Runs in a row that the visitor had no part in.
    pub rounds: u32,
    /// This client has a run open.
    pub is_running: bool,
    /// The revision of the stored text when it was last read or written, to notice another tab's write.
    pub synced: Option<u32>,
    pub paging: Paging,
    /// Results of the page's functions that wait for the next save.
    pub unsaved_results: usize,
}

impl Record {
    pub fn question(&self) -> Option<&Message> {
        self.transcript.iter().nth_back(1)
    }

    pub fn status(&self) -> Status {
        self.transcript
            .last()
            .map_or(Status::Done, |answer| answer.status)
    }

    pub fn is_last_answer(&self, message_id: &str) -> bool {
        self.transcript
            .last()
            .is_some_and(|answer| answer.id == message_id)
    }

    pub fn message(&self, id: &str) -> Option<&Message> {
        self.transcript.iter().rfind(|message| message.id == id)
    }

    /// The calls that the last answer shows.
    pub fn answer_calls(&self) -> &[ToolCall] {
        self.transcript
            .last()
            .map_or(&[], |answer| &answer.tool_calls)
    }

    pub fn answer_call(&self, id: &str) -> Option<&ToolCall> {
        self.transcript.last()?.tool_calls.by_id(id)
    }

    /// A call as it was shown. The newest counts, since agents may use an id again.
    pub fn shown_call(&self, id: &str) -> Option<&ToolCall> {
        self.transcript[self.place_of_call(id)?]
            .tool_calls
            .by_id(id)
    }

    pub fn shown_call_mut(&mut self, id: &str) -> Option<&mut ToolCall> {
        let place = self.place_of_call(id)?;
        self.transcript.get_mut(place)?.tool_calls.by_id_mut(id)
    }

    pub fn call_in_mut(&mut self, answer_id: &str, id: &str) -> Option<&mut ToolCall> {
        let place = self.transcript.iter().rposition(|it| it.id == answer_id)?;
        self.transcript.get_mut(place)?.tool_calls.by_id_mut(id)
    }

    fn place_of_call(&self, id: &str) -> Option<usize> {
        let holds_it = |message: &Message| message.tool_calls.by_id(id).is_some();
        self.transcript.iter().rposition(holds_it)
    }

    /// Whether a pause is over: every function has its result, and every interrupt its answer.
    pub fn is_ready(&self) -> bool {
        self.status() == Status::WaitingClient
            && !self.answer_calls().iter().any(ToolCall::holds_turn)
    }

    /// Ends the last answer before its time, unless it has ended.
    pub fn break_off(&mut self, status: Status) {
        let Some(answer) = self
            .transcript
            .last_mut()
            .filter(|answer| !answer.status.is_final())
        else {
            return;
        };
        answer.status = status;
        for call in answer.tool_calls.iter_mut() {
            if matches!(call.status.as_str(), RUNNING | PAUSED) || call.holds_turn() {
                call.status = CANCELED.into();
            }
        }
    }

    /// The request failed, so the question was never asked, and sending it again repeats nothing.
    pub fn take_question_back(&mut self) {
        self.idempotency_key = std::mem::take(&mut self.earlier_idempotency_key);
        self.transcript.pop();
        if let Some(question) = self.transcript.pop() {
            self.edit(&mut |messages| messages.retain(|message| message.id != question.id));
        }
    }

    /// The agent's messages since the last question, oldest first. `None` if a snapshot lost it.
    pub fn since_question(&self) -> Option<Vec<&ag_ui::Message>> {
        let question = self.question()?;
        let kept_its_id = self.thread.message(&question.id).is_some();
        let mut since = Vec::new();
        for message in self.thread.messages().rev() {
            if message.id == question.id || (!kept_its_id && message.role() == ag_ui::Role::User) {
                since.reverse();
                return (kept_its_id || message.text().contains(&question.content))
                    .then_some(since);
            }
            since.push(message);
        }
        None
    }

    /// Answers a call in the history, unless it has an answer.
    pub fn add_result(&mut self, id: String, call_id: &str, outcome: Result<String, &str>) {
        if self.thread.tool_call(call_id).is_some() && self.thread.tool_result(call_id).is_none() {
            let error = outcome.as_ref().err().map(|error| String::from(*error));
            let body = ag_ui::Body::Tool {
                content: outcome.unwrap_or_else(String::from).into(),
                tool_call_id: call_id.into(),
                error,
            };
            self.thread.push(ag_ui::Message::new(id, body));
        }
    }
}

/// A call as the transcript shows it.
pub(super) fn shown(kind: &str, id: &str, name: &str, status: &str) -> ToolCall {
    ToolCall {
        id: id.into(),
        kind: kind.into(),
        status: status.into(),
        tool_name: name.into(),
        ..ToolCall::default()
    }
}

/// The first of `keys` that holds text.
pub(super) fn first_text(object: &Value, keys: &[&str]) -> Option<String> {
    keys.iter()
        .find_map(|key| Some(object.get(*key)?.as_str()?.into()))
}

use super::{FormNotice, Verdict};
use crate::client::Outgoing;
use crate::error::Error;
use crate::event::Invocation;
use crate::model::{Message, Role, Status, ToolCall};

/// Names an entry for as long as it shows. It is never used again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Key(pub u32);

/// A message, and what only this page knows about it.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub key: Key,
    pub message: Message,
    pub progress: Progress,
    /// Client functions that wait for the visitor's approval.
    pub held: Vec<Invocation>,
    pub verdict: Verdict,
    /// What became of the forms that were collected.
    pub notices: Vec<FormNotice>,
    /// A question as it was sent, kept until it has been answered.
    pub(super) sent: Option<Outgoing>,
    pub(super) settled_calls: Vec<ToolCall>,
    /// The ids of answered calls whose replies wait for other calls of the same pause.
    pub(super) undelivered_call_ids: Vec<String>,
    /// The text is that of a failed attempt. It stays until the next one starts.
    pub(super) is_leftover: bool,
    pub(super) ran_functions: bool,
    /// Since a retry, the server may only have repeated what it had.
    pub(super) may_be_replay: bool,
    /// Connections lost since text last came.
    pub(super) drops: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Progress {
    #[default]
    Settled,
    /// Being written, or paused.
    Live,
    /// The connection broke in this way, and a new one is being tried.
    Reconnecting(Error),
    /// With no error, the server said only that it failed.
    Failed(Option<Error>),
}

impl From<Message> for Entry {
    fn from(message: Message) -> Self {
        Self {
            progress: Progress::of(message.status),
            verdict: Verdict::restore(message.feedback.as_ref()),
            message,
            ..Self::default()
        }
    }
}

impl Progress {
    /// That of a stored message. A pause is only waited for once a turn has picked it up.
    pub(super) fn of(status: Status) -> Self {
        match status {
            Status::Error => Self::Failed(None),
            Status::Todo | Status::InProgress => Self::Live,
            _ => Self::Settled,
        }
    }
}

impl Entry {
    /// The code of the error under a question whose files went with the last page.
    pub const FILES_LOST: &str = "files_lost";

    pub fn is_answer(&self) -> bool {
        self.message.role == Role::Assistant
    }

    pub fn is_open(&self) -> bool {
        matches!(self.progress, Progress::Live | Progress::Reconnecting(_))
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.progress, Progress::Failed(_))
    }

    /// Whether this answer failed before any server had taken its question.
    pub fn never_started(&self) -> bool {
        self.has_failed() && self.message.id.is_empty()
    }

    /// Whether the turn is paused until the visitor answers a form, a question or a held function.
    pub fn waits_for_visitor(&self) -> bool {
        self.message.status == Status::WaitingClient && self.asks_visitor()
    }

    /// Whether there is nothing to read or do yet. Arriving text is its own sign of life.
    pub fn keeps_visitor_waiting(&self) -> bool {
        let is_paused = self.message.status == Status::WaitingClient;
        !self.asks_visitor() && (self.message.content.is_empty() || is_paused)
    }

    pub(super) fn asks_visitor(&self) -> bool {
        let asks =
            |call: &ToolCall| call.status == ToolCall::WAITING_INPUT && !call.is_client_function();
        !self.held.is_empty() || self.message.tool_calls.iter().any(asks)
    }

    pub(super) fn is_blank(&self) -> bool {
        self.notices.is_empty() && has_nothing_to_show(&self.message)
    }

    /// Takes a newer copy of the message.
    pub(super) fn adopt(&mut self, message: &Message) {
        if message.feedback.is_some() && message.feedback != self.message.feedback {
            self.verdict.adopt(message.feedback.as_ref());
        }
        self.message = message.clone();
        for call in &self.settled_calls {
            let stored = message.tool_calls.by_id(&call.id);
            if stored.is_none_or(|stored| stored.status != ToolCall::EXPIRED) {
                self.message.tool_calls.put(call.clone());
            }
        }
    }
}

pub(super) fn has_nothing_to_show(message: &Message) -> bool {
    message.content.trim().is_empty()
        && message.attachments.is_empty()
        && message.follow_up_replies.is_empty()
        && message.tool_calls.iter().all(ToolCall::is_client_function)
}

//! One question's answer, from the send through every pause to its end.

use super::{Client, PromiseId, RequestId};
use crate::error::Error;
use crate::event::{AnswerIds, TurnEvent, TurnId};
use crate::model::{Message, Status};

/// A turn that is over is not kept, so "stopped but about to resume" cannot be written.
pub(super) struct Turn {
    pub id: TurnId,
    pub phase: Phase,
    /// All that has arrived, over all streams.
    pub answer: Message,
    /// The thread that the question was sent to, known before the server names anything.
    pub asked_in: String,
    /// Settles when the present stream ends.
    pub promise: Option<PromiseId>,
    pub runs_functions: bool,
}

pub(super) enum Phase {
    Streaming(Stream),
    /// No stream is open: the page is running functions.
    Paused(Pause),
    /// Every result is in, and the page's gate has yet to open.
    Gated,
}

pub(super) struct Stream {
    pub request: RequestId,
    /// This stream has named its thread.
    pub has_thread: bool,
    pub started: bool,
    /// The calls that the pause frame named, once it has come.
    pub waiting: Option<Vec<String>>,
    /// A result can beat the pause frame.
    pub ready: bool,
}

pub(super) struct Pause {
    pub waiting: Vec<String>,
    /// The server has every result.
    pub ready: bool,
}

impl Stream {
    pub fn new(request: RequestId) -> Self {
        Self {
            request,
            has_thread: false,
            started: false,
            waiting: None,
            ready: false,
        }
    }
}

impl Turn {
    pub fn new(id: TurnId, answer: Message, phase: Phase, promise: Option<PromiseId>) -> Self {
        Self {
            id,
            phase,
            asked_in: answer.conversation_id.clone(),
            answer,
            promise,
            runs_functions: true,
        }
    }

    /// The ids that the server has given.
    pub fn ids(&self) -> AnswerIds {
        AnswerIds {
            conversation_id: self.answer.conversation_id.clone(),
            message_id: self.answer.id.clone(),
        }
    }

    pub fn conversation_id(&self) -> &str {
        match self.answer.conversation_id.as_str() {
            "" => &self.asked_in,
            named => named,
        }
    }

    pub fn snapshot(&self) -> Box<Message> {
        Box::new(self.answer.clone())
    }
}

impl Client {
    pub(super) fn turn_index(&self, id: TurnId) -> Option<usize> {
        self.turns.iter().position(|turn| turn.id == id)
    }

    /// Takes a turn out of play and closes its stream. The caller ends it with [`Self::end_turn`].
    pub(super) fn take_turn(&mut self, index: usize) -> Turn {
        let turn = self.turns.remove(index);
        if let Phase::Streaming(stream) = &turn.phase {
            self.abort(stream.request);
        }
        turn
    }

    pub(super) fn end_turn(&mut self, turn: Turn) {
        match turn.answer.status {
            // In placeholder mode, calls outlive the answer that made them.
            Status::Done => self.close_round(turn.id),
            _ => self.discard_unstarted_calls(turn.id),
        }
        self.forget_answered_calls();
        self.outbox.resolve(turn.promise, &turn.answer);
        self.outbox
            .emit(turn.id, TurnEvent::Ended(Box::new(turn.answer)));
    }

    /// Ends a turn with no event but the last.
    pub(super) fn cancel_turn(&mut self, index: usize) {
        let mut turn = self.take_turn(index);
        if !turn.answer.status.is_final() {
            turn.answer.status = Status::Canceled;
        }
        self.end_turn(turn);
    }

    pub(super) fn fail_turn(&mut self, index: usize, error: Error) {
        let mut turn = self.take_turn(index);
        turn.answer.status = Status::Error;
        let ids = AnswerIds {
            conversation_id: turn.conversation_id().into(),
            ..turn.ids()
        };
        self.outbox
            .emit(turn.id, TurnEvent::Failed(ids, error.clone()));
        self.outbox.settle(turn.promise.take(), Err(error));
        self.end_turn(turn);
    }
}

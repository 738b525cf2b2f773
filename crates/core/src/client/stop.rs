//! Ending turns before their time.

use serde_json::Value;

use super::exchange::Purpose;
use super::turn::Phase;
use super::{Client, PromiseId, Reply};
use crate::error::Error;
use crate::event::{AnswerIds, TurnEvent, TurnId};
use crate::model::Status;
use crate::wire::Operation;

/// What waits for the answer to a stop request.
pub(super) struct Stopping {
    promise: Option<PromiseId>,
    /// A paused turn is reported stopped only once the server has answered.
    unreported: Option<(TurnId, AnswerIds)>,
}

impl Client {
    /// Stops one turn, or all. The promise never fails: it gives the server's verdict on the newest
    /// turn that it was told of, or nothing.
    pub fn stop(&mut self, only: Option<TurnId>) -> PromiseId {
        let promise = self.new_promise();
        let mut unclaimed = Some(promise);
        for index in (0..self.turns.len()).rev() {
            if only.is_none_or(|id| id == self.turns[index].id) {
                self.stop_turn(index, &mut unclaimed);
            }
        }
        self.outbox.settle(unclaimed, Ok(Reply::Nothing));
        promise
    }

    /// Lets go of a turn without telling the server, which goes on writing the answer.
    pub fn leave(&mut self, id: TurnId) {
        if let Some(index) = self.turn_index(id) {
            self.cancel_turn(index);
        }
    }

    /// Leaves every turn and drops every call. The client can be used again.
    pub fn destroy(&mut self) {
        self.detach_running_calls();
        self.drop_all_calls();
        while !self.turns.is_empty() {
            self.cancel_turn(0);
        }
        self.timers.clear();
        self.memory.forget();
    }

    /// Ends all that the present visitor began, so that none of it goes on under the next one's name.
    pub(super) fn leave_everything(&mut self) {
        self.drop_all_calls();
        for index in (0..self.turns.len()).rev() {
            self.stop_turn(index, &mut None);
        }
        self.forbid_repeats();
    }

    /// The turn was stopped somewhere else while it was paused here.
    pub(super) fn end_as_stopped_elsewhere(&mut self, index: usize) {
        let turn = &self.turns[index];
        self.outbox.emit(turn.id, TurnEvent::Superseded);
        self.outbox.emit(turn.id, TurnEvent::Stopped(turn.ids()));
        self.cancel_turn(index);
    }

    fn stop_turn(&mut self, index: usize, promise: &mut Option<PromiseId>) {
        if self.turns[index].answer.status.is_final() {
            // Only the title and follow-ups were still to come.
            self.discard_unstarted_calls(self.turns[index].id);
            return self.complete_turn(index);
        }
        let mut turn = self.take_turn(index);
        turn.answer.status = Status::Canceled;
        let is_streaming = matches!(turn.phase, Phase::Streaming(_));
        if turn.answer.id.is_empty() {
            self.outbox.warn(
                "The answer was stopped before the server named it, so the server was not told.",
            );
            self.outbox.emit(turn.id, TurnEvent::Stopped(turn.ids()));
            return self.end_turn(turn);
        }
        let stopping = Stopping {
            promise: promise.take(),
            unreported: (!is_streaming).then(|| (turn.id, turn.ids())),
        };
        self.begin(
            Operation::Stop(turn.answer.id.clone()),
            Purpose::Stop(stopping),
        );
        if is_streaming {
            self.outbox
                .emit(turn.id, TurnEvent::Complete(turn.snapshot()));
            self.outbox.emit(turn.id, TurnEvent::Stopped(turn.ids()));
        }
        self.end_turn(turn);
    }

    pub(super) fn handle_verdict(&mut self, stopping: Stopping, verdict: Result<Value, Error>) {
        let reply = verdict.map(Reply::Json).unwrap_or_else(|error| {
            self.outbox.warn(&format!(
                "The server was not told of a stop: {}",
                error.message
            ));
            Reply::Nothing
        });
        if let Some((turn, ids)) = stopping.unreported {
            self.outbox.emit(turn, TurnEvent::Stopped(ids));
        }
        self.outbox.settle(stopping.promise, Ok(reply));
    }
}

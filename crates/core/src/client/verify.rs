//! Checks with the backend that a held call is still awaited. While it waited for the visitor,
//! another tab or device may have answered it, stopped its turn or sent a new message.

use serde_json::Value;

use super::calls::Stage;
use super::claims::Intent;
use super::exchange::Purpose;
use super::turn::Phase;
use super::{Client, Reply};
use crate::error::Error;
use crate::event::{TurnEvent, TurnId};
use crate::model::{Conversation, Role};
use crate::wire::Operation;

impl Client {
    /// Drops the turn's held calls, or the turn itself, if the backend no longer waits for them.
    pub fn verify_held_calls(&mut self, turn: TurnId) {
        if self.calls_of(turn).any(|call| call.stage == Stage::Held) {
            self.request_verification(turn);
        }
    }

    pub(super) fn approve_call(&mut self, index: usize) {
        self.calls[index].stage = Stage::Verifying;
        if !self.request_verification(self.calls[index].turn) {
            self.claim_call(index, Intent::Run);
        }
    }

    /// If the conversation cannot be loaded, the visitor's approval stands.
    pub(super) fn handle_verification(&mut self, id: TurnId, body: Result<Value, Error>) {
        let Some(turn_index) = self.turn_index(id) else {
            return;
        };
        let conversation = Conversation::read(&body.unwrap_or_default());
        let answer_id = &self.turns[turn_index].answer.id;
        let mut messages = conversation.messages().iter();
        let stored = messages.find(|message| message.id == *answer_id);
        let is_paused = matches!(self.turns[turn_index].phase, Phase::Paused(_));
        let is_superseded = stored.is_some_and(|answer| answer.status.is_final())
            || messages.any(|later| later.role == Role::User);
        if is_paused && is_superseded {
            return self.end_as_stopped_elsewhere(turn_index);
        }
        for index in 0..self.calls.len() {
            let call = &self.calls[index];
            let call_id = &call.invocation.invocation_id;
            let stored_call = stored.and_then(|answer| answer.tool_calls.by_id(call_id));
            let is_answered = stored_call.is_some_and(|call| call.is_over());
            match call.stage {
                _ if call.turn != id => {}
                Stage::Held | Stage::Verifying if is_answered => {
                    self.close_call_as_answered_elsewhere(index);
                }
                Stage::Verifying => self.claim_call(index, Intent::Run),
                _ => {}
            }
        }
        self.advance_pause(id);
    }

    pub(super) fn close_call_as_answered_elsewhere(&mut self, index: usize) {
        self.unlock_call(index);
        let call = &mut self.calls[index];
        (call.stage, call.is_acknowledged) = (Stage::Discarded, true);
        let invocation_id = call.invocation.invocation_id.clone();
        self.outbox
            .emit(call.turn, TurnEvent::FunctionDropped(invocation_id));
        self.outbox.settle(call.promise.take(), Ok(Reply::Nothing));
    }

    /// Gives whether a request was made. Only a paused turn can have changed unnoticed.
    fn request_verification(&mut self, id: TurnId) -> bool {
        let turn = self.turn_index(id).map(|index| &self.turns[index]);
        let Some(turn) =
            turn.filter(|turn| self.has_tabs && matches!(turn.phase, Phase::Paused(_)))
        else {
            return false;
        };
        let operation = Operation::Conversation(turn.conversation_id().into());
        self.begin(operation, Purpose::Verification(id));
        true
    }
}

//! A client function's result, from the page to the server's receipt for it.

use serde_json::Value;

use super::calls::Stage;
use super::exchange::Purpose;
use super::timers::Task;
use super::{CallId, Client, Marker, Reply};
use crate::error::Error;
use crate::event::{FunctionOutcome, TurnEvent};
use crate::wire::Operation;

/// The pause before each repeat of a failed submit.
const RETRY_DELAYS_MS: [f64; 2] = [250.0, 750.0];

impl Client {
    pub(super) fn deliver(&mut self, index: usize, outcome: FunctionOutcome) {
        self.mark_call(index, Marker::Finished(outcome.clone()));
        let call = &mut self.calls[index];
        if !call.invocation.invocation_id.is_empty() {
            call.stage = Stage::Submitting {
                outcome,
                failures: 0,
            };
            let id = call.id;
            self.submit(id);
        } else if call.in_open_round {
            call.stage = Stage::Unnamed(outcome);
        } else {
            self.answer_call(index, outcome);
            self.forget_answered_calls();
        }
    }

    pub(super) fn submit(&mut self, id: CallId) {
        let Some(call) = self.call_index(id).map(|index| &self.calls[index]) else {
            return;
        };
        if let Stage::Submitting { outcome, .. } = &call.stage {
            let operation = Operation::SubmitResult {
                answer_id: call.answer_id.clone(),
                call_id: call.invocation.invocation_id.clone(),
                outcome: outcome.clone(),
            };
            self.begin(operation, Purpose::Result(id));
        }
    }

    pub(super) fn handle_receipt(&mut self, id: CallId, receipt: Result<Value, Error>) {
        let Some(index) = self.call_index(id) else {
            return;
        };
        let call = &mut self.calls[index];
        let turn = call.turn;
        let Stage::Submitting { outcome, failures } = &mut call.stage else {
            return;
        };
        if let (Err(_), Some(delay)) = (&receipt, RETRY_DELAYS_MS.get(*failures)) {
            *failures += 1;
            return self.schedule(*delay, Task::Resubmit(id));
        }
        let outcome = outcome.clone();
        call.is_acknowledged = matches!(&receipt, Ok(receipt) if receipt["resume"].is_object());
        if receipt.is_ok() {
            self.mark_call(index, Marker::Delivered);
        }
        self.answer_call(index, outcome);
        match (receipt, self.turn_index(turn)) {
            (Ok(receipt), Some(index)) => {
                self.note_receipt(index, &receipt);
            }
            (Err(error), Some(index)) if !self.turns[index].answer.status.is_final() => {
                self.fail_turn(index, error);
            }
            (Err(error), _) => {
                let warning = format!("A function's result was not delivered: {}", error.message);
                self.outbox.warn(&warning);
            }
            (Ok(_), None) => {}
        }
        self.forget_answered_calls();
    }

    pub(super) fn answer_call(&mut self, index: usize, outcome: FunctionOutcome) {
        self.unlock_call(index);
        let call = &mut self.calls[index];
        call.stage = Stage::Answered(outcome.clone());
        let event = TurnEvent::FunctionAnswered {
            invocation_id: call.invocation.invocation_id.clone(),
            outcome,
        };
        self.outbox.emit(call.turn, event);
        self.outbox.settle(call.promise.take(), Ok(Reply::Nothing));
    }
}

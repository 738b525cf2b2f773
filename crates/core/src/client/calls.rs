//! Client functions, from the agent's call until the page has run or refused it.

use super::claims::Intent;
use super::stream::Ending;
use super::{CallId, Client, Output, PromiseId, Reply};
use crate::error::{Class, Error};
use crate::event::{Event, FunctionOutcome, Invocation, TurnEvent, TurnId};
use crate::json::{self, object};
use crate::model::ToolCall;

/// Each costs a request, and they all run side by side.
const MAX_CALLS_PER_ANSWER: usize = 1000;

pub(super) struct Call {
    pub id: CallId,
    pub turn: TurnId,
    /// The answer that made it. Its own id may come again in another.
    pub answer_id: String,
    /// Its `invocation_id` is empty until a frame names the call.
    pub invocation: Invocation,
    pub stage: Stage,
    /// Its stream is still open, so a second frame may repeat or name it.
    pub in_open_round: bool,
    /// The receipt for its result said whether the answer can go on.
    pub is_acknowledged: bool,
    /// Its turn ended early, and the answer may yet be picked up again.
    pub is_orphan: bool,
    /// Of the approval or refusal.
    pub promise: Option<PromiseId>,
    /// Set while this client holds the call's lock.
    pub lock_key: Option<String>,
}

#[derive(PartialEq)]
pub(super) enum Stage {
    /// Restored from history, where calls run one by one.
    Queued,
    Judging,
    Held,
    /// Approved, and the backend is being asked whether it still waits for the call.
    Verifying,
    /// Waits for its lock.
    Claiming(Intent),
    Running,
    /// It has run, but there is no id to submit the outcome under.
    Unnamed(FunctionOutcome),
    Submitting {
        outcome: FunctionOutcome,
        failures: usize,
    },
    Answered(FunctionOutcome),
    /// Its turn ended before it could start, or another tab has answered it.
    Discarded,
}

impl Call {
    pub fn asks_the_same(&self, other: &Invocation) -> bool {
        let own = &self.invocation;
        own.function_name == other.function_name && json::same(&own.arguments, &other.arguments)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Answered(_) | Stage::Discarded)
    }
}

impl Client {
    /// Answers [`Output::Judge`].
    pub fn handle_judgement(&mut self, id: CallId, needs_approval: bool) {
        let Some(index) = self.call_index(id) else {
            return;
        };
        match needs_approval {
            _ if self.calls[index].stage != Stage::Judging => {}
            true => self.hold_call(index),
            false => self.claim_call(index, Intent::Run),
        }
    }

    pub(super) fn hold_call(&mut self, index: usize) {
        let call = &mut self.calls[index];
        call.stage = Stage::Held;
        let turn = call.turn;
        self.outbox
            .emit(turn, TurnEvent::FunctionHeld(call.invocation.clone()));
        self.advance_pause(turn);
    }

    /// Answers [`Output::Run`].
    pub fn handle_outcome(&mut self, id: CallId, outcome: FunctionOutcome) {
        match self.call_index(id) {
            Some(index) => self.deliver(index, outcome),
            None => self.finish_detached_call(id, outcome),
        }
    }

    /// Runs a held call, or submits the visitor's refusal. The promise settles once that is done.
    pub fn decide_call(&mut self, invocation_id: &str, approved: bool) -> PromiseId {
        let promise = self.new_promise();
        let is_it = |call: &Call| {
            call.stage == Stage::Held && call.invocation.invocation_id == invocation_id
        };
        let Some(index) = self.calls.iter().position(is_it) else {
            self.outbox.settle(Some(promise), Ok(Reply::Nothing));
            return promise;
        };
        self.calls[index].promise = Some(promise);
        match approved {
            true => self.approve_call(index),
            false => self.claim_call(index, Intent::Reject),
        }
        promise
    }

    pub(super) fn receive_call(&mut self, turn_index: usize, frame: &ToolCall) {
        let turn = &self.turns[turn_index];
        if !turn.runs_functions || frame.is_over() || frame.bare_function_name().is_empty() {
            return;
        }
        let (turn, invocation) = (turn.id, invocation(frame, turn.conversation_id()));
        match self.twin_of(turn, &invocation) {
            Some(index) => self.name_call(index, invocation.invocation_id),
            None if self.adopt_orphan(turn_index, &invocation) => {}
            None => {
                if let Err(error) = check_call_count(self.calls_of(turn).count() + 1) {
                    return self.end_stream(turn, Ending::Broken(error));
                }
                let (name, arguments) = (&invocation.function_name, &invocation.arguments);
                let activity = self.memory.activity.record_call(self.now, name, arguments);
                self.queue_call(turn_index, invocation);
                self.judge_call(self.calls.len() - 1);
                self.outbox
                    .push(Output::Emit(Event::ActivityRecorded(activity)));
            }
        }
    }

    /// A server may send one call twice: with its id, and bare.
    fn twin_of(&self, turn: TurnId, new: &Invocation) -> Option<usize> {
        let has_id = !new.invocation_id.is_empty();
        // An AG-UI agent may give the id to another call in a later round.
        let ids_are_unique = !self.config.ag_ui.is_on();
        let same_id = |call: &Call| {
            call.turn == turn
                && has_id
                && call.invocation.invocation_id == new.invocation_id
                && (ids_are_unique || call.in_open_round || call.asks_the_same(new))
        };
        let same_bare_call = |call: &Call| {
            let old = &call.invocation;
            call.turn == turn
                && call.in_open_round
                && (!has_id || old.invocation_id.is_empty())
                && old.function_name == new.function_name
                && old.arguments == new.arguments
        };
        let calls = || self.calls.iter();
        calls()
            .position(same_id)
            .or_else(|| calls().position(same_bare_call))
    }

    fn name_call(&mut self, index: usize, invocation_id: String) {
        let call = &mut self.calls[index];
        if invocation_id.is_empty() || !call.invocation.invocation_id.is_empty() {
            return;
        }
        call.invocation.invocation_id = invocation_id;
        match &call.stage {
            Stage::Unnamed(outcome) => {
                let outcome = outcome.clone();
                self.deliver(index, outcome);
            }
            Stage::Running => self.claim_running_call(index),
            // The page was told an id that it can no longer approve by.
            Stage::Held => self
                .outbox
                .emit(call.turn, TurnEvent::FunctionHeld(call.invocation.clone())),
            _ => {}
        }
    }

    pub(super) fn queue_call(&mut self, turn_index: usize, invocation: Invocation) {
        let id = CallId(self.new_id());
        let turn = &self.turns[turn_index];
        self.calls.push(Call {
            id,
            turn: turn.id,
            answer_id: turn.answer.id.clone(),
            invocation,
            stage: Stage::Queued,
            in_open_round: true,
            is_acknowledged: false,
            is_orphan: false,
            promise: None,
            lock_key: None,
        });
    }

    pub(super) fn judge_call(&mut self, index: usize) {
        let call = &mut self.calls[index];
        call.stage = Stage::Judging;
        self.outbox.emit(
            call.turn,
            TurnEvent::FunctionInvoked(call.invocation.clone()),
        );
        self.outbox
            .push(Output::Judge(call.id, call.invocation.clone()));
    }

    /// The turn's stream has ended, so a call that has no id will get none.
    pub(super) fn close_round(&mut self, turn: TurnId) {
        for index in 0..self.calls.len() {
            let call = &mut self.calls[index];
            if call.turn == turn {
                call.in_open_round = false;
                if let Stage::Unnamed(outcome) = &call.stage {
                    let outcome = outcome.clone();
                    self.answer_call(index, outcome);
                }
            }
        }
    }

    /// A function that is already running cannot be taken back: its result is still delivered.
    pub(super) fn discard_unstarted_calls(&mut self, turn: TurnId) {
        for call in self.calls.iter_mut().filter(|call| call.turn == turn) {
            match call.stage {
                Stage::Queued
                | Stage::Judging
                | Stage::Held
                | Stage::Verifying
                | Stage::Claiming(_) => {
                    call.stage = Stage::Discarded;
                    self.outbox.settle(call.promise.take(), Ok(Reply::Nothing));
                }
                Stage::Discarded => {}
                _ => call.is_orphan = true,
            }
        }
        self.close_round(turn);
    }

    /// An answered call is kept while its turn lasts, so that a repeated frame does not run it again.
    pub(super) fn forget_answered_calls(&mut self) {
        let turns = &self.turns;
        self.calls.retain(|call| {
            !call.is_over() || call.is_orphan || turns.iter().any(|turn| turn.id == call.turn)
        });
    }

    /// Results that come later are not delivered.
    pub(super) fn drop_all_calls(&mut self) {
        for call in std::mem::take(&mut self.calls) {
            if let Some(key) = call.lock_key {
                self.outbox.push(Output::Unlock(key));
            }
            self.outbox.settle(call.promise, Ok(Reply::Nothing));
        }
    }

    pub(super) fn calls_of(&self, turn: TurnId) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(move |call| call.turn == turn)
    }

    pub(super) fn call_index(&self, id: CallId) -> Option<usize> {
        self.calls.iter().position(|call| call.id == id)
    }
}

pub(crate) fn check_call_count(count: usize) -> Result<(), Error> {
    let message = "The agent was halted: it made more than 1,000 function calls in one answer.";
    match count > MAX_CALLS_PER_ANSWER {
        true => Err(Error::new(Class::Stream, "too_many_calls", message)),
        false => Ok(()),
    }
}

pub(super) fn invocation(call: &ToolCall, conversation_id: &str) -> Invocation {
    Invocation {
        invocation_id: call.id.clone(),
        function_name: call.bare_function_name().into(),
        arguments: call.arguments.clone().unwrap_or_else(|| object([])),
        conversation_id: conversation_id.into(),
    }
}

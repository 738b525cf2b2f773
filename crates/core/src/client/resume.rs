//! Pauses, and the ways out of them.

use serde_json::Value;

use super::calls::{Call, Stage, invocation};
use super::exchange::Purpose;
use super::stream::Ending;
use super::turn::{Pause, Phase, Stream, Turn};
use super::{Client, Output, Page, PromiseId, Reply};
use crate::error::Error;
use crate::event::{Event, TurnEvent, TurnId};
use crate::model::{Conversation, Message, Status, Timestamp, ToolCall};
use crate::wire::Operation;
use crate::wire::ago::{ContinueBody, FunctionSchema};

impl Client {
    /// Resumes a paused answer by hand. The promise settles like that of a send.
    pub fn continue_message(&mut self, message_id: &str, page: Page) -> (TurnId, PromiseId) {
        let promise = self.new_promise();
        let is_paused = |turn: &Turn| {
            turn.answer.id == message_id && turn.answer.status == Status::WaitingClient
        };
        // The caller may be reacting to the pause frame, ahead of its stream's end.
        if let Some(turn) = self.turns.iter().find(|turn| is_paused(turn)) {
            self.end_stream(turn.id, Ending::Closed);
        }
        let Some(index) = self.turns.iter().position(is_paused) else {
            let answer = Message {
                id: message_id.into(),
                ..Message::default()
            };
            let operation = self.continuation(message_id.into(), page);
            return (self.open_turn(answer, operation, Some(promise)).id, promise);
        };
        let superseded = self.turns[index].promise.replace(promise);
        self.outbox.settle(superseded, Ok(Reply::Nothing));
        self.reopen(index, page);
        (self.turns[index].id, promise)
    }

    /// Picks up a pause from stored history, as after a navigation. The promise gives the continued
    /// answer, or nothing if a call awaits approval or the server is not ready.
    ///
    /// There is no turn if nothing is paused, or if one of its functions is not registered.
    pub fn resume_pending(
        &mut self,
        conversation: &Conversation,
        registered: &[FunctionSchema],
    ) -> Option<(TurnId, PromiseId)> {
        let mut messages = conversation.messages().iter();
        let paused = messages.rfind(|message| message.status == Status::WaitingClient)?;
        let waiting = || {
            let calls = paused.tool_calls.iter();
            calls.filter(|call| call.is_client_function() && call.status == ToolCall::WAITING_INPUT)
        };
        let is_registered = |call: &ToolCall| {
            registered
                .iter()
                .any(|known| known.name == call.bare_function_name())
        };
        let is_live = self.turns.iter().any(|turn| turn.answer.id == paused.id);
        if is_live || !waiting().all(is_registered) {
            return None;
        }

        let (id, promise) = (TurnId(self.new_id()), self.new_promise());
        let mut answer = paused.clone();
        answer.created_at = Timestamp::EpochMs(self.now);
        answer.conversation_id = conversation.id.clone();
        let mut shown = paused.tool_calls.to_vec();
        shown.retain(|call| !call.is_client_function());
        answer.tool_calls = shown.into();
        let pause = Pause {
            waiting: waiting().map(|call| call.id.clone()).collect(),
            // The last page delivered every result, and was gone before it could resume.
            ready: waiting().next().is_none() && !asks_visitor(&answer),
        };
        self.turns
            .push(Turn::new(id, answer, Phase::Paused(pause), Some(promise)));
        let index = self.turns.len() - 1;
        for call in waiting() {
            let invocation = invocation(call, &conversation.id);
            if !self.adopt_orphan(index, &invocation) {
                self.queue_call(index, invocation);
            }
        }
        self.close_round(id);
        self.advance_pause(id);
        Some((id, promise))
    }

    /// Answers [`Output::AwaitGate`].
    pub fn handle_gate_open(&mut self, id: TurnId, page: Page) {
        if let Some(index) = self.turn_index(id)
            && matches!(self.turns[index].phase, Phase::Gated)
        {
            self.reopen(index, page);
        }
    }

    pub(super) fn enter_pause(&mut self, index: usize) {
        let turn = &mut self.turns[index];
        let id = turn.id;
        if !turn.runs_functions {
            let turn = self.take_turn(index);
            return self.end_turn(turn);
        }
        self.outbox.resolve(turn.promise.take(), &turn.answer);
        self.close_round(id);
        self.advance_pause(id);
    }

    /// A turn may be paused on a form or a confirmation, which the visitor has now answered.
    pub(super) fn handle_decision(&mut self, id: String, is_refusal: bool, receipt: &Value) {
        // Two threads may use one id.
        let named = receipt["resume"]["message_id"].as_str();
        let asks_it = |turn: &Turn| {
            turn.answer.tool_calls.by_id(&id).is_some()
                && named.is_none_or(|answer_id| answer_id == turn.answer.id)
        };
        let asker = self.turns.iter().position(asks_it);
        let status = match is_refusal {
            _ if receipt["status"] == ToolCall::EXPIRED => ToolCall::EXPIRED,
            true => "rejected",
            false => "completed",
        };
        if receipt["status"] != "error" {
            self.outbox
                .push(Output::Emit(Event::CallAnswered { id, status }));
        }
        if let Some(index) = asker {
            self.note_receipt(index, receipt);
        }
    }

    pub(super) fn note_receipt(&mut self, index: usize, receipt: &Value) {
        let turn = &mut self.turns[index];
        if let Phase::Streaming(Stream { ready, .. }) | Phase::Paused(Pause { ready, .. }) =
            &mut turn.phase
        {
            *ready |= receipt["resume"]["ready"] == true;
        }
        let id = turn.id;
        self.advance_pause(id);
    }

    /// Starts the next queued call, or resumes once no call stands in the way.
    pub(super) fn advance_pause(&mut self, id: TurnId) {
        let Some(index) = self.turn_index(id) else {
            return;
        };
        let turn = &mut self.turns[index];
        let Phase::Paused(pause) = &turn.phase else {
            return;
        };
        let (mut next_queued, mut held) = (None, false);
        for (position, call) in self
            .calls
            .iter()
            .enumerate()
            .filter(|(_, call)| call.turn == id)
        {
            let is_awaited = || pause.waiting.contains(&call.invocation.invocation_id);
            match call.stage {
                Stage::Submitting { .. } => return,
                Stage::Judging | Stage::Verifying | Stage::Claiming(_) | Stage::Running
                    if is_awaited() =>
                {
                    return;
                }
                Stage::Held => held = held || is_awaited(),
                Stage::Queued => next_queued = next_queued.or(Some(position)),
                _ => {}
            }
        }
        if let Some(position) = next_queued {
            self.judge_call(position);
        } else if held || (!pause.ready && asks_visitor(&turn.answer)) {
            self.outbox.settle(turn.promise.take(), Ok(Reply::Nothing));
        } else if pause.ready {
            turn.phase = Phase::Gated;
            self.outbox.push(Output::AwaitGate(id, turn.ids()));
        } else if turn.promise.is_some() {
            // Restored, answered in full, and still the server will not go on.
            self.outbox.settle(turn.promise.take(), Ok(Reply::Nothing));
            self.outbox.emit(id, TurnEvent::Superseded);
            self.cancel_turn(index);
        } else if self.is_stranded(index) {
            let message = "The answer cannot go on: a function's call or its receipt was lost.";
            self.fail_turn(index, Error::stream(message));
        } else if self.has_delivered_everything(index) {
            // A server that has every result, and is still not ready, has stopped the answer.
            self.end_as_stopped_elsewhere(index);
        }
    }

    fn has_delivered_everything(&self, index: usize) -> bool {
        let turn = &self.turns[index];
        let Phase::Paused(Pause { waiting, .. }) = &turn.phase else {
            return false;
        };
        let calls = || self.calls_of(turn.id);
        let is_function = |id: &String| calls().any(|call| call.invocation.invocation_id == *id);
        !waiting.is_empty() && waiting.iter().all(is_function) && calls().all(Call::is_over)
    }

    /// Whether a pause with nothing left to do waits for a word that will never come.
    fn is_stranded(&self, index: usize) -> bool {
        let turn = &self.turns[index];
        let is_accounted_for = |id: &String| {
            let is_it = |call: &Call| call.is_acknowledged && call.invocation.invocation_id == *id;
            turn.answer.tool_calls.by_id(id).is_some() || self.calls_of(turn.id).any(is_it)
        };
        matches!(&turn.phase, Phase::Paused(pause) if !pause.waiting.iter().all(is_accounted_for))
    }

    /// The server drops a paused turn when its thread gets a new message.
    pub(super) fn abandon_pauses_in(&mut self, conversation_id: &str) {
        let is_abandoned = |turn: &Turn| {
            turn.answer.status == Status::WaitingClient && turn.conversation_id() == conversation_id
        };
        while let Some(index) = self.turns.iter().position(is_abandoned) {
            self.cancel_turn(index);
        }
    }

    fn reopen(&mut self, index: usize, page: Page) {
        let turn = &self.turns[index];
        let id = turn.id;
        let operation = self.continuation(turn.answer.id.clone(), page);
        let request = self.begin(operation, Purpose::Answer(id));
        let turn = &mut self.turns[index];
        turn.answer.status = Status::InProgress;
        turn.phase = Phase::Streaming(Stream::new(request));
    }

    fn continuation(&mut self, message_id: String, page: Page) -> Operation {
        let body = ContinueBody {
            client_functions: page.functions,
            client_context: self.memory.context_for_request(&page.path, page.context),
        };
        Operation::Continue(message_id, body)
    }
}

/// Whether a pause may be for a form or a confirmation.
fn asks_visitor(answer: &Message) -> bool {
    answer.tool_calls.iter().any(ToolCall::holds_turn)
}

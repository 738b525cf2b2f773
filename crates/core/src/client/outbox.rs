use std::collections::VecDeque;

use super::{Output, PromiseId, Reply, RequestId};
use crate::error::Error;
use crate::event::{Event, TurnEvent, TurnId};
use crate::model::Message;

/// What the driver has yet to do, in order.
#[derive(Default)]
pub(super) struct Outbox(VecDeque<Output>);

impl Outbox {
    pub fn push(&mut self, output: Output) {
        self.0.push_back(output);
    }

    pub fn pop(&mut self) -> Option<Output> {
        self.0.pop_front()
    }

    pub fn last(&self) -> Option<&Output> {
        self.0.back()
    }

    pub fn emit(&mut self, turn: TurnId, event: TurnEvent) {
        self.push(Output::Emit(Event::Turn(turn, event)));
    }

    pub fn warn(&mut self, message: &str) {
        self.push(Output::Warn(message.into()));
    }

    pub fn settle(&mut self, promise: Option<PromiseId>, result: Result<Reply, Error>) {
        if let Some(promise) = promise {
            self.push(Output::Settle(promise, result));
        }
    }

    pub fn resolve(&mut self, promise: Option<PromiseId>, answer: &Message) {
        if promise.is_some() {
            self.settle(promise, Ok(Reply::Answer(Box::new(answer.clone()))));
        }
    }

    /// Aborts a request, or takes it back if the driver has not seen it yet.
    pub fn abort(&mut self, request: RequestId) {
        let is_its_fetch =
            |output: &Output| matches!(output, Output::Fetch(id, _) if *id == request);
        match self.0.iter().position(is_its_fetch) {
            Some(index) => self.0[index] = Output::Abort(request),
            None => self.push(Output::Abort(request)),
        }
    }
}

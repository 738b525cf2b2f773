//! Requests in flight: how each begins, and who is told of its end.

use serde_json::Value;

use super::stop::Stopping;
use super::stream::Ending;
use super::{CallId, Client, Output, PromiseId, Reply, RequestId};
use crate::error::{Class, Error};
use crate::event::{Event, TurnId};
use crate::wire::{Action, Body, Decoder, Expect, Operation, Request, Sequel};

/// Silence for this long fails a request. A keep-alive comment breaks the silence.
pub(super) const STALL_MS: f64 = 300_000.0;
/// `fetch` does not tell how an upload is going. This is time for a file of 10 MiB at 140 kbit/s.
const UPLOAD_MS: f64 = 600_000.0;
/// How long the connection of a whole answer is given to end by itself.
const LINGER_MS: f64 = 500.0;

pub(super) struct Exchange {
    pub id: RequestId,
    purpose: Purpose,
    pub reader: Reader,
    pub state: State,
    /// The body, unless a decoder takes it.
    pub body: Vec<u8>,
    pub has_bytes: bool,
    /// Kept until it is known not to need repeating, with the token that it carried.
    pub repeatable: Option<(Request, String)>,
    /// Kept while the page runs an errand.
    sequel: Option<Sequel>,
    pub stalls_at: Option<f64>,
}

/// Who waits for an exchange.
pub(super) enum Purpose {
    Answer(TurnId),
    Result(CallId),
    Stop(Stopping),
    Verification(TurnId),
    /// The visitor's answer to the tool call with this id.
    Decision {
        promise: PromiseId,
        call_id: String,
        is_refusal: bool,
    },
    Caller(PromiseId),
}

pub(super) enum Reader {
    Whole(Expect),
    Stream(Box<dyn Decoder>),
}

pub(super) enum State {
    Sent,
    Receiving(u16),
    /// Refused with this 401, which stands unless the page has a fresh token.
    AwaitingJwt(Error),
    /// Reported once the decoder has given all that it holds.
    Over(Result<Value, Error>),
}

impl Client {
    /// Answers [`Output::Errand`].
    pub fn handle_errand(&mut self, id: RequestId, result: Result<Value, Error>) {
        if let Some(index) = self.exchange_index(id)
            && let Some(sequel) = self.exchanges[index].sequel.take()
        {
            let action = result.map_or_else(Action::failed, |value| sequel(value, &self.config));
            self.act(index, action);
        }
    }

    pub(super) fn begin(&mut self, operation: Operation, purpose: Purpose) -> RequestId {
        let id = RequestId(self.new_id());
        let action = self.wire.plan(operation, &self.config);
        self.exchanges.push(Exchange {
            id,
            purpose,
            reader: Reader::Whole(Expect::Json),
            state: State::Sent,
            body: Vec::new(),
            has_bytes: false,
            repeatable: None,
            sequel: None,
            stalls_at: None,
        });
        self.act(self.exchanges.len() - 1, action);
        id
    }

    fn act(&mut self, index: usize, action: Action) {
        let exchange = &mut self.exchanges[index];
        let request;
        (request, exchange.reader) = match action {
            Action::Fetch(request, expect) => (request, Reader::Whole(expect)),
            Action::Stream(request, decoder) => (request, Reader::Stream(decoder)),
            Action::Answer(result) => return exchange.conclude(result),
            Action::Errand(errand, sequel) => {
                exchange.sequel = Some(sequel);
                return self.outbox.push(Output::Errand(exchange.id, errand));
            }
        };
        if self.config.can_refresh_jwt {
            exchange.repeatable = Some((request.clone(), self.config.identity.jwt.clone()));
        }
        self.fetch(index, request);
    }

    pub(super) fn fetch(&mut self, index: usize, mut request: Request) {
        request.headers = [self.config.identity.headers(), request.headers].concat();
        let exchange = &mut self.exchanges[index];
        let files = match &request.body {
            Body::Multipart(_, files) => files.len() as f64,
            _ => 0.0,
        };
        exchange.stalls_at = Some(self.now + STALL_MS + files * UPLOAD_MS);
        exchange.state = State::Sent;
        exchange.has_bytes = false;
        self.outbox.push(Output::Fetch(exchange.id, request));
    }

    pub(super) fn abort(&mut self, id: RequestId) {
        if let Some(index) = self.exchange_index(id) {
            self.exchanges.remove(index);
            self.outbox.abort(id);
        }
    }

    /// Applies one update or reports one result. False if there is neither.
    pub(super) fn advance_exchanges(&mut self) -> bool {
        for index in 0..self.exchanges.len() {
            let exchange = &mut self.exchanges[index];
            if let (Reader::Stream(decoder), &Purpose::Answer(turn)) =
                (&mut exchange.reader, &exchange.purpose)
                && let Some(update) = decoder.next(self.report_frames)
            {
                self.apply(turn, update);
                return true;
            }
            if exchange.may_end_here() {
                exchange.stalls_at = exchange.stalls_at.map(|at| at.min(self.now + LINGER_MS));
            }
            if matches!(exchange.state, State::Over(_)) {
                let exchange = self.exchanges.remove(index);
                self.report(exchange);
                return true;
            }
        }
        false
    }

    #[inline(never)]
    fn report(&mut self, exchange: Exchange) {
        let State::Over(result) = exchange.state else {
            return;
        };
        if let Err(error) = &result
            && (error.class == Class::Network || error.cause.is_some())
        {
            self.set_connected(false);
        }
        match exchange.purpose {
            Purpose::Answer(turn) => {
                let ending = match result {
                    Ok(_) if exchange.has_bytes => Ending::Closed,
                    Ok(_) => Ending::Blank,
                    Err(error) => Ending::Broken(error),
                };
                self.end_stream(turn, ending);
            }
            Purpose::Result(call) => self.handle_receipt(call, result),
            Purpose::Stop(stopping) => self.handle_verdict(stopping, result),
            Purpose::Verification(turn) => self.handle_verification(turn, result),
            Purpose::Decision {
                promise,
                call_id,
                is_refusal,
            } => {
                if let Ok(receipt) = &result {
                    self.handle_decision(call_id, is_refusal, receipt);
                }
                self.outbox.settle(Some(promise), result.map(Reply::Json));
            }
            Purpose::Caller(promise) => self.outbox.settle(Some(promise), result.map(Reply::Json)),
        }
    }

    pub(super) fn exchange_index(&self, id: RequestId) -> Option<usize> {
        self.exchanges.iter().position(|exchange| exchange.id == id)
    }

    pub(super) fn set_connected(&mut self, connected: bool) {
        if std::mem::replace(&mut self.connected, connected) != connected {
            self.outbox.push(Output::Emit(Event::Connection(connected)));
        }
    }
}

impl Exchange {
    pub fn may_end_here(&self) -> bool {
        matches!(&self.reader, Reader::Stream(decoder) if decoder.may_end_here())
    }

    pub fn conclude(&mut self, mut result: Result<Value, Error>) {
        if let Reader::Stream(decoder) = &mut self.reader {
            decoder.finish();
            result = decoder.explain(result);
        }
        self.state = State::Over(result);
        self.stalls_at = None;
    }
}

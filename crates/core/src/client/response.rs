//! What comes back for a request: its status, its bytes, and its end, failure or silence.

use serde_json::Value;

use super::exchange::{Exchange, Reader, STALL_MS, State};
use super::{Client, RequestId};
use crate::error::{Class, Error};
use crate::wire::Expect;
use crate::{Opaque, json};

/// The most that is read of an answer that is not a stream.
const MAX_BODY_BYTES: usize = 64 << 20;

impl Client {
    /// The response's status line has come.
    pub fn handle_head(&mut self, id: RequestId, status: u16, has_body: bool) {
        let stalls_at = Some(self.now + STALL_MS);
        let Some(exchange) = self.exchange(id) else {
            return;
        };
        exchange.state = State::Receiving(status);
        exchange.stalls_at = stalls_at;
        if !has_body && is_success(status) && matches!(exchange.reader, Reader::Stream(_)) {
            let message = "The server's answer had no body.";
            exchange.conclude(Err(Error::new(Class::Stream, "stream_no_body", message)));
        }
        self.set_connected(true);
    }

    pub fn handle_bytes(&mut self, id: RequestId, bytes: &[u8]) {
        let stalls_at = Some(self.now + STALL_MS);
        let Some(exchange) = self.exchange(id) else {
            return;
        };
        let State::Receiving(status) = exchange.state else {
            return;
        };
        exchange.stalls_at = stalls_at;
        exchange.has_bytes |= !bytes.is_empty();
        match &mut exchange.reader {
            Reader::Stream(decoder) if is_success(status) => decoder.push(bytes),
            _ if exchange.body.len() + bytes.len() > MAX_BODY_BYTES => {
                let message = "The server's answer is larger than 64 MiB.";
                exchange.conclude(Err(Error::api(status, "invalid_response", message)));
                self.outbox.abort(id);
            }
            _ => exchange.body.extend_from_slice(bytes),
        }
    }

    /// The body has ended as it should.
    pub fn handle_end(&mut self, id: RequestId) {
        let Some(index) = self.exchange_index(id) else {
            return;
        };
        let exchange = &mut self.exchanges[index];
        let State::Receiving(status) = exchange.state else {
            return;
        };
        let body = std::mem::take(&mut exchange.body);
        let result = match exchange.reader {
            _ if !is_success(status) => Err(Error::refusal(status, &body)),
            Reader::Whole(expect) => read_body(status, &body, expect),
            Reader::Stream(_) => Ok(Value::Null),
        };
        match result {
            Err(refusal) if status == 401 => self.handle_unauthorized(index, refusal),
            result => exchange.conclude(result),
        }
    }

    /// The request could not be made, or its body broke off.
    pub fn handle_failure(&mut self, id: RequestId, cause: Option<Opaque>) {
        let Some(exchange) = self.exchange(id) else {
            return;
        };
        let error = match (&exchange.state, &exchange.reader) {
            (State::Receiving(status), _) if !is_success(*status) => return self.handle_end(id),
            (State::Receiving(_), Reader::Stream(_)) => Error::cut(),
            (State::Sent | State::Receiving(_), _) => Error::unreachable(),
            (State::AwaitingJwt(_) | State::Over(_), _) => return,
        };
        exchange.conclude(Err(Error { cause, ..error }));
    }

    pub(super) fn give_up_on_stalled(&mut self) {
        for exchange in &mut self.exchanges {
            if exchange
                .stalls_at
                .is_some_and(|deadline| deadline <= self.now)
            {
                let message = "The server has not answered for five minutes or more.";
                exchange.conclude(match exchange.may_end_here() {
                    true => Ok(Value::Null),
                    false => Err(Error::network(message)),
                });
                self.outbox.abort(exchange.id);
            }
        }
    }

    fn exchange(&mut self, id: RequestId) -> Option<&mut Exchange> {
        self.exchanges.iter_mut().find(|exchange| exchange.id == id)
    }
}

fn is_success(status: u16) -> bool {
    (200..300).contains(&status)
}

fn read_body(status: u16, body: &[u8], expect: Expect) -> Result<Value, Error> {
    if body.is_empty() && expect != Expect::Json {
        return Ok(Value::Null);
    }
    json::parse_bytes(body).ok_or_else(|| {
        Error::api(
            status,
            "invalid_response",
            "The server's answer was not JSON, or was nested 128 levels deep.",
        )
    })
}

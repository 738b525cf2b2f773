//! The one repeat of a request after a 401, with a fresh token.

use super::exchange::{Exchange, State};
use super::{Client, Output, RefreshId};
use crate::error::Error;
use crate::session::UserChange;

impl Client {
    /// Answers [`Output::RefreshJwt`], with `None` if the page has no token to give.
    pub fn handle_jwt(&mut self, id: RefreshId, fresh: Option<String>) {
        if id != self.refresh || !self.exchanges.iter().any(Exchange::awaits_jwt) {
            return;
        }
        let fresh = fresh.filter(|jwt| !jwt.is_empty());
        if let Some(jwt) = &fresh {
            let mut next = self.config.clone();
            next.identity.renew(jwt);
            match self.config.identity.is_contradicted_by(jwt) {
                true => self.adopt(next),
                false => {
                    self.request_id(UserChange::Continuation, &next);
                    self.config = next;
                }
            }
        }
        self.end_refresh(fresh.is_some());
    }

    /// The requests that waited for a token are repeated, or fail if there is none.
    pub(super) fn end_refresh(&mut self, has_token: bool) {
        for index in 0..self.exchanges.len() {
            match has_token {
                true if self.exchanges[index].awaits_jwt() => self.repeat(index),
                _ => self.exchanges[index].let_refusal_stand(),
            }
        }
    }

    /// Requests that are refused together share one fresh token.
    pub(super) fn handle_unauthorized(&mut self, index: usize, refusal: Error) {
        let is_refreshing = self.exchanges.iter().any(Exchange::awaits_jwt);
        let exchange = &mut self.exchanges[index];
        let Some((_, sent_jwt)) = &exchange.repeatable else {
            return exchange.conclude(Err(refusal));
        };
        exchange.state = State::AwaitingJwt(refusal);
        if *sent_jwt != self.config.identity.jwt {
            self.repeat(index);
        } else if !is_refreshing {
            self.refresh = RefreshId(self.new_id());
            self.outbox.push(Output::RefreshJwt(self.refresh));
        }
    }

    fn repeat(&mut self, index: usize) {
        if let Some((request, _)) = self.exchanges[index].repeatable.take() {
            self.fetch(index, request);
        }
    }

    /// No request made so far may be sent again under another identity.
    pub(super) fn forbid_repeats(&mut self) {
        for exchange in &mut self.exchanges {
            exchange.repeatable = None;
            exchange.let_refusal_stand();
        }
    }
}

impl Exchange {
    fn awaits_jwt(&self) -> bool {
        matches!(self.state, State::AwaitingJwt(_))
    }

    fn let_refusal_stand(&mut self) {
        if let State::AwaitingJwt(refusal) = &self.state {
            self.conclude(Err(refusal.clone()));
        }
    }
}

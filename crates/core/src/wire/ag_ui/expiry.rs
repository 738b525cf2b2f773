//! Replies to interrupts that the agent will not get. Each call's status says so.

use super::Platform;
use super::record::{CANCELED, COMPLETED, Record};
use crate::model::ToolCall;

impl Record {
    /// Discards the reply to each answered interrupt whose `expiresAt` has passed.
    pub fn expire_replies(&mut self, platform: &dyn Platform) {
        for index in 0..self.asks.len() {
            let expires_at = self.asks[index].interrupt.expires_at.as_deref();
            if expires_at.is_some_and(|date| platform.parse_date(date) <= platform.now()) {
                self.discard_reply(index, ToolCall::EXPIRED);
            }
        }
    }

    /// Discards the reply to every interrupt, for a pause that the visitor has abandoned.
    pub fn cancel_replies(&mut self) {
        for index in 0..self.asks.len() {
            self.discard_reply(index, CANCELED);
        }
    }

    fn discard_reply(&mut self, index: usize, status: &str) {
        self.asks[index].payload = None;
        let call_id = self.asks[index].call_id.clone();
        if let Some(call) = self.shown_call_mut(&call_id)
            && call.status == COMPLETED
        {
            call.status = status.into();
        }
    }
}

//! Functions that had started when their turn was cut off or left, and must not run again.

use super::Client;
use super::calls::{Call, Stage};
use crate::event::{AnswerIds, Invocation};

impl Client {
    /// Gives a turn the call that an earlier turn of the same answer began. False if there is none.
    pub(super) fn adopt_orphan(&mut self, turn_index: usize, wanted: &Invocation) -> bool {
        let turn = &self.turns[turn_index];
        let is_it = |call: &Call| {
            call.is_orphan
                && call.answer_id == turn.answer.id
                && !wanted.invocation_id.is_empty()
                && call.invocation.invocation_id == wanted.invocation_id
                && call.asks_the_same(wanted)
        };
        let Some(index) = self.calls.iter().position(is_it) else {
            return false;
        };
        let call = &mut self.calls[index];
        (call.turn, call.is_orphan, call.in_open_round) = (turn.id, false, true);
        // The server may lack the result, and only a receipt tells whether the answer can go on.
        if let Stage::Answered(outcome) = &call.stage {
            let outcome = outcome.clone();
            self.deliver(index, outcome);
        }
        true
    }

    /// Once a thread has a new answer, none of its earlier ones can be picked up.
    pub(super) fn forget_orphans_before(&mut self, newest: &AnswerIds) {
        for call in &mut self.calls {
            call.is_orphan &= call.invocation.conversation_id != newest.conversation_id
                || call.answer_id == newest.message_id;
        }
        self.forget_answered_calls();
    }
}

//! Everything that happens later, folded into one deadline.

use super::{CallId, Client};
use crate::event::{AnswerIds, TurnId};

pub(super) struct Timer {
    due: f64,
    task: Task,
}

pub(super) enum Task {
    Resubmit(CallId),
    ReportEmpty(TurnId, AnswerIds),
}

impl Client {
    /// When to call [`Self::handle_timeout`], in the time of [`Self::set_time`].
    pub fn next_deadline(&self) -> Option<f64> {
        let stalls = self
            .exchanges
            .iter()
            .filter_map(|exchange| exchange.stalls_at);
        self.timers
            .iter()
            .map(|timer| timer.due)
            .chain(stalls)
            .reduce(f64::min)
    }

    pub fn handle_timeout(&mut self) {
        while let Some(index) = self.timers.iter().position(|timer| timer.due <= self.now) {
            match self.timers.remove(index).task {
                Task::Resubmit(call) => self.submit(call),
                Task::ReportEmpty(turn, ids) => self.report_empty(turn, ids),
            }
        }
        self.give_up_on_stalled();
    }

    pub(super) fn schedule(&mut self, delay_ms: f64, task: Task) {
        let due = self.now + delay_ms;
        self.timers.push(Timer { due, task });
    }
}

//! Tracks whether the shared state still matches the agent's copy.

use super::Thread;
use crate::{Error, Event, EventKind, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StateSync {
    Current,
    /// A patch of this run failed. The run's later patches assume that it was applied.
    Diverged,
    /// A patch of an earlier run failed. This run received the stale state, so its patches apply.
    Stale,
}

impl Thread {
    /// Like [`apply`](Self::apply), but after a `STATE_DELTA` has failed, it ignores the run's later
    /// ones until a `STATE_SNAPSHOT`. [`state`](Self::state) is thus always one that the agent had.
    ///
    /// # Errors
    /// Those of [`apply`](Self::apply). An ignored event is not an error.
    pub fn apply_strict(&mut self, event: &Event) -> Result<(), Error> {
        match (&event.kind, self.state_sync) {
            (EventKind::StateDelta { .. }, StateSync::Diverged) => return Ok(()),
            (EventKind::StateDelta { .. }, _) => {
                return self
                    .apply(event)
                    .inspect_err(|_| self.state_sync = StateSync::Diverged);
            }
            (EventKind::StateSnapshot { .. }, _) => self.state_sync = StateSync::Current,
            (EventKind::RunStarted { .. }, StateSync::Diverged) => self.mark_state_stale(),
            _ => {}
        }
        self.apply(event)
    }

    /// Whether [`apply_strict`](Self::apply_strict) has met a `STATE_DELTA` that failed, with no
    /// `STATE_SNAPSHOT` or [`set_state`](Self::set_state) since.
    pub fn is_state_stale(&self) -> bool {
        self.state_sync != StateSync::Current
    }

    /// Restores [`is_state_stale`](Self::is_state_stale) on a thread that was read from storage.
    pub fn mark_state_stale(&mut self) {
        self.state_sync = StateSync::Stale;
    }

    /// Replaces the state, which is then no longer stale.
    pub fn set_state(&mut self, state: State) {
        (self.state, self.state_sync) = (state, StateSync::Current);
    }
}

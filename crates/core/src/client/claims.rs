//! Starts each client function at most once, whichever tabs and page loads receive its call.
//!
//! A tab locks the call's key before it acts, and stores a [`Marker`] before it runs or rejects the
//! function. A tab that gets the lock and finds a marker knows that another has got there first.

use super::calls::{Call, Stage};
use super::{CallId, Client, Output};
use crate::event::FunctionOutcome;
use crate::hash::hash64;
use crate::json::{self, object};

/// The result that the agent gets for a call whose page ended before the function did.
const UNKNOWN_OUTCOME: &str = "The page was closed or reloaded while the function was running, so \
    its outcome is unknown. It may have taken effect. Do not call it again without checking.";

/// What is stored about a call that some tab has acted on.
#[derive(Clone, Debug, PartialEq)]
pub enum Marker {
    Started,
    /// The function has returned or was rejected, and the backend may lack this outcome.
    Finished(FunctionOutcome),
    Delivered,
}

/// What a tab does with a call that no other has acted on.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Intent {
    Hold,
    Run,
    Reject,
    /// Deliver this error without running the function.
    Fail(String),
}

impl Marker {
    pub fn to_text(&self, now: f64) -> String {
        let state = match self {
            Self::Started => "started",
            Self::Finished(_) => "finished",
            Self::Delivered => "delivered",
        };
        let mut fields = object([("at", now.into()), ("state", state.into())]);
        match self {
            Self::Finished(Ok(Some(result))) => fields["result"] = result.clone(),
            Self::Finished(Err(error)) => fields["error"] = error.as_str().into(),
            _ => {}
        }
        json::text(&fields)
    }

    /// A text that cannot be read counts as [`Self::Started`], so that the function does not run again.
    pub fn parse(text: &str) -> Self {
        let fields = json::parse(text).unwrap_or_default();
        match (json::string(&fields["state"]), fields["error"].as_str()) {
            ("delivered", _) => Self::Delivered,
            ("finished", Some(error)) => Self::Finished(Err(error.into())),
            ("finished", None) => Self::Finished(Ok(fields.get("result").cloned())),
            _ => Self::Started,
        }
    }
}

impl Client {
    /// Turns on [`Output::Lock`] and the check of a pause before an approved function runs.
    pub fn enable_tab_coordination(&mut self) {
        self.has_tabs = true;
    }

    /// The key of the call's lock and marker. `None` if there are no other tabs, or if the call has
    /// no id yet.
    pub fn get_claim_key(&self, id: CallId) -> Option<String> {
        let call = &self.calls[self.call_index(id)?];
        let invocation = &call.invocation;
        let parts = [
            self.config.get_backend_url(),
            &call.answer_id,
            &invocation.invocation_id,
            &invocation.function_name,
            // An AG-UI agent may give the id to a call with other arguments.
            &if self.config.ag_ui.is_on() {
                json::text(&invocation.arguments)
            } else {
                String::new()
            },
        ];
        (self.has_tabs && !invocation.invocation_id.is_empty())
            .then(|| hash64(&parts.join(" ")).to_string())
    }

    /// Answers [`Output::Judge`] for a call that needs approval and already has a marker.
    pub fn handle_marked_call(&mut self, id: CallId) {
        self.claim_judged_call(id, Intent::Hold);
    }

    /// Answers [`Output::Judge`] for a call whose arguments are invalid. The agent gets `error`.
    pub fn handle_invalid_call(&mut self, id: CallId, error: String) {
        self.claim_judged_call(id, Intent::Fail(error));
    }

    /// The turn may have ended while the page was validating the call.
    fn claim_judged_call(&mut self, id: CallId, intent: Intent) {
        if let Some(index) = self.call_index(id)
            && self.calls[index].stage == Stage::Judging
        {
            self.claim_call(index, intent);
        }
    }

    /// Answers [`Output::Lock`], with the marker that is stored under `key`.
    pub fn handle_lock(&mut self, id: CallId, key: String, marker: Option<Marker>) {
        let Some(index) = self.call_index(id) else {
            return self.outbox.push(Output::Unlock(key));
        };
        let call = &mut self.calls[index];
        let Stage::Claiming(intent) = &call.stage else {
            // A call that ran before it had an id is locked only to keep other tabs waiting.
            return match call.is_over() {
                true => self.outbox.push(Output::Unlock(key)),
                false => call.lock_key = Some(key),
            };
        };
        let intent = intent.clone();
        call.lock_key = Some(key);
        match marker {
            None => self.act_on_call(index, intent),
            Some(Marker::Started) => self.deliver(index, Err(UNKNOWN_OUTCOME.into())),
            Some(Marker::Finished(outcome)) => self.deliver(index, outcome),
            Some(Marker::Delivered) => {
                let turn = call.turn;
                self.close_call_as_answered_elsewhere(index);
                self.advance_pause(turn);
            }
        }
    }

    pub(super) fn claim_call(&mut self, index: usize, intent: Intent) {
        let id = self.calls[index].id;
        let Some(key) = self.get_claim_key(id) else {
            return self.act_on_call(index, intent);
        };
        self.calls[index].stage = Stage::Claiming(intent);
        self.outbox.push(Output::Lock(id, key));
    }

    /// Protects a function that started before its call had an id.
    pub(super) fn claim_running_call(&mut self, index: usize) {
        let id = self.calls[index].id;
        self.mark_call(index, Marker::Started);
        if let Some(key) = self.get_claim_key(id) {
            self.outbox.push(Output::Lock(id, key));
        }
    }

    pub(super) fn mark_call(&mut self, index: usize, marker: Marker) {
        if let Some(key) = self.get_claim_key(self.calls[index].id) {
            self.outbox.push(Output::Mark(key, marker));
        }
    }

    pub(super) fn unlock_call(&mut self, index: usize) {
        if let Some(key) = self.calls[index].lock_key.take() {
            self.outbox.push(Output::Unlock(key));
        }
    }

    /// Stores the outcome of a function that outlived its client, for the one that takes over.
    pub(super) fn finish_detached_call(&mut self, id: CallId, outcome: FunctionOutcome) {
        if let Some(index) = self.detached_locks.iter().position(|(call, _)| *call == id) {
            let (_, key) = self.detached_locks.remove(index);
            self.outbox
                .push(Output::Mark(key.clone(), Marker::Finished(outcome)));
            self.outbox.push(Output::Unlock(key));
        }
    }

    /// Keeps the lock of each running function until [`Self::finish_detached_call`].
    pub(super) fn detach_running_calls(&mut self) {
        let is_running = |call: &&mut Call| call.stage == Stage::Running;
        for call in self.calls.iter_mut().filter(is_running) {
            if let Some(key) = call.lock_key.take() {
                self.detached_locks.push((call.id, key));
            }
        }
    }

    fn act_on_call(&mut self, index: usize, intent: Intent) {
        match intent {
            Intent::Hold => {
                self.unlock_call(index);
                self.hold_call(index);
            }
            Intent::Run => {
                self.mark_call(index, Marker::Started);
                let call = &mut self.calls[index];
                call.stage = Stage::Running;
                self.outbox
                    .push(Output::Run(call.id, call.invocation.clone()));
            }
            Intent::Fail(error) => self.deliver(index, Err(error)),
            Intent::Reject => {
                let rejection = object([
                    ("approved", false.into()),
                    ("reason", "user_rejected".into()),
                ]);
                self.deliver(index, Ok(Some(rejection)));
            }
        }
    }
}

//! What is kept for the next page, and whose it is. js/widget/memory.ts does the storing.

use leptos::prelude::*;
use sago_core::identity::IdentityChange;
use sago_core::json::{self, object};
use serde_json::Value;

use super::tabs::News;
use super::{Chat, Stage};
use crate::driver::{Scopes, from_js, to_js};

impl Chat {
    /// What the last page stored, unless it had another visitor.
    pub(super) fn recall(&self) -> Value {
        let (identity, owner) = (self.client.identity(), self.host.stored_owner());
        match owner.map(|owner| identity.get_change_from(&owner)) {
            None | Some(IdentityChange::SameOwner) => {}
            Some(change) => {
                self.host.forget();
                self.client.remove_conversations_by_visitor(Scopes::Except);
                // The id was stored with no owner, or the page chose it, so another email has had it.
                if change == IdentityChange::SignedOut && identity.jwt.is_empty() {
                    self.client.core().renew_anonymous_id();
                    self.client.drain();
                }
            }
        }
        from_js(&self.host.recall(), "").unwrap_or_default()
    }

    /// Clears the screen and storage of a visitor who has gone.
    pub(super) fn forget_visitor(&self) {
        // Before the start, storage is judged by whose it is.
        if self.stage.get() != Stage::Mounted {
            if !self.client.core().is_remote_change() {
                self.tell_tabs(News::SignedOut);
            }
            self.clear_visitor();
            if self.settings.load_threads {
                self.refresh_threads_soon();
            }
        }
    }

    pub(super) fn clear_visitor(&self) {
        self.host.forget();
        self.host.set_draft("");
        self.files.take();
        self.clear_threads();
        self.screen.set(self.settings.first_screen());
        // Nothing is sent on their behalf any more, not even a stop.
        let turns = self.transcript.borrow().turns();
        self.move_on("");
        turns.into_iter().for_each(|turn| self.client.leave(turn));
    }

    /// Stores what the next page needs. Text that is still arriving is stored only on `leaving`.
    pub fn remember(&self, leaving: bool) {
        if matches!(self.stage.get(), Stage::Mounted | Stage::Closed) {
            return;
        }
        let transcript = self.transcript.borrow();
        let mut questions = self.unfinished.borrow().clone();
        let is_unfinished = transcript.is_busy() || !questions.is_empty();
        questions.extend(transcript.unfinished());
        if !leaving && transcript.is_busy() {
            questions
                .iter_mut()
                .for_each(|question| question.partial.clear());
        }
        let state = to_js(&object([
            ("owner", self.client.identity().fingerprint().into()),
            ("questionsIn", transcript.conversation_id().into()),
            ("questions", json::value(&questions)),
            (
                "unfinished",
                (is_unfinished && !self.is_watching.get()).into(),
            ),
        ]));
        drop(transcript);
        self.host.remember(state);
    }
}

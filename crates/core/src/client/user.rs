//! Changes of the client's user, and of the anonymous id that goes with them.

use super::{Client, Output};
use crate::config::Config;
use crate::event::Event;
use crate::identity::IdentityChange;
use crate::session::{IdRequest, StoredIds, UserChange};

impl Client {
    /// Gives a request once at the start, and once after each change of user. Answer it with
    /// [`set_anonymous_id`](Self::set_anonymous_id) before the next action. After a
    /// [`UserChange::SignOut`], also discard what the page holds of that user.
    pub fn take_id_request(&mut self) -> Option<IdRequest> {
        self.id_request.take()
    }

    pub fn set_anonymous_id(&mut self, id: String) {
        let previous_id = std::mem::replace(&mut self.config.identity.anonymous_id, id);
        if !previous_id.is_empty() && previous_id != self.config.identity.anonymous_id {
            self.has_conversation = false;
            self.announce_identity_change();
        }
    }

    /// Changes with each [`Event::IdentityChanged`], so that a late reply can tell that its visitor has gone.
    pub fn visitor(&self) -> u32 {
        self.visitor
    }

    /// Follows what other tabs have stored. The user is signed out if their id is revoked, and a
    /// guest gives up an id that a user has taken over.
    pub fn handle_stored_ids(&mut self, stored: &StoredIds) {
        let mut next = self.config.clone();
        let identity = &mut next.identity;
        let is_guest = identity.jwt.is_empty() && identity.email.is_empty();
        if stored.is_revoked(&identity.anonymous_id) {
            identity.jwt.clear();
            identity.email.clear();
            self.switch_config(next, IdentityChange::SignedOut);
        } else if is_guest && stored.is_taken(&identity.anonymous_id, self.config.get_user()) {
            self.request_id(UserChange::Arrival, &next);
        } else {
            return;
        }
        self.is_remote_change = true;
    }

    /// Whether the latest change of user only followed another tab's. Shared storage may then
    /// already hold the next user's data.
    pub fn is_remote_change(&self) -> bool {
        self.is_remote_change
    }

    /// Requests a new anonymous id, because an earlier page's user has had the present one.
    pub fn renew_anonymous_id(&mut self) {
        self.request_id(UserChange::SignOut, &self.config.clone());
    }

    pub(super) fn adopt(&mut self, next: Config) {
        let change = self.config.identity.get_change_to(&next.identity);
        self.switch_config(next, change);
    }

    pub(super) fn request_id(&mut self, change: UserChange, next: &Config) {
        self.is_remote_change = false;
        self.id_request = Some(IdRequest {
            change,
            current_id: next.identity.anonymous_id.clone(),
            previous_user: self.config.get_user(),
            previous_scopes: self.config.get_storage_scopes(),
            user: next.get_user(),
        });
    }

    fn switch_config(&mut self, mut next: Config, change: IdentityChange) {
        let is_same_owner = change == IdentityChange::SameOwner;
        if change == IdentityChange::SignedOut {
            // Before the switch, so that the stop requests go out as the visitor who owns the turns.
            self.leave_everything();
            self.memory.forget();
            self.wire.forget();
            self.request_id(UserChange::SignOut, &next);
        } else if self.config.identity != next.identity {
            match self.is_generating() || (is_same_owner && self.has_conversation) {
                true => self.request_id(UserChange::Continuation, &next),
                false => self.request_id(UserChange::Arrival, &next),
            }
        }
        let has_signed_in = change == IdentityChange::NewOwner && !next.identity.jwt.is_empty();
        if !is_same_owner {
            next.identity.earlier_owners.clear();
        }
        // An answer that is under way, such as the one that signed the visitor in, needs its thread.
        if has_signed_in && self.is_generating() {
            next.identity.earlier_owners = self.config.identity.owners();
        }
        self.memory.activity.set_capacity(next.max_activity_entries);
        self.config = next;
        if !is_same_owner {
            self.end_refresh(has_signed_in);
            self.announce_identity_change();
        }
    }

    /// A new user and their new id are announced as one change.
    fn announce_identity_change(&mut self) {
        self.visitor += 1;
        let is_announced = matches!(
            self.outbox.last(),
            Some(Output::Emit(Event::IdentityChanged))
        );
        if !is_announced {
            self.outbox.push(Output::Emit(Event::IdentityChanged));
        }
    }
}

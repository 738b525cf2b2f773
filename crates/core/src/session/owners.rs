//! Gives each user of a browser an anonymous id of their own.
//!
//! The id is a credential: a backend that verifies no token shows its conversations to whoever sends
//! it. A guest who signs in takes their id along, and the next guest gets a new one. A page that names
//! no user does not prove a sign-out, as its token may come late, so the user's id is only set aside.
//! It is revoked by a sign-out or by the arrival of another person, and other tabs then drop it too.

use serde::{Deserialize, Serialize};

use super::{User, get_record_owner, thread_record};
use crate::hash::hash32;
use crate::json;

const MAX_ENTRY_COUNT: usize = 8;
const MAX_REVOKED_COUNT: usize = 32;

/// Why a client needs its anonymous id checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserChange {
    /// The client has started, or its user has signed in. An id from an earlier visit comes first.
    Arrival,
    /// The client has learned more about a visitor whose conversation must go on under its id.
    Continuation,
    SignOut,
}

#[derive(Clone, Debug, PartialEq)]
pub struct IdRequest {
    pub change: UserChange,
    /// The id that the client has used so far. Empty at the start.
    pub current_id: String,
    pub previous_user: User,
    /// The storage scopes of the previous user's conversations.
    pub previous_scopes: Vec<String>,
    pub user: User,
}

/// The texts in storage. One that is absent is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredIds {
    /// The anonymous id that was last assigned.
    pub id: String,
    /// The record of the last conversation.
    pub thread: String,
    /// Who owns each id. It stays empty for as long as there have only been guests.
    pub owners: String,
    /// The page chose the client's id, so only a sign-out replaces it.
    pub is_fixed: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Owners {
    /// Most recently assigned last.
    entries: Vec<Entry>,
    /// Hashes of ids that must not be used again, oldest first.
    revoked: Vec<u32>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Entry {
    id: String,
    user: User,
}

impl StoredIds {
    /// Sets `id` to the one that `request.user` is to use, which is `unused_id` if they have none.
    pub fn assign(&mut self, request: &IdRequest, unused_id: String) {
        let mut owners = self.parse_owners();
        let current_id = match request.current_id.as_str() {
            "" => self.id.clone(),
            id => id.into(),
        };
        // An unlisted id is a guest's, unless another tab has revoked it and has yet to replace it.
        if owners.find_entry(&self.id).is_none() && !owners.is_revoked(&self.id) {
            owners.set_owner(&self.id, User::default());
        }
        if request.change == UserChange::SignOut && !owners.is_revoked(&current_id) {
            owners.revoke_user(&|user| user.is_same(request.previous_user));
            owners.revoke_id(&current_id);
        }
        // Before the selection, so that a newcomer does not take over the guests' id.
        if request.change != UserChange::Continuation {
            owners.revoke_user(&|user| user.is_other_person(request.user));
        }
        let is_fixed = self.is_fixed && request.change != UserChange::SignOut;
        let id = match is_fixed {
            true => current_id,
            false => owners.select_id(request, current_id).unwrap_or(unused_id),
        };
        owners.set_owner(&id, request.user);
        owners.revoke_user(&|user| user.is_other_person(request.user));

        if !self.owners.is_empty() || !request.user.is_guest() || !owners.revoked.is_empty() {
            self.update_thread(&owners);
            self.owners = json::text(&owners);
        }
        (self.id, self.is_fixed) = (id, is_fixed);
    }

    /// Whether the user of `id` has signed out, or has been replaced, in any tab.
    pub fn is_revoked(&self, id: &str) -> bool {
        self.parse_owners().is_revoked(id)
    }

    /// Whether `id` now belongs to someone other than `user`, who has signed in on another page.
    pub fn is_taken(&self, id: &str, user: User) -> bool {
        let owners = self.parse_owners();
        owners
            .find_entry(id)
            .is_some_and(|entry| !entry.user.is_same(user))
    }

    fn parse_owners(&self) -> Owners {
        json::lenient(&json::parse(&self.owners).unwrap_or_default())
    }

    /// Ties the last conversation to the id that was in use, and clears it if that id is revoked.
    fn update_thread(&mut self, owners: &Owners) {
        let Some(mut record) = json::parse(&self.thread).filter(|it| it["value"].is_string())
        else {
            return;
        };
        let owner = get_record_owner(&record).unwrap_or(hash32(&self.id));
        record["owner"] = owner.into();
        self.thread = match owners.revoked.contains(&owner) {
            true => thread_record(None, None, None),
            false => json::text(&record),
        };
    }
}

impl Owners {
    fn find_entry(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    fn is_revoked(&self, id: &str) -> bool {
        self.revoked.contains(&hash32(id))
    }

    /// `None` if the user has no id, and may not take over `current_id`.
    fn select_id(&self, request: &IdRequest, current_id: String) -> Option<String> {
        let is_own = |entry: &Entry| entry.user.is_same(request.user);
        let is_available =
            |entry: &Entry| is_own(entry) || entry.user.is_same(request.previous_user);
        let is_usable =
            !self.is_revoked(&current_id) && self.find_entry(&current_id).is_none_or(is_available);
        let current_id = is_usable.then_some(current_id);
        let earlier_id = self.entries.iter().rfind(|entry| is_own(entry));
        let earlier_id = earlier_id.map(|entry| entry.id.clone());
        match request.change {
            UserChange::Continuation => current_id.or(earlier_id),
            _ => earlier_id.or(current_id),
        }
    }

    fn set_owner(&mut self, id: &str, mut user: User) {
        if let Some(entry) = self.find_entry(id).filter(|entry| entry.user.is_same(user)) {
            user = user.merge(entry.user);
        }
        self.entries.retain(|entry| entry.id != id);
        if self.entries.len() >= MAX_ENTRY_COUNT {
            self.entries.remove(0);
        }
        // A page may choose an id again after it was revoked.
        self.revoked.retain(|revoked| *revoked != hash32(id));
        let id = id.into();
        self.entries.push(Entry { id, user });
    }

    /// Revokes the ids of matching users, and with them the guests' id, which they may have used.
    fn revoke_user(&mut self, is_match: &dyn Fn(User) -> bool) {
        if !self.entries.iter().any(|entry| is_match(entry.user)) {
            return;
        }
        let is_affected = |entry: &&Entry| is_match(entry.user) || entry.user.is_guest();
        while let Some(entry) = self.entries.iter().find(is_affected) {
            self.revoke_id(&entry.id.clone());
        }
    }

    fn revoke_id(&mut self, id: &str) {
        self.entries.retain(|entry| entry.id != id);
        if self.is_revoked(id) {
            return;
        }
        if self.revoked.len() >= MAX_REVOKED_COUNT {
            self.revoked.remove(0);
        }
        self.revoked.push(hash32(id));
    }
}

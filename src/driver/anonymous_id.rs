//! Applies the core's rules for anonymous ids to the page's storage. See `js/client/id-storage.ts`.

use sago_core::json;
use sago_core::session::{IdRequest, StoredIds, UserChange};

use super::{Client, Scopes, from_js, random_uuid, to_js};

impl Client {
    /// Follows a change of user that another tab or client has stored.
    pub fn check_stored_ids(&self) {
        if let Some(stored) = self.read_ids() {
            self.core().handle_stored_ids(&stored);
            self.drain();
        }
    }

    #[inline(never)]
    pub(super) fn assign_anonymous_id(&self, request: &IdRequest) {
        if let Some(mut stored) = self.read_ids() {
            stored.assign(request, random_uuid());
            self.host.write_ids(to_js(&stored));
            self.core().set_anonymous_id(stored.id);
        }
        if request.change != UserChange::SignOut {
            return;
        }
        if self.core().is_remote_change() {
            self.remove_conversations(Scopes::Only, &request.previous_scopes);
        } else {
            self.remove_conversations(Scopes::Except, &[]);
            self.host.claims().remove_markers(f64::INFINITY);
        }
        self.host.forget_visitor();
    }

    /// `None` if the page manages the id itself.
    fn read_ids(&self) -> Option<StoredIds> {
        let stored = from_js(&self.host.read_ids(), "").ok()?;
        stored.is_object().then(|| json::lenient(&stored))
    }
}

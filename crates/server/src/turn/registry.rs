//! The answers that this process is writing.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use sago_core::model::{Message, Status};

use super::live::LiveAnswer;
use super::{lock, replies};
use crate::error::Result;
use crate::file_links::FileLinks;
use crate::store::{Db, StoredMessage};

#[derive(Clone, Default)]
pub struct TurnRegistry {
    /// By the id of the answer.
    live: Arc<Mutex<HashMap<String, Arc<LiveAnswer>>>>,
}

/// Exclusive lease on an in-progress answer. Dropping it closes all subscriber streams.
pub struct AnswerLease {
    pub live: Arc<LiveAnswer>,
    registry: Arc<Mutex<HashMap<String, Arc<LiveAnswer>>>>,
}

impl TurnRegistry {
    pub(super) fn acquire_lease(&self, owner: &str, stored: &StoredMessage) -> AnswerLease {
        let live = Arc::new(LiveAnswer::new(owner, stored));
        lock(&self.live).insert(live.id.clone(), live.clone());
        let registry = self.live.clone();
        AnswerLease { live, registry }
    }

    /// The turn that is writing `stored`, if one is.
    pub(super) fn find_live_answer(&self, stored: &StoredMessage) -> Option<Arc<LiveAnswer>> {
        let live = lock(&self.live).get(&stored.message.id).cloned();
        live.filter(|_| stored.message.status == Status::InProgress)
    }

    /// A message as clients see it now: with its latest text, and the replies to its calls.
    pub fn get_current_message(&self, stored: &StoredMessage) -> Message {
        let mut message = match self.find_live_answer(stored) {
            Some(live) => live.get_snapshot(),
            None => {
                let mut message = stored.message.clone();
                // Its last save failed.
                if message.status == Status::InProgress {
                    message.status = Status::Error;
                }
                message
            }
        };
        replies::apply_replies(&mut message, &stored.replies);
        message
    }

    /// Returns a conversation's current messages, with signed links to their files.
    pub fn load_transcript(
        &self,
        db: &Db,
        file_links: &FileLinks,
        conversation_id: &str,
        base_url: &str,
    ) -> Result<Vec<Message>> {
        let to_message = |stored| {
            let mut message = self.get_current_message(stored);
            file_links.sign_all(base_url, &mut message.attachments);
            message
        };
        Ok(db
            .list_messages(conversation_id)?
            .iter()
            .map(to_message)
            .collect())
    }

    pub fn stop_all_of(&self, owner: &str) {
        let all = lock(&self.live);
        let theirs = all.values().filter(|live| live.owner == owner);
        theirs.for_each(|live| live.stop.cancel());
    }
}

impl Drop for AnswerLease {
    fn drop(&mut self) {
        let mut registry = lock(&self.registry);
        // A paused answer may already have resumed under a new lease.
        let is_ours = |live: &Arc<LiveAnswer>| Arc::ptr_eq(live, &self.live);
        if registry.get(&self.live.id).is_some_and(is_ours) {
            registry.remove(&self.live.id);
        }
        drop(registry);
        self.live.close();
    }
}

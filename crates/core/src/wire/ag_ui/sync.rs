//! Keeping the threads in memory and those in storage alike, while other tabs write there too.

use sago_ag_ui::Role;
use serde_json::Value;

use super::record::Record;
use super::store::{Shared, Store};
use super::stored::{self, is_newer};
use crate::model::Status;

impl Store {
    /// Never overwrites what another tab has added since this one read the thread.
    pub fn save(&self, record: &mut Record) {
        let platform = &*self.platform;
        record.unsaved_results = 0;
        if !platform.has_storage() || record.transcript.is_empty() {
            return;
        }
        if let Some((newest, _)) = self.changed_elsewhere(&record.key, record.synced) {
            if is_newer(&newest) {
                return;
            }
            if let Some(theirs) = Record::from_stored(&record.key, newest, platform) {
                record.rebase_on(theirs);
            }
        }
        if record.write(platform) {
            record.synced = platform.revision(&record.key);
        } else {
            platform.report_full();
        }
    }

    pub fn save_unfinished(&self) {
        for record in &self.records {
            let mut record = record.borrow_mut();
            if record.is_running && record.status() == Status::InProgress {
                // The page may yet come back from the browser's cache, with its stream intact.
                let live = record.transcript.last().cloned();
                record.break_off(Status::Error);
                self.save(&mut record);
                if let Some((answer, live)) = record.transcript.last_mut().zip(live) {
                    *answer = live;
                }
            } else if record.unsaved_results > 0 {
                self.save(&mut record);
            }
        }
        self.watch_unload();
    }

    pub fn watch_unload(&self) {
        if !self.platform.has_storage() {
            return;
        }
        let is_unsaved = |record: &Shared| record.borrow().is_ahead_of_storage();
        self.platform
            .watch_unload(self.records.iter().any(is_unsaved));
    }

    /// The thread under `key`, as any tab last left it.
    pub fn load(&mut self, key: &str) -> Option<Shared> {
        if !self.is_in_scope(key) {
            return None;
        }
        let known = self
            .records
            .iter()
            .find(|record| record.borrow().key == key)
            .cloned();
        if known
            .as_ref()
            .is_some_and(|record| record.borrow().is_ahead_of_storage())
        {
            return known;
        }
        let synced = known.as_ref().and_then(|record| record.borrow().synced);
        let Some((stored, revision)) = self.changed_elsewhere(key, synced) else {
            return known;
        };
        let fresh = Record::from_stored(key, stored, &*self.platform).map(|record| Record {
            synced: Some(revision),
            ..record
        });
        match (&known, fresh) {
            (Some(known), Some(fresh)) => drop(known.replace(fresh)),
            (None, Some(fresh)) => return Some(self.keep(fresh)),
            // Of two tabs that write at once, one may remove a page that the other names.
            (Some(known), None) => self.save(&mut known.borrow_mut()),
            (None, None) => {}
        }
        known
    }

    fn changed_elsewhere(&self, key: &str, synced: Option<u32>) -> Option<(Value, u32)> {
        let revision = self
            .platform
            .revision(key)
            .filter(|now| Some(*now) != synced)?;
        Some((stored::parse(&self.platform.read(key)?)?, revision))
    }
}

impl Record {
    fn is_ahead_of_storage(&self) -> bool {
        self.is_running || self.unsaved_results > 0
    }

    /// Another tab wrote `theirs` during our turn. Takes all of it, and puts our turn last.
    fn rebase_on(&mut self, mut theirs: Self) {
        let Some(question_id) = self.question().map(|question| question.id.clone()) else {
            return;
        };
        let mut transcript = theirs.transcript.take();
        if let Some(start) = transcript.iter().position(|it| it.id == question_id) {
            transcript.drain(start..transcript.len().min(start + 2));
        }
        transcript.extend_from_slice(&self.transcript[self.transcript.len() - 2..]);
        self.transcript = transcript.into();

        let length = self.since_question().map_or(0, |since| since.len() + 1);
        self.edit(&mut |messages| {
            let ours = messages.split_off(messages.len() - length);
            messages.clear();
            let mut is_ours = false;
            for message in theirs.thread.messages() {
                if message.role() == Role::User {
                    is_ours = message.id == question_id && length > 0;
                }
                if !is_ours {
                    messages.push(message.clone());
                }
            }
            messages.extend(ours);
        });
    }
}

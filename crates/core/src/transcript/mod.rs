//! A thread as a visitor sees it. The client's events and the visitor's actions go in, and
//! [`Change`]s come out for a UI to draw.
//!
//! A question shows at once, with an empty answer under it. Both keep their [`Key`] after the
//! server has named them. A send that fails stays where it is, and can be repeated.

mod calls;
mod entry;
mod events;
mod files;
mod history;
mod notices;
mod sending;
mod unfinished;
mod verdict;

use std::rc::Rc;

pub use calls::Standing;
pub use entry::{Entry, Key, Progress};
pub use files::{FileRefusal, MAX_FILE_BYTES, MAX_FILES, check_file, is_previewable};
pub use notices::{FormNotice, SubmitState};
pub use unfinished::Unfinished;
pub use verdict::{Report, Verdict};

use crate::event::TurnId;
use crate::model::{Message, Status};

/// What a UI has to do about the last action or event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Entries came or went.
    Listed,
    Revised(Key),
    /// The entry's text grew from this byte on. Nothing else changed.
    Appended(Key, usize),
    /// An answer that the visitor watched being written is whole.
    Answered(Key),
    /// An answer lost its connection. Rejoin it after this many milliseconds.
    Dropped(Key, u32),
    /// This turn is paused and waits for nothing, as the request to resume it was lost. Leave it,
    /// and load the thread to pick the answer up.
    Stranded(TurnId),
    /// The server knows more. Load the thread again after this many milliseconds.
    Behind(u32),
}

#[derive(Debug, Default)]
pub struct Transcript {
    conversation_id: String,
    /// In the order of their keys.
    entries: Vec<Rc<Entry>>,
    turns: Vec<Followed>,
    last_key: u32,
    changes: Vec<Change>,
}

/// A turn that writes into one of our entries.
#[derive(Clone, Copy, Debug)]
struct Followed {
    turn: TurnId,
    answer: Key,
    /// The page began it, so its question is not here.
    is_adopted: bool,
}

impl Transcript {
    /// Empty until the server has named the thread.
    pub fn conversation_id(&self) -> &str {
        &self.conversation_id
    }

    pub fn entries(&self) -> &[Rc<Entry>] {
        &self.entries
    }

    pub fn entry(&self, key: Key) -> Option<&Rc<Entry>> {
        self.index_of(key).map(|index| &self.entries[index])
    }

    /// The answer being written or waited for. One whose follow-ups are still to come is not.
    pub fn open_answer(&self) -> Option<&Rc<Entry>> {
        // Only questions that failed to go out can stand after it.
        let mut newest_first = self.entries.iter().rev();
        let newest = newest_first.find(|entry| entry.is_answer() && !entry.never_started());
        newest.filter(|entry| entry.is_open())
    }

    pub fn is_busy(&self) -> bool {
        self.open_answer().is_some()
    }

    /// A visitor who is asked something may type instead, which abandons that turn.
    pub fn can_send(&self, text: &str, files: usize) -> bool {
        self.open_answer()
            .is_none_or(|answer| answer.waits_for_visitor())
            && (files > 0 || !text.trim().is_empty())
    }

    /// The turns whose events this transcript takes.
    pub fn turns(&self) -> Vec<TurnId> {
        self.turns.iter().map(|followed| followed.turn).collect()
    }

    pub fn is_followed(&self, answer: Key) -> bool {
        self.turns.iter().any(|followed| followed.answer == answer)
    }

    /// Empties the transcript for another thread, or with `""` for a new one.
    pub fn open(&mut self, conversation_id: &str) {
        self.conversation_id = conversation_id.into();
        self.entries.clear();
        self.turns.clear();
        self.changes.push(Change::Listed);
    }

    /// From now on, the events of `turn` go into `answer`.
    pub fn follow(&mut self, answer: Key, turn: TurnId) {
        self.turns.push(Followed {
            turn,
            answer,
            is_adopted: false,
        });
        self.revise(answer, &mut |entry| {
            if !entry.is_open() {
                entry.progress = Progress::Live;
            }
        });
    }

    /// Ends an open answer that has no turn to stop, and gives its id for the server to be told.
    pub fn give_up(&mut self) -> Option<String> {
        let answer = self.open_answer()?.clone();
        self.revise(answer.key, &mut |entry| {
            entry.message.status = Status::Canceled;
            entry.progress = Progress::Settled;
        });
        if answer.is_blank() {
            self.remove(answer.key);
        }
        Some(answer.message.id.clone())
    }

    pub fn rate(&mut self, answer: Key, edit: &mut dyn FnMut(&mut Verdict)) {
        self.revise(answer, &mut |entry| edit(&mut entry.verdict));
    }

    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }

    fn index_of(&self, key: Key) -> Option<usize> {
        let keyed = |entry: &Rc<Entry>| entry.key.0;
        self.entries.binary_search_by_key(&key.0, keyed).ok()
    }

    fn push(&mut self, mut entry: Entry) -> Key {
        self.last_key += 1;
        entry.key = Key(self.last_key);
        self.entries.push(Rc::new(entry));
        if self.changes.last() != Some(&Change::Listed) {
            self.changes.push(Change::Listed);
        }
        Key(self.last_key)
    }

    fn push_answer(&mut self, message: Message) -> Key {
        self.push(Entry {
            progress: Progress::Live,
            ..Entry::from(Message {
                status: Status::InProgress,
                ..message
            })
        })
    }

    fn remove(&mut self, key: Key) -> Option<Entry> {
        let entry = self.entries.remove(self.index_of(key)?);
        self.changes.push(Change::Listed);
        Some(Rc::unwrap_or_clone(entry))
    }

    fn revise(&mut self, key: Key, edit: &mut dyn FnMut(&mut Entry)) {
        if let Some(index) = self.index_of(key) {
            edit(Rc::make_mut(&mut self.entries[index]));
            self.changes.push(Change::Revised(key));
        }
    }
}

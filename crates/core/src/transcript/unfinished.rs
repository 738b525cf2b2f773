//! Questions that outlast their page. docs/stored-formats.md gives the format.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Entry, Progress, Transcript};
use crate::client::Outgoing;
use crate::error::{Class, Error};
use crate::model::{Attachment, Message, Status};

/// A question with no whole answer, in the form that outlasts a reload.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Unfinished {
    /// The id of the answer before it.
    pub after: String,
    pub text: String,
    pub key: String,
    pub partial: String,
    /// Only the names of its files last.
    pub files: Vec<String>,
}

impl Transcript {
    pub fn unfinished(&self) -> Vec<Unfinished> {
        let mut unfinished = Vec::new();
        let mut after = "";
        for (index, entry) in self.entries.iter().enumerate() {
            if let (Some(sent), Some(answer)) = (&entry.sent, self.entries.get(index + 1))
                && (answer.message.id.is_empty() || index + 2 == self.entries.len())
            {
                let files = entry.message.attachments.iter();
                unfinished.push(Unfinished {
                    after: after.into(),
                    text: sent.content.clone(),
                    key: sent.idempotency_key.clone(),
                    partial: answer.message.content.clone(),
                    files: files.map(|file| file.name.clone()).collect(),
                });
            }
            if entry.is_answer() && !entry.message.id.is_empty() {
                after = &entry.message.id;
            }
        }
        unfinished
    }

    /// Brings back what [`unfinished`](Self::unfinished) gave, once the thread has been loaded.
    pub fn restore(&mut self, unfinished: Unfinished, now: f64) {
        let sent = Outgoing {
            content: unfinished.text,
            idempotency_key: unfinished.key,
            ..Outgoing::default()
        };
        let is_since =
            |entry: &&Rc<Entry>| !entry.is_answer() || entry.message.id != unfinished.after;
        let mut since = self.entries.iter().rev().take_while(is_since);
        let stored = since.find(|entry| entry.sent.is_none() && entry.is_question(&sent.content));
        let mut error = None;
        let answer = match stored.map(|question| question.key) {
            None if sent.content.is_empty() && unfinished.files.is_empty() => return,
            None => {
                let mut files = Vec::new();
                for name in unfinished.files {
                    error = Some(Error::new(Class::Usage, Entry::FILES_LOST, ""));
                    files.push(Attachment {
                        name,
                        ..Attachment::default()
                    });
                }
                self.ask(sent, files, now).0
            }
            Some(question) => {
                let answer = self
                    .index_of(question)
                    .and_then(|index| self.entries.get(index + 1));
                let is_over = answer
                    .map(|answer| matches!(answer.message.status, Status::Done | Status::Canceled));
                if is_over != Some(true) {
                    self.revise(question, &mut |entry| entry.sent = Some(sent.clone()));
                }
                match is_over {
                    Some(_) => return,
                    None => self.push_answer(Message::default()),
                }
            }
        };
        self.revise(answer, &mut |entry| {
            entry.message.content.clone_from(&unfinished.partial);
            entry.message.status = Status::Error;
            entry.progress = Progress::Failed(error.clone());
        });
    }
}

impl Entry {
    pub(super) fn has_lost_files(&self) -> bool {
        matches!(&self.progress, Progress::Failed(Some(error)) if error.code == Self::FILES_LOST)
    }
}

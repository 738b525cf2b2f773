//! Questions on their way out, and what becomes of those that fail.

use std::rc::Rc;

use super::{Entry, Key, Progress, Transcript};
use crate::client::Outgoing;
use crate::model::{Attachment, Message, Role, Status, Timestamp};

impl Transcript {
    /// Shows a question and the place of its answer, whose key is given. Send the message that
    /// comes with it, then [`follow`](Self::follow) the turn.
    pub fn ask(
        &mut self,
        mut sent: Outgoing,
        previews: Vec<Attachment>,
        now: f64,
    ) -> (Key, Outgoing) {
        sent.conversation_id.clone_from(&self.conversation_id);
        let message = Message {
            role: Role::User,
            content: sent.content.clone(),
            attachments: previews,
            created_at: Timestamp::EpochMs(now),
            ..Message::default()
        };
        self.push(Entry {
            sent: Some(sent.clone()),
            ..message.into()
        });
        (self.push_answer(Message::default()), sent)
    }

    /// An answer that the thread has gone past is not asked for again, unless its question never left.
    pub fn can_retry(&self, answer: Key) -> bool {
        let is_last = self.entries.last().is_some_and(|last| last.key == answer);
        let failed = self.entry(answer).filter(|entry| entry.has_failed());
        failed.is_some_and(|entry| is_last || entry.never_started())
            && self.question_of(answer).is_some_and(|it| it.can_be_sent())
    }

    pub fn can_take_back(&self, answer: Key) -> bool {
        self.entry(answer).is_some_and(|it| it.never_started())
            && self.question_of(answer).is_some_and(|it| it.sent.is_some())
    }

    /// Like [`ask`](Self::ask), for the question of a failed answer. It goes out under the same
    /// idempotency key, so a server that did get it counts it once. `spare_key` is for a question
    /// that has none.
    pub fn retry(&mut self, answer: Key, spare_key: String, now: f64) -> Option<(Key, Outgoing)> {
        if self.is_busy() || !self.can_retry(answer) {
            return None;
        }
        let question = self.question_of(answer)?.clone();
        let mut sent = question.sent.clone().unwrap_or_else(|| Outgoing {
            content: question.message.content.clone(),
            idempotency_key: spare_key,
            ..Outgoing::default()
        });
        let mut files = question.message.attachments.clone();
        if self.entry(answer)?.has_lost_files() {
            files.clear();
        }
        if self.entries.last()?.key != answer {
            self.remove(answer);
            self.remove(question.key);
            return Some(self.ask(sent, files, now));
        }
        sent.conversation_id.clone_from(&self.conversation_id);
        self.revise(question.key, &mut |entry| {
            entry.sent = Some(sent.clone());
            entry.message.attachments.clone_from(&files);
        });
        self.revise(answer, &mut |entry| {
            entry.message.status = Status::InProgress;
            entry.progress = Progress::Live;
            entry.is_leftover = true;
            entry.may_be_replay = true;
            entry.drops = 0;
        });
        Some((answer, sent))
    }

    /// Removes a question that never left, for the visitor to edit.
    pub fn take_back(&mut self, answer: Key) -> Option<Outgoing> {
        if !self.can_take_back(answer) {
            return None;
        }
        let question = self.question_of(answer)?.key;
        self.remove(answer);
        self.remove(question)?.sent
    }

    pub(super) fn question_of(&self, answer: Key) -> Option<&Rc<Entry>> {
        let before = self.entries.get(self.index_of(answer)?.checked_sub(1)?)?;
        (!before.is_answer()).then_some(before)
    }
}

impl Entry {
    /// A question of files alone has nothing left to send once they are gone.
    fn can_be_sent(&self) -> bool {
        let has_files = self.sent.as_ref().is_some_and(|it| !it.files.is_empty());
        has_files || !self.message.content.is_empty()
    }

    pub(super) fn is_question(&self, text: &str) -> bool {
        !self.is_answer() && self.message.content == text
    }
}

//! Taking in the server's copy of the thread.

use std::rc::Rc;

use super::entry::has_nothing_to_show;
use super::{Change, Entry, Progress, Transcript};
use crate::model::{Conversation, Message, Role, Status};

impl Transcript {
    /// Entries that the server also has keep their keys, so their DOM stays, and questions that
    /// never left move to the end. Gives `false`, and changes nothing, if the copy is of another
    /// thread or a turn is being followed.
    pub fn load(&mut self, conversation: &Conversation) -> bool {
        if conversation.id != self.conversation_id || !self.turns.is_empty() {
            return false;
        }
        let stored = shown(conversation.messages());
        let pairs = self.entries.iter().zip(&stored);
        let shared = pairs
            .take_while(|(entry, message)| entry.is(message))
            .count();
        for (index, message) in stored[..shared].iter().enumerate() {
            if self.entries[index].differs_from(message) {
                self.revise(self.entries[index].key, &mut |entry| {
                    entry.adopt(message);
                    entry.progress = Progress::of(message.status);
                    entry.is_leftover = false;
                });
            }
        }

        let rest = self.entries.split_off(shared);
        self.changes
            .extend((!rest.is_empty()).then_some(Change::Listed));
        for message in &stored[shared..] {
            self.push((*message).clone().into());
        }
        for index in (0..rest.len()).filter(|&index| rest[index].never_started()) {
            // Its question is among the shared entries if the server got it after all.
            let first = index
                .checked_sub(1)
                .or((stored.len() == shared).then_some(0));
            for entry in first.map_or(&[][..], |first| &rest[first..=index]) {
                self.push(Entry::clone(entry));
            }
        }
        true
    }

    /// The stored answer that a server is still writing or has paused.
    pub fn unfollowed_answer(&self) -> Option<&Rc<Entry>> {
        let mut newest_first = self.entries.iter().rev();
        let answer = newest_first.find(|entry| entry.is_answer() && !entry.never_started())?;
        (self.turns.is_empty() && !answer.message.status.is_final()).then_some(answer)
    }
}

fn shown(messages: &[Message]) -> Vec<&Message> {
    let mut shown = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        let next = messages.get(index + 1);
        let is_skipped = match message.status {
            _ if message.hidden => true,
            // A second attempt stands in for it.
            Status::Error => next.is_some_and(|next| next.role == Role::Assistant),
            Status::Done | Status::Canceled => has_nothing_to_show(message),
            _ => false,
        };
        if !is_skipped {
            shown.push(message);
        }
    }
    shown
}

impl Entry {
    /// A stream never names its question, so that is known by its text.
    fn is(&self, message: &Message) -> bool {
        match self.message.id.as_str() {
            "" => message.role == Role::User && self.is_question(&message.content),
            id => id == message.id,
        }
    }

    /// Links to files are signed anew with each copy, which is no reason to draw them again.
    fn differs_from(&self, stored: &Message) -> bool {
        let own = &self.message;
        own.id != stored.id
            || own.status != stored.status
            || own.content != stored.content
            || own.tool_calls != stored.tool_calls
            || own.feedback != stored.feedback
            || own.follow_up_replies != stored.follow_up_replies
    }
}

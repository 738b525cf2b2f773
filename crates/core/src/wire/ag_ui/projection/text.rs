//! The text of an answer: all that the agent's messages have said since the question.

use sago_ag_ui::Role;

use super::{Projection, Record, Update};

/// Between two of those messages.
const BREAK: &str = "\n\n";

impl Projection {
    pub(super) fn append(&mut self, record: &mut Record, message_id: &str, delta: &str) {
        let Some(answer) = record.transcript.last_mut() else {
            return;
        };
        let mut piece = String::from(delta);
        if self.tail != message_id {
            match record.thread.message(message_id) {
                Some(message) if message.role() != Role::Assistant => return,
                Some(message) if message.text().len() > delta.len() => {
                    return self.text_is_stale = true;
                }
                _ => self.tail = message_id.into(),
            }
            if !answer.content.is_empty() {
                piece.insert_str(0, BREAK);
            }
        }
        answer.content += &piece;
        self.updates.push_back(Update::Append(piece));
    }

    pub fn settle_text(&mut self, record: &mut Record) {
        if self.text_is_stale {
            self.rewrite_text(record);
        }
    }

    /// Gives the whole text again, less what a failed run had added.
    pub(super) fn restate_text(&mut self, record: &mut Record) {
        self.rewrite_text(record);
        self.tail.clear();
        let text = record.transcript.last().map(|it| it.content.clone());
        self.updates.extend(text.map(Update::Replace));
    }

    /// Brings the answer into line with the thread.
    pub(super) fn rewrite_text(&mut self, record: &mut Record) {
        self.text_is_stale = false;
        let Some(messages) = record.since_question() else {
            return;
        };
        let mut text = String::new();
        self.tail.clear();
        for message in messages {
            if message.role() == Role::Assistant && !message.text().is_empty() {
                text += if text.is_empty() { "" } else { BREAK };
                text += &message.text();
                self.tail.clone_from(&message.id);
            }
        }
        let Some(answer) = record.transcript.last_mut() else {
            return;
        };
        // Text that came only in a snapshot reaches those who listen for chunks too.
        match text.strip_prefix(&answer.content) {
            Some("") => {}
            Some(added) => self.updates.push_back(Update::Append(added.into())),
            None => self.updates.push_back(Update::Replace(text.clone())),
        }
        answer.content = text;
    }
}

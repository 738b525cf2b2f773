//! Folding a turn's events into its answer.

use std::rc::Rc;

use super::{Change, Entry, Followed, Key, Progress, Transcript};
use crate::error::{Class, Error};
use crate::event::{AnswerIds, TurnEvent, TurnId};
use crate::model::{Message, Status};

/// The wait before each attempt to rejoin a dropped answer.
const REJOIN_DELAYS_MS: [u32; 4] = [0, 500, 1500, 3000];
/// How often a thread is loaded while a server that cannot be rejoined is still answering.
const POLL_MS: u32 = 2000;

impl Transcript {
    /// Gives the answer that the event belongs to. Turns of other threads belong to none.
    pub fn handle(&mut self, turn: TurnId, event: &TurnEvent) -> Option<Key> {
        let known = self.turns.iter().find(|followed| followed.turn == turn);
        let followed = match (known, event) {
            (Some(followed), _) => *followed,
            (None, TurnEvent::Started(ids)) => self.adopt_turn(turn, ids)?,
            (None, _) => return None,
        };
        let key = followed.answer;
        match event {
            TurnEvent::Chunk(text) => self.append(key, text),
            TurnEvent::Started(ids) => {
                self.conversation_id.clone_from(&ids.conversation_id);
                self.revise(key, &mut |entry| entry.start(ids));
            }
            TurnEvent::Revised(message) => self.revise(key, &mut |entry| entry.adopt(message)),
            TurnEvent::QuestionStored(stored) => {
                let question = self.question_of(key)?.key;
                self.revise(question, &mut |entry| {
                    entry.message.attachments.clone_from(stored)
                });
            }
            TurnEvent::ToolCall(call) => self.revise(key, &mut |entry| {
                entry.settled_calls.retain(|settled| settled.id != call.id);
                entry.message.tool_calls.put((**call).clone());
            }),
            TurnEvent::FunctionInvoked(_) => self.revise(key, &mut |entry| {
                (entry.ran_functions, entry.may_be_replay) = (true, false);
            }),
            TurnEvent::FunctionHeld(call) => self.revise(key, &mut |entry| {
                // A call that came with no id is held again once it has one.
                entry.held.retain(|held| {
                    !held.invocation_id.is_empty() || held.function_name != call.function_name
                });
                entry.held.push(call.clone());
            }),
            TurnEvent::FunctionAnswered { invocation_id, .. }
            | TurnEvent::FunctionDropped(invocation_id) => self.revise(key, &mut |entry| {
                entry
                    .held
                    .retain(|held| held.invocation_id != *invocation_id);
            }),
            TurnEvent::Paused { .. } => self.pause(followed),
            TurnEvent::AnswerComplete(message) => self.finish(key, message),
            TurnEvent::Failed(_, error) => self.fail(followed, error),
            TurnEvent::Ended(message) => self.end(followed, message),
            _ => {}
        }
        Some(key)
    }

    /// The page may use our client to speak in the open thread.
    fn adopt_turn(&mut self, turn: TurnId, ids: &AnswerIds) -> Option<Followed> {
        if self.conversation_id.is_empty() || ids.conversation_id != self.conversation_id {
            return None;
        }
        let known = self
            .entries
            .iter()
            .rfind(|entry| entry.message.id == ids.message_id);
        let answer = match known.map(|entry| entry.key) {
            Some(key) if self.is_followed(key) => return None,
            Some(key) => key,
            None => self.push_answer(Message::default()),
        };
        let followed = Followed {
            turn,
            answer,
            is_adopted: true,
        };
        self.turns.push(followed);
        Some(followed)
    }

    fn append(&mut self, key: Key, text: &str) {
        if let Some(index) = self.index_of(key) {
            let entry = Rc::make_mut(&mut self.entries[index]);
            self.changes
                .push(Change::Appended(key, entry.message.content.len()));
            entry.message.content.push_str(text);
            entry.drops = 0;
        }
    }

    fn pause(&mut self, Followed { turn, answer, .. }: Followed) {
        let mut is_stranded = false;
        self.revise(answer, &mut |entry| {
            entry.message.status = Status::WaitingClient;
            is_stranded = std::mem::take(&mut entry.may_be_replay) && !entry.asks_visitor();
        });
        if is_stranded {
            self.turns.retain(|other| other.turn != turn);
            self.changes.push(Change::Stranded(turn));
        }
    }

    fn finish(&mut self, key: Key, message: &Message) {
        let was_open = self.entry(key).is_some_and(|entry| entry.is_open());
        self.revise(key, &mut |entry| {
            match entry.is_leftover {
                true => entry.message.status = message.status,
                false => entry.adopt(message),
            }
            if !entry.has_failed() {
                entry.progress = Progress::of(message.status);
            }
        });
        if was_open && message.status == Status::Done {
            self.changes.push(Change::Answered(key));
        }
    }

    fn fail(&mut self, followed: Followed, error: &Error) {
        let key = followed.answer;
        let Some(entry) = self.entry(key) else { return };
        let cause = match &entry.progress {
            Progress::Reconnecting(cause) => Some(cause.clone()),
            _ => None,
        };
        // A paused answer is not rejoined, lest its functions run twice.
        let is_running = entry.message.status == Status::InProgress && !entry.message.id.is_empty();
        let can_rejoin = is_running && !entry.is_leftover;
        let is_passing = error.class == Class::Network
            || error.code == "stream_error"
            || matches!(error.status, Some(502..=504));
        let delay = REJOIN_DELAYS_MS
            .get(entry.drops)
            .filter(|_| can_rejoin && is_passing);

        let (progress, next) = match (delay, cause) {
            (Some(delay), cause) => (
                Progress::Reconnecting(cause.unwrap_or_else(|| error.clone())),
                Some(Change::Dropped(key, *delay)),
            ),
            (None, None) if can_rejoin && error.status == Some(404) => {
                (Progress::Live, Some(Change::Behind(POLL_MS)))
            }
            (None, cause) => (
                Progress::Failed(cause.or_else(|| Some(error.clone()))),
                None,
            ),
        };
        if next.is_some() {
            self.turns.retain(|other| other.turn != followed.turn);
        }
        self.revise(key, &mut |entry| {
            entry.drops += 1;
            entry.progress = progress.clone();
        });
        self.changes.extend(next);
    }

    fn end(&mut self, followed: Followed, message: &Message) {
        let key = followed.answer;
        self.turns.retain(|other| other.turn != followed.turn);
        self.finish(key, message);
        if message.status != Status::Done {
            self.revise(key, &mut |entry| entry.held.clear());
        }
        if followed.is_adopted {
            self.changes.push(Change::Behind(0));
        }
        let Some(answer) = self
            .entry(key)
            .filter(|answer| !answer.has_failed())
            .cloned()
        else {
            return;
        };
        // A reply with no bytes names nothing, so a retry must carry the same key.
        let is_unheard =
            answer.message.id.is_empty() && message.status == Status::Done && answer.is_blank();
        if !is_unheard && let Some(question) = self.question_of(key).map(|question| question.key) {
            self.revise(question, &mut |entry| entry.sent = None);
        }
        if !answer.is_blank() || !answer.held.is_empty() || message.status == Status::WaitingClient
        {
            return;
        }
        if message.status == Status::Done && !answer.ran_functions {
            self.revise(key, &mut |entry| entry.progress = Progress::Failed(None));
        } else {
            self.remove(key);
        }
    }
}

impl Entry {
    fn start(&mut self, ids: &AnswerIds) {
        if std::mem::take(&mut self.is_leftover) {
            self.message = Message::default();
        }
        self.message.id.clone_from(&ids.message_id);
        self.message
            .conversation_id
            .clone_from(&ids.conversation_id);
        self.message.status = Status::InProgress;
        self.progress = Progress::Live;
        self.held.clear();
        self.undelivered_call_ids.clear();
    }
}

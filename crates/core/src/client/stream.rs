//! What a stream's updates, and its end, do to a turn.

use super::Client;
use super::timers::Task;
use super::turn::{Pause, Phase};
use crate::error::Error;
use crate::event::{AnswerIds, TurnEvent, TurnId};
use crate::model::Status;
use crate::wire::Update;

/// An answer that never ends would fill the memory that all clients of a page share.
const MAX_TEXT_BYTES: usize = 64 << 20;
const REMEMBERED_WARNINGS: usize = 100;

/// How a stream came to its end.
pub(super) enum Ending {
    Closed,
    /// A 2xx with not one byte.
    Blank,
    Broken(Error),
}

impl Client {
    pub(super) fn apply(&mut self, id: TurnId, update: Update) {
        let Some(index) = self.turn_index(id) else {
            return;
        };
        let Update::Append(text) = update else {
            return self.apply_rare(index, update);
        };
        let turn = &mut self.turns[index];
        if turn.answer.content.len() + text.len() > MAX_TEXT_BYTES {
            let error = Error::stream("The answer's text is longer than 64 MiB.");
            return self.end_stream(id, Ending::Broken(error));
        }
        turn.answer.content.push_str(&text);
        if !text.is_empty() && matches!(&turn.phase, Phase::Streaming(stream) if stream.started) {
            self.outbox.emit(id, TurnEvent::Chunk(text));
        }
    }

    // Kept out of the path that each chunk takes: an engine optimizes that path whole.
    #[inline(never)]
    fn apply_rare(&mut self, index: usize, update: Update) {
        let turn = &mut self.turns[index];
        let id = turn.id;
        let Phase::Streaming(stream) = &mut turn.phase else {
            return;
        };
        let answer = &mut turn.answer;
        let event = match update {
            Update::Append(_) => return,
            Update::Frame(text) => TurnEvent::Frame(text),
            Update::MessageId(message_id) => {
                if answer.id.is_empty() {
                    answer.id = message_id;
                }
                return self.start_once_named(index);
            }
            Update::ConversationId(conversation_id) => {
                answer.conversation_id = conversation_id;
                stream.has_thread = true;
                return self.start_once_named(index);
            }
            Update::Title(title) => TurnEvent::Title {
                conversation_id: turn.conversation_id().into(),
                title,
            },
            Update::Replace(text) if text == answer.content => return,
            Update::Replace(text) => {
                answer.content = text;
                TurnEvent::Revised(turn.snapshot())
            }
            Update::Agent(agent) if answer.agent.as_ref() == Some(&agent) => return,
            Update::Agent(agent) => {
                answer.agent = Some(agent);
                TurnEvent::Revised(turn.snapshot())
            }
            Update::Sources(sources) if sources == answer.sources => return,
            Update::Sources(sources) => {
                answer.sources = sources;
                TurnEvent::Revised(turn.snapshot())
            }
            Update::FollowUps(replies) if replies == answer.follow_up_replies => return,
            Update::FollowUps(replies) => {
                answer.follow_up_replies = replies;
                TurnEvent::Revised(turn.snapshot())
            }
            Update::QuestionStored(attachments) => TurnEvent::QuestionStored(attachments),
            Update::ToolCall(call) if call.is_client_function() => {
                return self.receive_call(index, &call);
            }
            Update::ToolCall(call) => {
                answer.tool_calls.put((*call).clone());
                TurnEvent::ToolCall(call)
            }
            // Nothing reopens a finished answer, and a pause is announced once.
            Update::Status(_) | Update::Paused(_) if answer.status.is_final() => return,
            Update::Paused(_) if stream.waiting.is_some() => return,
            Update::Status(status) => {
                answer.status = status;
                stream.waiting = None;
                if status != Status::Done {
                    return;
                }
                TurnEvent::AnswerComplete(turn.snapshot())
            }
            Update::Paused(waiting) => {
                answer.status = Status::WaitingClient;
                stream.waiting = Some(waiting.clone());
                let ids = turn.ids();
                TurnEvent::Paused { ids, waiting }
            }
            Update::Resumable => return stream.ready = true,
            Update::StateChanged => TurnEvent::StateChanged(answer.conversation_id.clone()),
            Update::Warn(message) => return self.outbox.warn(&message),
            Update::Failed(error) => return self.end_stream(id, Ending::Broken(error)),
        };
        self.outbox.emit(id, event);
    }

    fn start_once_named(&mut self, index: usize) {
        let turn = &mut self.turns[index];
        if let Phase::Streaming(stream) = &mut turn.phase
            && !stream.started
            && stream.has_thread
            && !turn.answer.id.is_empty()
        {
            stream.started = true;
            let ids = turn.ids();
            self.outbox.emit(turn.id, TurnEvent::Started(ids.clone()));
            // Text that came before the ids raised no event.
            if !turn.answer.content.is_empty() {
                self.outbox
                    .emit(turn.id, TurnEvent::Revised(turn.snapshot()));
            }
            self.forget_orphans_before(&ids);
        }
    }

    #[inline(never)]
    pub(super) fn end_stream(&mut self, id: TurnId, ending: Ending) {
        let Some(index) = self.turn_index(id) else {
            return;
        };
        let turn = &mut self.turns[index];
        let Phase::Streaming(stream) = &mut turn.phase else {
            return;
        };
        // Once the server has paused or finished, it does not matter how the connection ends.
        if let Some(waiting) = stream.waiting.take() {
            let (request, ready) = (stream.request, stream.ready);
            turn.phase = Phase::Paused(Pause { waiting, ready });
            self.abort(request);
            return self.enter_pause(index);
        }
        match ending {
            _ if turn.answer.status.is_final() => self.complete_turn(index),
            Ending::Blank => {
                turn.answer.status = Status::Done;
                self.complete_turn(index);
            }
            Ending::Closed => self.fail_turn(index, Error::cut()),
            Ending::Broken(error) if error.status == Some(409) && turn.promise.is_none() => {
                self.end_as_stopped_elsewhere(index);
            }
            Ending::Broken(error) => self.fail_turn(index, error),
        }
    }

    pub(super) fn complete_turn(&mut self, index: usize) {
        let turn = self.take_turn(index);
        let answer = &turn.answer;
        let is_empty = answer.status == Status::Done
            && answer.content.trim().is_empty()
            && answer.tool_calls.is_empty()
            && answer.follow_up_replies.is_empty()
            && self.calls_of(turn.id).next().is_none();
        if is_empty {
            self.schedule(0.0, Task::ReportEmpty(turn.id, turn.ids()));
        }
        self.outbox
            .emit(turn.id, TurnEvent::Complete(turn.snapshot()));
        self.end_turn(turn);
    }

    pub(super) fn report_empty(&mut self, turn: TurnId, ids: AnswerIds) {
        let warned = &mut self.warned_of_empty;
        if self.config.warn_on_empty_reply && !warned.contains(&ids.conversation_id) {
            if warned.len() == REMEMBERED_WARNINGS {
                warned.remove(0);
            }
            warned.push(ids.conversation_id.clone());
            self.outbox.warn(
                "The answer was empty. Check `baseUrl` and `agent`, \
                 or set `warnOnEmptyReply: false` and listen for `message:empty`.",
            );
        }
        self.outbox.emit(turn, TurnEvent::Empty(ids));
    }
}

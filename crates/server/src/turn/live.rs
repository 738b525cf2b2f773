//! An in-progress answer and its subscriber streams.

use std::collections::HashMap;
use std::sync::Mutex;

use axum::body::Bytes;
use sago_core::model::{Attachment, Message, Source, Status, ToolCall};
use sago_core::wire::ago::Frame;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::frame_queue::{FrameReceiver, FrameSender};
use super::frames::{self, AnswerError};
use super::{lock, replies};
use crate::store::StoredMessage;

pub struct LiveAnswer {
    pub id: String,
    pub owner: String,
    pub conversation_id: String,
    pub stop: CancellationToken,
    pub closed: CancellationToken,
    state: Mutex<State>,
}

struct State {
    answer: Message,
    subscribers: Vec<FrameSender>,
    /// The last frame, once it is sent.
    ending: Option<Bytes>,
}

impl State {
    /// Drops any subscriber whose backlog is too large. It can rejoin and get the answer so far.
    fn send(&mut self, frame: Bytes) {
        self.subscribers
            .retain(|subscriber| subscriber.send(frame.clone()));
    }
}

impl LiveAnswer {
    pub fn new(owner: &str, stored: &StoredMessage) -> Self {
        Self {
            id: stored.message.id.clone(),
            owner: owner.to_owned(),
            conversation_id: stored.conversation_id.clone(),
            stop: CancellationToken::new(),
            closed: CancellationToken::new(),
            state: Mutex::new(State {
                answer: stored.message.clone(),
                subscribers: Vec::new(),
                ending: None,
            }),
        }
    }

    pub fn get_snapshot(&self) -> Message {
        lock(&self.state).answer.clone()
    }

    pub fn call_count(&self) -> usize {
        lock(&self.state).answer.tool_calls.len()
    }

    /// Opens a stream at this point. With `replies`, it also gets the calls and sources so far.
    pub fn subscribe(
        &self,
        files: Vec<Attachment>,
        replies: Option<&HashMap<String, Value>>,
    ) -> FrameReceiver {
        let (subscriber, frames) = FrameSender::open();
        let mut state = lock(&self.state);
        let mut opening = vec![frames::encode_first(
            &self.conversation_id,
            &state.answer,
            files,
        )];
        if let Some(replies) = replies {
            replies::apply_replies(&mut state.answer, replies);
            opening.extend(frames::encode_missed(&state.answer));
        }
        for frame in opening.into_iter().chain(state.ending.clone()) {
            subscriber.send(frame);
        }
        if state.ending.is_none() {
            state.subscribers.push(subscriber);
        }
        frames
    }

    pub fn append_text(&self, text: String) {
        let mut state = lock(&self.state);
        state.answer.content += &text;
        state.send(frames::encode(&Frame {
            content: Some(text),
            ..Frame::default()
        }));
    }

    /// Makes `text` the whole answer, by appending if that will do.
    pub fn set_text(&self, text: String) {
        let mut state = lock(&self.state);
        let mut frame = Frame::default();
        match text.strip_prefix(&state.answer.content) {
            Some("") => return,
            Some(more) => frame.content = Some(more.to_owned()),
            None => frame.full_content = Some(text.clone()),
        }
        state.answer.content = text;
        state.send(frames::encode(&frame));
    }

    pub fn put_call(&self, call: ToolCall) {
        let mut state = lock(&self.state);
        state.send(frames::encode_tool_call(&call));
        state.answer.tool_calls.put(call);
    }

    pub fn set_sources(&self, sources: Vec<Source>) {
        let mut state = lock(&self.state);
        state.send(frames::encode_sources(&sources));
        state.answer.sources = sources;
    }

    pub fn set_follow_ups(&self, replies: Vec<String>) {
        lock(&self.state).answer.follow_up_replies = replies;
    }

    /// Sends the last frame and ends every stream. Only the first call counts.
    pub fn end(&self, status: Status, title: Option<String>, error: Option<AnswerError>) {
        let mut state = lock(&self.state);
        if state.ending.is_none() {
            state.answer.status = status;
            let last = frames::encode_last(&state.answer, title, error);
            state.send(last.clone());
            state.ending = Some(last);
            state.subscribers.clear();
        }
    }

    /// An answer that has not ended by now has failed.
    pub fn close(&self) {
        let error = AnswerError::new(
            "internal_error",
            "The answer could not be saved. Please try again.",
        );
        self.end(Status::Error, None, Some(error));
        self.closed.cancel();
    }
}

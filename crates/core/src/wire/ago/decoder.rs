//! Frames in, updates out.

use std::collections::VecDeque;

use sago_ag_ui::sse;
use sago_ag_ui::surrogates::{Cut, Joiner};
use serde_json::Value;

use super::Frame;
use crate::error::Error;
use crate::json::{self, Object};
use crate::model::{Status, ToolCall};
use crate::wire::allowance::Allowance;
use crate::wire::{Decoder, Update};

#[derive(Default)]
pub(super) struct FrameDecoder {
    events: sse::Decoder,
    halves: Joiner,
    /// A frame could not be read, and no `full_content` has made up for it since.
    has_gap: bool,
    allowance: Allowance,
    /// The length of each call's latest frame, by its id.
    call_bytes: Object,
    /// The rest of the last frame's updates.
    pending: VecDeque<Update>,
}

impl Decoder for FrameDecoder {
    fn push(&mut self, bytes: &[u8]) {
        self.events.push(bytes);
    }

    fn finish(&mut self) {
        self.events.finish();
    }

    fn next(&mut self, report_frames: bool) -> Option<Update> {
        while self.pending.is_empty() {
            let text = match self.events.next()? {
                Ok(text) => text,
                Err(_) => {
                    let message = "A part of the answer is larger than 10 MiB.";
                    return Some(Update::Failed(Error::stream(message)));
                }
            };
            if !report_frames
                && !self.halves.is_holding()
                && let Some(delta) = bare_delta(&text)
            {
                return Some(Update::Append(delta));
            }
            if let Some((frame @ Value::Object(_), cut)) = json::parse_cut(&text, "content") {
                let bytes = text.len();
                if report_frames {
                    self.pending.push_back(Update::Frame(text.into_owned()));
                }
                self.unpack(&frame, cut, bytes);
            } else {
                // Other text, such as `[DONE]`, was never a frame.
                self.has_gap |= text.starts_with('{') || text.ends_with('}');
            }
        }
        self.pending.pop_front()
    }
}

/// Nearly every frame is `{"content": "…"}`, which is not worth building an object for.
fn bare_delta(frame: &str) -> Option<String> {
    let string = frame.strip_prefix(r#"{"content":"#)?.strip_suffix('}')?;
    let inner = string.strip_prefix('"')?.strip_suffix('"')?;
    if !inner
        .bytes()
        .any(|byte| matches!(byte, b'"' | b'\\' | ..b' '))
    {
        return Some(inner.into());
    }
    match json::parse_exact(string) {
        Some(Value::String(delta)) => Some(delta),
        _ => None,
    }
}

impl FrameDecoder {
    fn unpack(&mut self, raw: &Value, cut: Cut, bytes: usize) {
        let mut frame: Frame = json::lenient(raw);
        let call = tool_call(raw);
        let status = frame.status.filter(|_| call.is_none());
        let status = status.as_deref().and_then(Status::parse);
        if let Some(delta) = &mut frame.content {
            self.halves.join(delta, cut);
        }
        let ends_text = frame.full_content.is_some() || status.is_some_and(Status::is_final);
        if ends_text && let Some(replacement) = self.halves.finish() {
            frame.content.get_or_insert_default().push(replacement);
        }
        self.has_gap &= frame.full_content.is_none();

        let thread = frame.thread.map(|thread| thread.id);
        let sources = frame.knowledge_sources;
        let sources = sources.map(|sources| sources.into_iter().map(Into::into).collect());
        let waiting = frame.waiting_tool_call_ids.unwrap_or_default();
        // The status goes last, so that the message it announces holds all of this frame.
        let updates = [
            frame.message_id.map(Update::MessageId),
            thread
                .filter(|id| !id.is_empty())
                .map(Update::ConversationId),
            frame
                .title
                .filter(|title| !title.is_empty())
                .map(Update::Title),
            frame.content.map(Update::Append),
            frame.full_content.map(Update::Replace),
            frame.agent.map(Update::Agent),
            sources.map(Update::Sources),
            frame.user_attachments.map(Update::QuestionStored),
            call.map(|call| self.admit(call, bytes)),
            frame.follow_up_replies.map(Update::FollowUps),
            status.map(|status| match status {
                Status::Done | Status::WaitingClient if self.has_gap => {
                    Update::Failed(Error::stream("A part of the answer could not be read."))
                }
                Status::WaitingClient => Update::Paused(waiting),
                other => Update::Status(other),
            }),
        ];
        for update in updates.into_iter().flatten() {
            self.pending.push_back(update);
        }
    }

    fn admit(&mut self, call: Box<ToolCall>, bytes: usize) -> Update {
        let replaced = self.call_bytes.insert(call.id.clone(), bytes.into());
        let replaced = replaced.and_then(|bytes| bytes.as_u64());
        self.allowance.refund(replaced.unwrap_or(0) as usize);
        match self.allowance.spend(bytes) {
            Ok(()) => Update::ToolCall(call),
            Err(error) => Update::Failed(error),
        }
    }
}

/// A client function may come bare, without the flag.
fn tool_call(frame: &Value) -> Option<Box<ToolCall>> {
    let kind = frame["type"].as_str()?;
    let is_call = frame["tool_call_data"] == true || kind == ToolCall::CLIENT_FUNCTION;
    is_call.then(|| Box::new(json::lenient::<ToolCall>(frame).with_defaults()))
}

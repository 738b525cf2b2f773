//! Normalizes a streamed completion: the chunks of any provider in, answer text and tool calls out.

use sago_ag_ui::surrogates::{self, Joiner};
use sago_ag_ui::{Event, Object};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::calls::{CallDelta, Calls};
use super::reasoning::merge_field;
use super::think_tags::ThinkFilter;
use crate::agent::Run;
use crate::agent::failure::Failure;
use crate::agent::failure::FailureKind::Broken;
use crate::agent::provider::Stream;
use crate::text::new_id;

/// Shows in any language that an answer is truncated.
const TRUNCATION_MARK: &str = " […]";

// Providers differ in what they leave out and what they set to null, so all is optional.

#[derive(Deserialize)]
struct Chunk<'a> {
    #[serde(borrow)]
    choices: Option<Vec<Choice<'a>>>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice<'a> {
    /// Parsed separately, since its text may end in half a surrogate pair.
    #[serde(borrow)]
    delta: Option<&'a RawValue>,
    finish_reason: Option<String>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Delta {
    /// A string, or a list of typed parts.
    content: Option<Value>,
    refusal: Option<String>,
    tool_calls: Option<Vec<CallDelta>>,
    reasoning_content: Option<Value>,
    reasoning: Option<Value>,
    reasoning_details: Option<Value>,
    extra_content: Option<Value>,
}

#[derive(Default)]
pub struct Reply {
    pub message_id: String,
    pub text: String,
    pub calls: Calls,
    /// The reasoning, under the provider's own field names.
    pub message_fields: Object,
    /// Whether a length limit ended the reply.
    pub is_truncated: bool,
    has_finished: bool,
    joiner: Joiner,
    think_filter: ThinkFilter,
}

impl Reply {
    /// Emits the answer text as it arrives. A failure after any text allows no retry.
    pub async fn read_stream(run: &mut Run<'_>, stream: Stream) -> Result<Self, Failure> {
        let mut reply = Self {
            message_id: new_id(),
            ..Self::default()
        };
        match reply.read_frames(run, stream).await {
            Ok(()) => Ok(reply),
            Err(failure) if reply.text.is_empty() => Err(failure),
            Err(failure) => Err(failure.after_output()),
        }
    }

    async fn read_frames(&mut self, run: &mut Run<'_>, mut stream: Stream) -> Result<(), Failure> {
        loop {
            match stream.next_frame().await? {
                Some(frame) if frame.trim() == "[DONE]" => break,
                Some(frame) => self.read_chunk(run, &frame)?,
                None if self.has_finished => break,
                None => return Err(Broken.because("the stream ended before the answer did")),
            }
        }
        let rest = self.think_filter.flush_pending();
        self.emit_text(run, rest);
        // Not a failure: the operator may have chosen the limit, and a retry would reach it again.
        if self.is_truncated {
            run.warn(
                "was cut short",
                "it reached `max_tokens`, or the end of its context",
            );
            self.calls.drop_truncated_call();
            if !self.text.trim().is_empty() {
                self.emit_text(run, TRUNCATION_MARK.into());
            }
        }
        if !self.text.is_empty() {
            run.emit(Event::text_message_end(&self.message_id));
        }
        Ok(())
    }

    fn read_chunk(&mut self, run: &mut Run<'_>, frame: &str) -> Result<(), Failure> {
        let describe_error = |error| Broken.because(format!("a bad chunk: {error}"));
        let chunk: Chunk = serde_json::from_str(frame).map_err(describe_error)?;
        let mut choice = chunk.choices.into_iter().flatten().next();
        if let Some(error) = chunk.error.or_else(|| choice.as_mut()?.error.take()) {
            return Err(Failure::from_error_object(&error));
        }
        let Some(choice) = choice else {
            return Ok(());
        };
        let delta = choice.delta.map_or("{}", RawValue::get);
        let parsed =
            surrogates::parse(delta, "content", |json| serde_json::from_str::<Delta>(json));
        let (delta, cut) = parsed.map_err(describe_error)?;

        let mut text = extract_text(delta.content) + &delta.refusal.unwrap_or_default();
        self.joiner.join(&mut text, cut);
        let text = self.think_filter.push_chunk(text);
        self.emit_text(run, text);
        for call in delta.tool_calls.into_iter().flatten() {
            self.calls.add_delta(call);
        }
        for (key, value) in [
            ("reasoning_content", delta.reasoning_content),
            ("reasoning", delta.reasoning),
            ("reasoning_details", delta.reasoning_details),
            ("extra_content", delta.extra_content),
        ] {
            if let Some(value) = value {
                merge_field(&mut self.message_fields, key, value);
            }
        }
        self.read_finish_reason(&choice.finish_reason.unwrap_or_default())
    }

    /// Providers keep adding reasons for failure, so any reason that is not listed is one.
    fn read_finish_reason(&mut self, reason: &str) -> Result<(), Failure> {
        match reason.to_ascii_lowercase().as_str() {
            "" => return Ok(()),
            "stop" | "tool_calls" | "tool_call" | "function_call" | "end_turn" | "tool_use"
            | "stop_sequence" | "eos" | "eos_token" | "complete" => {}
            "length" | "max_tokens" | "model_length" | "model_context_window_exceeded" => {
                self.is_truncated = true;
            }
            name => {
                let actor = match name.starts_with("content_filter") {
                    true => "its provider's content filter",
                    false => "its provider",
                };
                return Err(Broken.because(format!(
                    "{actor} ended the answer, with the finish reason `{reason}`"
                )));
            }
        }
        self.has_finished = true;
        Ok(())
    }

    fn emit_text(&mut self, run: &mut Run<'_>, text: String) {
        if text.is_empty() {
            return;
        }
        if self.text.is_empty() {
            run.emit(Event::text_message_start(&self.message_id));
        }
        self.text += &text;
        run.emit(Event::text_message_content(&self.message_id, text));
    }
}

/// Of a list, only the top-level `text` parts are answer text.
fn extract_text(content: Option<Value>) -> String {
    match content {
        Some(Value::String(text)) => text,
        Some(Value::Array(parts)) => {
            let text_parts = parts.iter().filter(|part| part["type"] == "text");
            text_parts
                .filter_map(|part| part["text"].as_str())
                .collect()
        }
        _ => String::new(),
    }
}

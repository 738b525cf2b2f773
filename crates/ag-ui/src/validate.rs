//! The strict rules behind [`Codec::validate`](crate::Codec::validate).

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::{
    Body, Content, Context, Error, ErrorKind, Event, EventKind, Interrupt, Message, Object,
    Outcome, Part, PartKind, Resume, ResumeStatus, Role, RunAgentInput, Source, Tool, ToolCall,
};

type Checked = Result<(), Error>;

pub trait Rules {
    fn check(&self) -> Checked;
}

fn require(holds: bool, key: &str, rule: &str) -> Checked {
    match holds {
        true => Ok(()),
        false => Err(Error::new(ErrorKind::Validation, &["must ", rule]).inside(key)),
    }
}

fn filled(fields: &[(&str, &String)]) -> Checked {
    let check = |(key, text): &(&str, &String)| require(!text.is_empty(), key, "not be empty");
    fields.iter().try_for_each(check)
}

fn not_null(key: &str, value: &Value) -> Checked {
    require(!value.is_null(), key, "not be null")
}

fn each(key: &str, list: &[impl Rules]) -> Checked {
    list.iter().enumerate().try_for_each(|(index, entry)| {
        let checked = entry.check();
        checked.map_err(|error| error.at_index(index).inside(key))
    })
}

fn filled_content(content: &Content) -> Checked {
    match content {
        Content::Text(text) => filled(&[("content", text)]),
        Content::Parts(parts) => {
            require(!parts.is_empty(), "content", "not be empty").and(each("content", parts))
        }
    }
}

/// Finds the nested messages that lenient decoding would drop.
pub fn check_roles(object: &Object) -> Checked {
    let messages = object.get("messages").and_then(Value::as_array);
    for (index, message) in messages.into_iter().flatten().enumerate() {
        if let Some(Err(error)) = message["role"].as_str().map(str::parse::<Role>) {
            return Err(error.inside("role").at_index(index).inside("messages"));
        }
    }
    Ok(())
}

impl Rules for Event {
    fn check(&self) -> Checked {
        use EventKind::*;
        let subagent = self.subagent_run_id.clone().unwrap_or_default();
        let subagent = ("subagentRunId", &subagent);
        match &self.kind {
            RunStarted {
                thread_id,
                run_id,
                input,
                ..
            } => {
                filled(&[("threadId", thread_id), ("runId", run_id)])?;
                let checked = input.as_deref().map_or(Ok(()), Rules::check);
                checked.map_err(|error| error.inside("input"))
            }
            RunFinished {
                thread_id,
                run_id,
                outcome,
                ..
            } => {
                filled(&[("threadId", thread_id), ("runId", run_id)])?;
                let Some(Outcome::Interrupt { interrupts }) = outcome else {
                    return Ok(());
                };
                require(!interrupts.is_empty(), "interrupts", "not be empty")
                    .and(each("interrupts", interrupts))
                    .map_err(|error| error.inside("outcome"))
            }
            RunError { message, .. } => filled(&[("message", message)]),
            StepStarted { step_name } | StepFinished { step_name } => {
                filled(&[("stepName", step_name)])
            }
            TextMessageStart {
                message_id, role, ..
            } => filled(&[("messageId", message_id)]).and(require(
                *role == Some(Role::Assistant),
                "role",
                "be assistant",
            )),
            ReasoningMessageStart { message_id, role } => filled(&[("messageId", message_id)])
                .and(require(*role == Role::Reasoning, "role", "be reasoning")),
            TextMessageContent { message_id, delta }
            | ReasoningMessageContent { message_id, delta } => {
                filled(&[("messageId", message_id), ("delta", delta)])
            }
            TextMessageEnd { message_id }
            | ReasoningStart { message_id }
            | ReasoningEnd { message_id }
            | ReasoningMessageEnd { message_id } => filled(&[("messageId", message_id)]),
            ToolCallStart {
                tool_call_id,
                tool_call_name,
                ..
            } => filled(&[
                ("toolCallId", tool_call_id),
                ("toolCallName", tool_call_name),
            ]),
            ToolCallArgs { tool_call_id, .. } | ToolCallEnd { tool_call_id } => {
                filled(&[("toolCallId", tool_call_id)])
            }
            ToolCallResult {
                message_id,
                tool_call_id,
                content,
                ..
            } => filled(&[("messageId", message_id), ("toolCallId", tool_call_id)])
                .and(filled_content(content)),
            StateSnapshot { snapshot } => not_null("snapshot", snapshot),
            MessagesSnapshot { messages } => each("messages", messages),
            ActivitySnapshot {
                message_id,
                activity_type,
                ..
            }
            | ActivityDelta {
                message_id,
                activity_type,
                ..
            } => filled(&[("messageId", message_id), ("activityType", activity_type)]),
            ReasoningEncryptedValue {
                entity_id,
                encrypted_value,
                ..
            } => filled(&[("entityId", entity_id), ("encryptedValue", encrypted_value)]),
            SubagentStarted { name, .. } => filled(&[subagent, ("name", name)]),
            SubagentFinished { .. } => filled(&[subagent]),
            SubagentError { message, .. } => filled(&[subagent, ("message", message)]),
            Raw { event, .. } => not_null("event", event),
            Custom { name, value } => filled(&[("name", name)]).and(not_null("value", value)),
            StateDelta { .. }
            | TextMessageChunk { .. }
            | ToolCallChunk { .. }
            | ReasoningMessageChunk { .. } => Ok(()),
            Unknown { name, .. } => {
                Err(Error::unknown(ErrorKind::InvalidEventType, name).inside("type"))
            }
        }
    }
}

impl Rules for Message {
    fn check(&self) -> Checked {
        filled(&[("id", &self.id)])?;
        match &self.body {
            Body::Developer { content } | Body::System { content } => {
                filled(&[("content", content)])
            }
            Body::Assistant { .. } => each("toolCalls", self.tool_calls()),
            Body::User { content } => filled_content(content),
            Body::Tool {
                content,
                tool_call_id,
                ..
            } => filled_content(content).and(filled(&[("toolCallId", tool_call_id)])),
            Body::Reasoning { .. } => Ok(()),
            Body::Activity {
                activity_type,
                content,
            } => filled(&[("activityType", activity_type)]).and(require(
                content.is_object(),
                "content",
                "be an object",
            )),
        }
    }
}

impl Rules for Part {
    fn check(&self) -> Checked {
        match (&self.kind, self.source()) {
            (PartKind::Text { text }, _) => filled(&[("text", text)]),
            (
                _,
                Some(
                    Source::Data { value, .. }
                    | Source::Url { value, .. }
                    | Source::File { value, .. },
                ),
            ) => filled(&[("source/value", value)]),
            (_, None) => Ok(()),
        }
    }
}

impl Rules for ToolCall {
    fn check(&self) -> Checked {
        filled(&[("id", &self.id), ("function/name", &self.function.name)])?;
        let parsed = serde_json::from_str::<IgnoredAny>(&self.function.arguments);
        require(parsed.is_ok(), "function/arguments", "be JSON")
    }
}

impl Rules for Tool {
    fn check(&self) -> Checked {
        filled(&[("name", &self.name), ("description", &self.description)])?;
        not_null("parameters", self.parameters.as_ref().unwrap_or_default())
    }
}

impl Rules for Context {
    fn check(&self) -> Checked {
        filled(&[("description", &self.description), ("value", &self.value)])
    }
}

impl Rules for Interrupt {
    fn check(&self) -> Checked {
        filled(&[("id", &self.id), ("reason", &self.reason)])
    }
}

impl Rules for Resume {
    fn check(&self) -> Checked {
        filled(&[("interruptId", &self.interrupt_id)])?;
        let fits = self.status == ResumeStatus::Resolved || self.payload.is_none();
        require(fits, "payload", "be absent when cancelled")
    }
}

impl Rules for RunAgentInput {
    fn check(&self) -> Checked {
        filled(&[("threadId", &self.thread_id), ("runId", &self.run_id)])?;
        each("messages", &self.messages)?;
        each("tools", &self.tools)?;
        each("context", &self.context)?;
        each("resume", self.resume.as_deref().unwrap_or_default())
    }
}

//! Constructors for the common events. [`Event::new`] makes any other.

use serde_json::Value;

use super::{Event, EventKind, Outcome};
use crate::{Content, Message, Object, PROTOCOL_VERSION, PatchOperation, Role};

impl Event {
    /// `RUN_STARTED`.
    pub fn run_started(thread_id: impl Into<String>, run_id: impl Into<String>) -> Self {
        Self::new(EventKind::RunStarted {
            thread_id: thread_id.into(),
            run_id: run_id.into(),
            protocol_version: Some(PROTOCOL_VERSION.into()),
            parent_run_id: None,
            input: None,
        })
    }

    /// `RUN_FINISHED`.
    pub fn run_finished(
        thread_id: impl Into<String>,
        run_id: impl Into<String>,
        outcome: Option<Outcome>,
    ) -> Self {
        Self::new(EventKind::RunFinished {
            thread_id: thread_id.into(),
            run_id: run_id.into(),
            outcome,
            result: None,
            usage: None,
        })
    }

    /// `RUN_ERROR`.
    pub fn run_error(message: impl Into<String>, code: Option<String>) -> Self {
        Self::new(EventKind::RunError {
            message: message.into(),
            code,
            usage: None,
        })
    }

    /// `STEP_STARTED`.
    pub fn step_started(step_name: impl Into<String>) -> Self {
        Self::new(EventKind::StepStarted {
            step_name: step_name.into(),
        })
    }

    /// `STEP_FINISHED`.
    pub fn step_finished(step_name: impl Into<String>) -> Self {
        Self::new(EventKind::StepFinished {
            step_name: step_name.into(),
        })
    }

    /// `TEXT_MESSAGE_START`, for the assistant.
    pub fn text_message_start(message_id: impl Into<String>) -> Self {
        Self::new(EventKind::TextMessageStart {
            message_id: message_id.into(),
            role: Some(Role::Assistant),
            name: None,
        })
    }

    /// `TEXT_MESSAGE_CONTENT`.
    pub fn text_message_content(message_id: impl Into<String>, delta: impl Into<String>) -> Self {
        Self::new(EventKind::TextMessageContent {
            message_id: message_id.into(),
            delta: delta.into(),
        })
    }

    /// `TEXT_MESSAGE_END`.
    pub fn text_message_end(message_id: impl Into<String>) -> Self {
        Self::new(EventKind::TextMessageEnd {
            message_id: message_id.into(),
        })
    }

    /// `TOOL_CALL_START`.
    pub fn tool_call_start(
        tool_call_id: impl Into<String>,
        tool_call_name: impl Into<String>,
        parent_message_id: Option<String>,
    ) -> Self {
        Self::new(EventKind::ToolCallStart {
            tool_call_id: tool_call_id.into(),
            tool_call_name: tool_call_name.into(),
            parent_message_id,
        })
    }

    /// `TOOL_CALL_ARGS`.
    pub fn tool_call_args(tool_call_id: impl Into<String>, delta: impl Into<String>) -> Self {
        Self::new(EventKind::ToolCallArgs {
            tool_call_id: tool_call_id.into(),
            delta: delta.into(),
        })
    }

    /// `TOOL_CALL_END`.
    pub fn tool_call_end(tool_call_id: impl Into<String>) -> Self {
        Self::new(EventKind::ToolCallEnd {
            tool_call_id: tool_call_id.into(),
        })
    }

    /// `TOOL_CALL_RESULT`.
    pub fn tool_call_result(
        message_id: impl Into<String>,
        tool_call_id: impl Into<String>,
        content: impl Into<Content>,
    ) -> Self {
        Self::new(EventKind::ToolCallResult {
            message_id: message_id.into(),
            tool_call_id: tool_call_id.into(),
            content: content.into(),
            role: Some(Role::Tool),
        })
    }

    /// `STATE_SNAPSHOT`.
    pub fn state_snapshot(snapshot: Value) -> Self {
        Self::new(EventKind::StateSnapshot { snapshot })
    }

    /// `STATE_DELTA`.
    pub fn state_delta(delta: Vec<PatchOperation>) -> Self {
        Self::new(EventKind::StateDelta { delta })
    }

    /// `MESSAGES_SNAPSHOT`.
    pub fn messages_snapshot(messages: Vec<Message>) -> Self {
        Self::new(EventKind::MessagesSnapshot { messages })
    }

    /// `ACTIVITY_SNAPSHOT`.
    pub fn activity_snapshot(
        message_id: impl Into<String>,
        activity_type: impl Into<String>,
        content: Object,
    ) -> Self {
        Self::new(EventKind::ActivitySnapshot {
            message_id: message_id.into(),
            activity_type: activity_type.into(),
            content,
            replace: None,
        })
    }

    /// `ACTIVITY_DELTA`.
    pub fn activity_delta(
        message_id: impl Into<String>,
        activity_type: impl Into<String>,
        patch: Vec<PatchOperation>,
    ) -> Self {
        Self::new(EventKind::ActivityDelta {
            message_id: message_id.into(),
            activity_type: activity_type.into(),
            patch,
        })
    }

    /// `REASONING_START`.
    pub fn reasoning_start(message_id: impl Into<String>) -> Self {
        Self::new(EventKind::ReasoningStart {
            message_id: message_id.into(),
        })
    }

    /// `REASONING_END`.
    pub fn reasoning_end(message_id: impl Into<String>) -> Self {
        Self::new(EventKind::ReasoningEnd {
            message_id: message_id.into(),
        })
    }

    /// `REASONING_MESSAGE_START`.
    pub fn reasoning_message_start(message_id: impl Into<String>) -> Self {
        Self::new(EventKind::ReasoningMessageStart {
            message_id: message_id.into(),
            role: Role::Reasoning,
        })
    }

    /// `REASONING_MESSAGE_CONTENT`.
    pub fn reasoning_message_content(
        message_id: impl Into<String>,
        delta: impl Into<String>,
    ) -> Self {
        Self::new(EventKind::ReasoningMessageContent {
            message_id: message_id.into(),
            delta: delta.into(),
        })
    }

    /// `REASONING_MESSAGE_END`.
    pub fn reasoning_message_end(message_id: impl Into<String>) -> Self {
        Self::new(EventKind::ReasoningMessageEnd {
            message_id: message_id.into(),
        })
    }

    /// `RAW`.
    pub fn raw(event: Value, source: Option<String>) -> Self {
        Self::new(EventKind::Raw { event, source })
    }

    /// `CUSTOM`.
    pub fn custom(name: impl Into<String>, value: Value) -> Self {
        Self::new(EventKind::Custom {
            name: name.into(),
            value,
        })
    }
}

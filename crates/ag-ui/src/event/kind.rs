use serde::Serialize;
use serde_json::Value;

use super::{EncryptedEntity, Outcome, SubagentOutcome, Usage};
use crate::{Content, Message, Object, PatchOperation, Role, RunAgentInput};

/// The 31 events of the protocol, each with its own fields.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    tag = "type",
    rename_all = "SCREAMING_SNAKE_CASE",
    rename_all_fields = "camelCase"
)]
#[expect(missing_docs, reason = "the fields are the protocol's, name for name")]
pub enum EventKind {
    /// A run begins. New messages in `input` join the thread.
    RunStarted {
        thread_id: String,
        run_id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        protocol_version: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        parent_run_id: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        input: Option<Box<RunAgentInput>>,
    },
    /// A run ends. No outcome means success.
    RunFinished {
        thread_id: String,
        run_id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        result: Option<Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        outcome: Option<Outcome>,
        #[serde(skip_serializing_if = "Option::is_none")]
        usage: Option<Vec<Usage>>,
    },
    /// A run fails, possibly with messages still open.
    RunError {
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        code: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        usage: Option<Vec<Usage>>,
    },
    /// A named phase of the run begins.
    StepStarted { step_name: String },
    /// That phase ends.
    StepFinished { step_name: String },
    /// Opens a message, by default the assistant's.
    TextMessageStart {
        message_id: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        role: Option<Role>,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<String>,
    },
    /// More text for an open message.
    TextMessageContent { message_id: String, delta: String },
    /// Closes a message.
    TextMessageEnd { message_id: String },
    /// Shorthand for a text message's start, content and end.
    TextMessageChunk {
        #[serde(skip_serializing_if = "Option::is_none")]
        message_id: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        role: Option<Role>,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        delta: Option<String>,
    },
    /// Opens a call.
    ToolCallStart {
        tool_call_id: String,
        tool_call_name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        parent_message_id: Option<String>,
    },
    /// A piece of the JSON text of an open call's arguments.
    ToolCallArgs { tool_call_id: String, delta: String },
    /// The arguments are complete. The tool has not necessarily run.
    ToolCallEnd { tool_call_id: String },
    /// Shorthand for a call's start, arguments and end.
    ToolCallChunk {
        #[serde(skip_serializing_if = "Option::is_none")]
        tool_call_id: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tool_call_name: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        parent_message_id: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        delta: Option<String>,
    },
    /// What a backend tool returned.
    ToolCallResult {
        message_id: String,
        tool_call_id: String,
        content: Content,
        #[serde(skip_serializing_if = "Option::is_none")]
        role: Option<Role>,
    },
    /// Replaces the shared state.
    StateSnapshot { snapshot: Value },
    /// Patches the shared state.
    StateDelta { delta: Vec<PatchOperation> },
    /// The server's copy of the thread, merged by id.
    MessagesSnapshot { messages: Vec<Message> },
    /// Structured progress for a UI. It overwrites unless `replace` is false.
    ActivitySnapshot {
        message_id: String,
        activity_type: String,
        content: Object,
        #[serde(skip_serializing_if = "Option::is_none")]
        replace: Option<bool>,
    },
    /// Patches an activity's content.
    ActivityDelta {
        message_id: String,
        activity_type: String,
        patch: Vec<PatchOperation>,
    },
    /// Opens a span of reasoning. It creates no message.
    ReasoningStart { message_id: String },
    /// Closes that span.
    ReasoningEnd { message_id: String },
    /// Opens a message of visible thinking. `role` is always `reasoning`.
    ReasoningMessageStart { message_id: String, role: Role },
    /// More text for an open reasoning message.
    ReasoningMessageContent { message_id: String, delta: String },
    /// Closes a reasoning message.
    ReasoningMessageEnd { message_id: String },
    /// Shorthand for a reasoning message's start, content and end.
    ReasoningMessageChunk {
        #[serde(skip_serializing_if = "Option::is_none")]
        message_id: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        delta: Option<String>,
    },
    /// Opaque reasoning to keep on a message or call, never show, and send back.
    ReasoningEncryptedValue {
        subtype: EncryptedEntity,
        entity_id: String,
        encrypted_value: String,
    },
    /// The subagent that the event's `subagent_run_id` names begins.
    SubagentStarted {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        description: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        parent_subagent_run_id: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        parent_tool_call_id: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        parent_message_id: Option<String>,
    },
    /// That subagent ends.
    SubagentFinished {
        #[serde(skip_serializing_if = "Option::is_none")]
        result: Option<Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        outcome: Option<SubagentOutcome>,
    },
    /// That subagent fails.
    SubagentError {
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        code: Option<String>,
    },
    /// An event of another system, passed through.
    Raw {
        event: Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        source: Option<String>,
    },
    /// An event of the application's own.
    Custom { name: String, value: Value },
    /// An event that this crate does not know, kept whole. It never fails a run.
    #[serde(untagged)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown {
        #[serde(rename = "type")]
        name: String,
        #[serde(flatten)]
        fields: Object,
    },
}

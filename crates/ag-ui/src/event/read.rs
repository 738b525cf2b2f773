use json_patch::jsonptr::PointerBuf;
use json_patch::{
    AddOperation, CopyOperation, MoveOperation, RemoveOperation, ReplaceOperation, TestOperation,
};
use serde_json::Value;

use super::{Event, EventKind, EventType};
use crate::json::{Fields, FromJson, Record};
use crate::{Error, ErrorKind, PatchOperation, Role};

impl Record for Event {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        let name = fields.tag("type", ErrorKind::InvalidEventType)?;
        let timestamp = fields.integer("timestamp");
        let Some(event_type) = EventType::parse(&name) else {
            let fields = fields.rest(&["type", "timestamp"]);
            return Ok(Self {
                timestamp,
                ..EventKind::Unknown { name, fields }.into()
            });
        };
        Ok(Self {
            kind: read_kind(event_type, fields),
            timestamp,
            raw_event: fields.optional("rawEvent"),
            metadata: fields.optional("metadata"),
            subagent_run_id: match name.starts_with("SUBAGENT_") {
                true => Some(fields.required("subagentRunId")),
                false => fields.optional("subagentRunId"),
            },
        })
    }
}

fn read_kind(event_type: EventType, fields: &mut Fields) -> EventKind {
    match event_type {
        EventType::RunStarted => EventKind::RunStarted {
            thread_id: fields.or_empty("threadId"),
            run_id: fields.or_empty("runId"),
            protocol_version: fields.optional("protocolVersion"),
            parent_run_id: fields.optional("parentRunId"),
            input: fields.optional("input").map(Box::new),
        },
        EventType::RunFinished => EventKind::RunFinished {
            thread_id: fields.or_empty("threadId"),
            run_id: fields.or_empty("runId"),
            result: fields.optional("result"),
            outcome: fields.if_known("outcome"),
            usage: fields.optional("usage"),
        },
        EventType::RunError => EventKind::RunError {
            message: fields.or_empty("message"),
            code: fields.optional("code"),
            usage: fields.optional("usage"),
        },
        EventType::StepStarted => EventKind::StepStarted {
            step_name: fields.required("stepName"),
        },
        EventType::StepFinished => EventKind::StepFinished {
            step_name: fields.required("stepName"),
        },
        EventType::TextMessageStart => EventKind::TextMessageStart {
            message_id: fields.required("messageId"),
            role: text_role(fields),
            name: fields.optional("name"),
        },
        EventType::TextMessageContent => EventKind::TextMessageContent {
            message_id: fields.required("messageId"),
            delta: fields.required("delta"),
        },
        EventType::TextMessageEnd => EventKind::TextMessageEnd {
            message_id: fields.required("messageId"),
        },
        EventType::TextMessageChunk => EventKind::TextMessageChunk {
            message_id: fields.optional("messageId"),
            role: text_role(fields),
            name: fields.optional("name"),
            delta: fields.optional("delta"),
        },
        EventType::ToolCallStart => EventKind::ToolCallStart {
            tool_call_id: fields.required("toolCallId"),
            tool_call_name: fields.required("toolCallName"),
            parent_message_id: fields.optional("parentMessageId"),
        },
        EventType::ToolCallArgs => EventKind::ToolCallArgs {
            tool_call_id: fields.required("toolCallId"),
            delta: fields.required("delta"),
        },
        EventType::ToolCallEnd => EventKind::ToolCallEnd {
            tool_call_id: fields.required("toolCallId"),
        },
        EventType::ToolCallChunk => EventKind::ToolCallChunk {
            tool_call_id: fields.optional("toolCallId"),
            tool_call_name: fields.optional("toolCallName"),
            parent_message_id: fields.optional("parentMessageId"),
            delta: fields.optional("delta"),
        },
        EventType::ToolCallResult => EventKind::ToolCallResult {
            message_id: fields.required("messageId"),
            tool_call_id: fields.required("toolCallId"),
            content: fields.or_empty("content"),
            role: fields.optional("role"),
        },
        EventType::StateSnapshot => EventKind::StateSnapshot {
            snapshot: fields.value("snapshot"),
        },
        EventType::StateDelta => EventKind::StateDelta {
            delta: fields.required("delta"),
        },
        EventType::MessagesSnapshot => EventKind::MessagesSnapshot {
            messages: fields.required("messages"),
        },
        EventType::ActivitySnapshot => EventKind::ActivitySnapshot {
            message_id: fields.required("messageId"),
            activity_type: fields.required("activityType"),
            content: fields.required("content"),
            replace: fields.optional("replace"),
        },
        EventType::ActivityDelta => EventKind::ActivityDelta {
            message_id: fields.required("messageId"),
            activity_type: fields.required("activityType"),
            patch: fields.required("patch"),
        },
        EventType::ReasoningStart => EventKind::ReasoningStart {
            message_id: fields.required("messageId"),
        },
        EventType::ReasoningEnd => EventKind::ReasoningEnd {
            message_id: fields.required("messageId"),
        },
        EventType::ReasoningMessageStart => EventKind::ReasoningMessageStart {
            message_id: fields.required("messageId"),
            role: Role::Reasoning,
        },
        EventType::ReasoningMessageContent => EventKind::ReasoningMessageContent {
            message_id: fields.required("messageId"),
            delta: fields.required("delta"),
        },
        EventType::ReasoningMessageEnd => EventKind::ReasoningMessageEnd {
            message_id: fields.required("messageId"),
        },
        EventType::ReasoningMessageChunk => EventKind::ReasoningMessageChunk {
            message_id: fields.optional("messageId"),
            delta: fields.optional("delta"),
        },
        EventType::ReasoningEncryptedValue => EventKind::ReasoningEncryptedValue {
            subtype: fields.required("subtype"),
            entity_id: fields.required("entityId"),
            encrypted_value: fields.required("encryptedValue"),
        },
        EventType::SubagentStarted => EventKind::SubagentStarted {
            name: fields.required("name"),
            description: fields.optional("description"),
            parent_subagent_run_id: fields.optional("parentSubagentRunId"),
            parent_tool_call_id: fields.optional("parentToolCallId"),
            parent_message_id: fields.optional("parentMessageId"),
        },
        EventType::SubagentFinished => EventKind::SubagentFinished {
            result: fields.optional("result"),
            outcome: fields.if_known("outcome"),
        },
        EventType::SubagentError => EventKind::SubagentError {
            message: fields.or_empty("message"),
            code: fields.optional("code"),
        },
        EventType::Raw => EventKind::Raw {
            event: fields.value("event"),
            source: fields.optional("source"),
        },
        EventType::Custom => EventKind::Custom {
            name: fields.required("name"),
            value: fields.or_empty("value"),
        },
    }
}

fn text_role(fields: &mut Fields) -> Option<Role> {
    let role = fields.optional("role")?;
    if matches!(role, Role::Tool | Role::Reasoning | Role::Activity) {
        fields.fail(Error::expected("the role of a text message"), "role");
    }
    Some(role)
}

impl Record for PatchOperation {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        let op = fields.tag("op", ErrorKind::InvalidStructure)?;
        let path = fields.required("path");
        Ok(match op.as_str() {
            "add" => Self::Add(AddOperation {
                path,
                value: fields.value("value"),
            }),
            "remove" => Self::Remove(RemoveOperation { path }),
            "replace" => Self::Replace(ReplaceOperation {
                path,
                value: fields.value("value"),
            }),
            "move" => Self::Move(MoveOperation {
                path,
                from: fields.required("from"),
            }),
            "copy" => Self::Copy(CopyOperation {
                path,
                from: fields.required("from"),
            }),
            "test" => Self::Test(TestOperation {
                path,
                value: fields.value("value"),
            }),
            _ => return Err(Error::unknown(ErrorKind::InvalidStructure, &op)),
        })
    }
}

impl FromJson for PointerBuf {
    fn from_json(value: Value) -> Result<Self, Error> {
        Self::parse(String::from_json(value)?).map_err(|_| Error::expected("a JSON Pointer"))
    }
}

//! What a client posts to start a run.

use serde::Serialize;
use serde_json::Value;

use crate::json::{Fields, Record};
use crate::{Error, Message, Object, PROTOCOL_VERSION, State};

/// The body of a request.
///
/// `state`, `tools`, `context` and `forwardedProps` are always written, since older servers insist.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct RunAgentInput {
    /// The conversation. The client chooses it.
    pub thread_id: String,
    /// New for each request.
    pub run_id: String,
    /// The version that the client speaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol_version: Option<String>,
    /// The run that this one stems from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_run_id: Option<String>,
    /// The state as the previous run left it.
    #[serde(default)]
    pub state: State,
    /// The whole history, without activity messages.
    pub messages: Vec<Message>,
    /// The tools that the client runs.
    #[serde(default)]
    pub tools: Vec<Tool>,
    /// Facts for the agent.
    #[serde(default)]
    pub context: Vec<Context>,
    /// Passed to the backend untouched.
    #[serde(default)]
    pub forwarded_props: Value,
    /// An answer to every open interrupt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<Vec<Resume>>,
}

/// A tool that the client offers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Tool {
    /// What a call names.
    pub name: String,
    /// What the model reads.
    pub description: String,
    /// A JSON Schema of the arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameters: Option<Value>,
    /// Anything else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Object>,
}

/// One fact for the agent.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Context {
    /// What the value is.
    pub description: String,
    /// Text, often JSON.
    pub value: String,
}

/// The answer to an [`Interrupt`](crate::Interrupt).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Resume {
    /// The interrupt's id.
    pub interrupt_id: String,
    /// Whether it was answered.
    pub status: ResumeStatus,
    /// The answer, in the shape of the interrupt's schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payload: Option<Value>,
    /// Anything else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Object>,
}

named_enum! {
    /// What became of an interrupt.
    #[derive(Default)]
    pub enum ResumeStatus, or InvalidStructure {
        /// It was answered. A refusal is an answer too.
        Resolved = "resolved",
        /// It was abandoned.
        #[default]
        Cancelled = "cancelled",
    }
}

impl RunAgentInput {
    /// An input with `{}` as its state and forwarded properties, and no tools or context.
    pub fn new(
        thread_id: impl Into<String>,
        run_id: impl Into<String>,
        messages: Vec<Message>,
    ) -> Self {
        Self {
            thread_id: thread_id.into(),
            run_id: run_id.into(),
            protocol_version: Some(PROTOCOL_VERSION.into()),
            parent_run_id: None,
            state: Object::new().into(),
            messages,
            tools: Vec::new(),
            context: Vec::new(),
            forwarded_props: Object::new().into(),
            resume: None,
        }
    }
}

impl Tool {
    /// A tool whose `parameters` are a JSON Schema.
    pub fn new(name: impl Into<String>, description: impl Into<String>, parameters: Value) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            parameters: Some(parameters),
            metadata: None,
        }
    }
}

impl Context {
    /// One fact.
    pub fn new(description: impl Into<String>, value: impl Into<String>) -> Self {
        Self {
            description: description.into(),
            value: value.into(),
        }
    }
}

impl Resume {
    /// Answers an interrupt with `payload`, or with `None` abandons it.
    pub fn new(interrupt_id: impl Into<String>, payload: Option<Value>) -> Self {
        let status = match payload {
            Some(_) => ResumeStatus::Resolved,
            None => ResumeStatus::Cancelled,
        };
        Self {
            interrupt_id: interrupt_id.into(),
            status,
            payload,
            metadata: None,
        }
    }
}

impl Record for RunAgentInput {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        let empty = || Object::new().into();
        Ok(Self {
            thread_id: fields.required("threadId"),
            run_id: fields.required("runId"),
            protocol_version: fields.optional("protocolVersion"),
            parent_run_id: fields.optional("parentRunId"),
            state: fields.optional("state").unwrap_or_else(empty),
            messages: fields.required("messages"),
            tools: fields.or_empty("tools"),
            context: fields.or_empty("context"),
            forwarded_props: fields.optional("forwardedProps").unwrap_or_else(empty),
            resume: fields.optional("resume"),
        })
    }
}

impl Record for Tool {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        Ok(Self {
            name: fields.required("name"),
            description: fields.or_empty("description"),
            parameters: fields.optional("parameters"),
            metadata: fields.optional("metadata"),
        })
    }
}

impl Record for Context {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        Ok(Self {
            description: fields.required("description"),
            value: fields.required("value"),
        })
    }
}

impl Record for Resume {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        Ok(Self {
            interrupt_id: fields.required("interruptId"),
            status: fields.required("status"),
            payload: fields.optional("payload"),
            metadata: fields.optional("metadata"),
        })
    }
}

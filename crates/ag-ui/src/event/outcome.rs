use serde::Serialize;
use serde_json::Value;

use crate::json::{Fields, Record};
use crate::{Error, ErrorKind, Object};

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    tag = "type",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
pub enum Outcome {
    /// The agent has said all it can.
    Success {
        /// The calls that the client is to run.
        #[serde(skip_serializing_if = "Option::is_none")]
        pending_tool_call_ids: Option<Vec<String>>,
    },
    /// The agent waits for a person. The next run must answer every interrupt.
    Interrupt {
        /// At least one.
        interrupts: Vec<Interrupt>,
    },
    /// The run was stopped.
    Cancelled,
}

/// A question that pauses a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Interrupt {
    /// What a [`Resume`](crate::Resume) names.
    pub id: String,
    /// `tool_call`, `input_required`, `confirmation`, or one of the framework's own.
    pub reason: String,
    /// The question, for a person to read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The call to approve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_call_id: Option<String>,
    /// A JSON Schema of the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response_schema: Option<Value>,
    /// In ISO 8601. Afterwards the interrupt can only be cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<String>,
    /// Anything else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Object>,
    /// The subagent that asks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subagent_run_id: Option<String>,
}

/// How a subagent ended.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    tag = "type",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
pub enum SubagentOutcome {
    /// It is done.
    Success,
    /// It waits for interrupts to be answered.
    Suspended {
        /// Those interrupts.
        #[serde(skip_serializing_if = "Option::is_none")]
        interrupt_ids: Option<Vec<String>>,
    },
}

/// The tokens that one model used in a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "the fields are the protocol's, name for name")]
pub struct Usage {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_tokens: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_tokens: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_tokens: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reasoning_tokens: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cached_input_tokens: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_write_input_tokens: Option<i64>,
}

impl Record for Outcome {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        Ok(match &*fields.tag("type", ErrorKind::InvalidStructure)? {
            "success" => Self::Success {
                pending_tool_call_ids: fields.optional("pendingToolCallIds"),
            },
            "interrupt" => Self::Interrupt {
                interrupts: fields.required("interrupts"),
            },
            "cancelled" => Self::Cancelled,
            other => return Err(Error::unknown(ErrorKind::InvalidStructure, other)),
        })
    }
}

impl Record for Interrupt {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        Ok(Self {
            id: fields.required("id"),
            reason: fields.or_empty("reason"),
            message: fields.optional("message"),
            tool_call_id: fields.optional("toolCallId"),
            response_schema: fields.optional("responseSchema"),
            expires_at: fields.optional("expiresAt"),
            metadata: fields.optional("metadata"),
            subagent_run_id: fields.optional("subagentRunId"),
        })
    }
}

impl Record for SubagentOutcome {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        Ok(match &*fields.tag("type", ErrorKind::InvalidStructure)? {
            "success" => Self::Success,
            "suspended" => Self::Suspended {
                interrupt_ids: fields.optional("interruptIds"),
            },
            other => return Err(Error::unknown(ErrorKind::InvalidStructure, other)),
        })
    }
}

impl Record for Usage {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        Ok(Self {
            provider: fields.optional("provider"),
            model: fields.optional("model"),
            input_tokens: fields.integer("inputTokens"),
            output_tokens: fields.integer("outputTokens"),
            total_tokens: fields.integer("totalTokens"),
            reasoning_tokens: fields.integer("reasoningTokens"),
            cached_input_tokens: fields.integer("cachedInputTokens"),
            cache_write_input_tokens: fields.integer("cacheWriteInputTokens"),
        })
    }
}

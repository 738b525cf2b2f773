//! The `memory` column. These types are a stored format: see docs/stored-formats.md.

use sago_ag_ui as ag_ui;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The part of a stored answer that clients do not see.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentState {
    /// The agent's messages, tool calls and tool results, which later runs get as history.
    pub messages: Vec<ag_ui::Message>,
    /// An AG-UI agent's state after this answer. `null` if a failed patch left it unknown.
    pub state: Value,
    #[serde(rename = "asks")]
    pub requests: Vec<PendingRequest>,
    /// The number of agent runs for this answer.
    #[serde(rename = "rounds")]
    pub round_count: u32,
    /// Whether the answer waits for the results of client functions.
    #[serde(rename = "pauses")]
    pub awaits_functions: bool,
}

/// Maps a tool call that was sent to the client to what the agent is waiting for.
#[derive(Clone, Serialize, Deserialize)]
pub struct PendingRequest {
    pub id: String,
    pub round: u32,
    pub target: RequestTarget,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RequestTarget {
    Function(String),
    Ticket(String),
    Interrupt(Box<Pause>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    pub interrupt: ag_ui::Interrupt,
    /// It is answered through `forwardedProps`, as LangGraph did before AG-UI had interrupts.
    pub is_legacy: bool,
}

impl RequestTarget {
    /// The agent's own id for the call.
    pub fn call_id(&self) -> Option<&str> {
        match self {
            Self::Function(id) | Self::Ticket(id) => Some(id),
            Self::Interrupt(pause) => pause.interrupt.tool_call_id.as_deref(),
        }
    }
}

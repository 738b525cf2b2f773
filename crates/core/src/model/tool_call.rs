use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Something an agent did, or asks of the visitor or the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolCall {
    pub id: String,
    /// One of the constants of this type, or another that a server knows.
    #[serde(rename = "type")]
    pub kind: String,
    /// Free text, such as `running`, `waiting_input`, `done`, `completed` or `rejected`.
    pub status: String,
    pub tool_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_display_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form_schema: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display_mode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ask_to_talk_to_human: Option<bool>,
    /// Only an explicit `false` forbids a ticket.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_to_create_ticket: Option<bool>,
    /// Values to prefill the ticket form with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticket: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ticket_form_id: Option<String>,
    /// A third party's markup. It may run only in a sandbox.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub embed_html: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub embed_description: Option<String>,
}

impl ToolCall {
    pub const FORM: &str = "form";
    pub const CONFIRMATION: &str = "confirmation_input";
    pub const STATUS: &str = "status_message";
    pub const PROGRESS: &str = "progress_indicator";
    pub const CLIENT_FUNCTION: &str = "client_function";
    pub const REASONING: &str = "reasoning";

    /// The `tool_name` of the ticket form.
    pub const TICKETING: &str = "ago_ticketing";
    /// The `status` of a call that nobody has answered.
    pub const WAITING_INPUT: &str = "waiting_input";
    /// The `status` of a confirmation or form whose reply came after its deadline, and was discarded.
    pub const EXPIRED: &str = "expired";

    /// Fills in what a server left out.
    pub(crate) fn with_defaults(mut self) -> Self {
        for (field, default) in [
            (&mut self.kind, Self::STATUS),
            (&mut self.status, "unknown"),
        ] {
            if field.is_empty() {
                *field = default.into();
            }
        }
        self
    }

    pub fn is_client_function(&self) -> bool {
        self.kind == Self::CLIENT_FUNCTION
    }

    pub fn is_ticket_form(&self) -> bool {
        self.kind == Self::FORM && self.tool_name == Self::TICKETING
    }

    /// Whether a paused turn waits for it. A ticket form never pauses a turn.
    pub fn holds_turn(&self) -> bool {
        self.status == Self::WAITING_INPUT && self.tool_name != Self::TICKETING
    }

    /// Whether a third party's form stands in for the ticket form.
    pub fn is_embed(&self) -> bool {
        self.mode.as_deref() == Some("embed")
    }

    pub fn has_succeeded(&self) -> bool {
        matches!(self.status.as_str(), "done" | "completed" | "success")
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.status.as_str(), "error" | "failed")
    }

    /// Whether it was refused, stopped or answered too late.
    pub fn was_dropped(&self) -> bool {
        matches!(
            self.status.as_str(),
            "rejected" | "canceled" | "cancelled" | Self::EXPIRED
        )
    }

    /// Whether its status is final.
    pub fn is_over(&self) -> bool {
        self.was_dropped() || self.has_succeeded() || self.has_failed()
    }

    /// The client function's name as registered. Stored names may carry a prefix.
    pub fn bare_function_name(&self) -> &str {
        let name = self.function_name.as_deref().unwrap_or(&self.tool_name);
        name.strip_prefix("client__").unwrap_or(name)
    }
}

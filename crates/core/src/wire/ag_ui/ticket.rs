//! Tickets. The agent opens the form with a tool of ours, and the page files what is filled in.

use sago_ag_ui::Tool;
use serde_json::Value;

use super::record::shown;
use super::{Settings, not_supported};
use crate::error::Error;
use crate::json::{self, object};
use crate::model::{NewTicket, ToolCall};
use crate::wire::{Action, Errand};

/// What the agent is told at once, since a ticket form never pauses an answer.
pub(super) const FORM_SHOWN: &str =
    "The ticket form is shown. The visitor fills it in and sends it.";

pub(super) fn tool() -> Tool {
    let text = || object([("type", "string".into())]);
    let fields = object([("subject", text()), ("body", text())]);
    Tool::new(
        ToolCall::TICKETING,
        "Shows a prefilled support ticket form. Use it when the visitor asks for a person, or you cannot help.",
        object([("type", "object".into()), ("properties", fields)]),
    )
}

pub(super) fn form(call_id: &str, prefill: Value) -> ToolCall {
    ToolCall {
        ticket: Some(prefill),
        ..shown(
            ToolCall::FORM,
            call_id,
            ToolCall::TICKETING,
            ToolCall::WAITING_INPUT,
        )
    }
}

pub(super) fn server_config(settings: &Settings) -> Value {
    let form = match settings.takes_tickets {
        true => json::into_object(settings.ticket_form.clone()).into(),
        false => Value::Null,
    };
    object([(
        "permissions",
        Value::Array(vec![object([("ticket_form", form)])]),
    )])
}

pub(super) fn create(ticket: NewTicket, settings: &Settings) -> Result<Action, Error> {
    if !settings.takes_tickets {
        return Err(not_supported(
            "With `agUiUrl`, tickets need the `onTicket` option.",
        ));
    }
    let mut argument = object([("customFields", json::value(&ticket.custom_fields))]);
    for (key, text) in [
        ("subject", ticket.subject),
        ("body", ticket.body),
        ("priority", ticket.priority),
        ("typology", ticket.typology),
        ("conversationId", ticket.conversation_id),
        ("email", ticket.email),
        ("ticketFormId", ticket.ticket_form_id),
        ("idempotencyKey", ticket.idempotency_key),
    ] {
        if !text.is_empty() {
            argument[key] = text.into();
        }
    }
    Ok(Errand::new("fileTicket", argument, ticket.files).answered())
}

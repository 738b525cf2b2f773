//! How a ticket is recorded on the tool call that asked for it.

use serde_json::{Value, json};

use crate::json::lenient;
use crate::model::{NewTicket, Ticket, ToolCall};

/// The ticket that a stored call says was filed.
pub fn filed_ticket(call: &ToolCall) -> Option<Ticket> {
    let data = call.data.as_ref().filter(|data| data["success"] == true)?;
    named_ticket(data)
}

/// The ticket that a call's data, or a server's receipt for it, names.
pub fn named_ticket(body: &Value) -> Option<Ticket> {
    let named = body.get("ticket").filter(|named| named.is_object());
    let named = named.unwrap_or(&body["result"]["ticket"]);
    let ticket = Ticket {
        id: lenient(&named["ticket_id"]),
        url: lenient(&named["ticket_url"]),
    };
    (!ticket.id.is_empty()).then_some(ticket)
}

/// Whether the visitor has sent the call's form. A third party's may name no ticket.
pub fn is_sent(call: &ToolCall) -> bool {
    let says_so = call.data.as_ref().is_some_and(|it| it["success"] == true);
    filed_ticket(call).is_some() || (call.is_embed() && says_so)
}

/// The `formData` that completes `call` once `sent` has become `ticket`.
pub fn completion(call: &ToolCall, sent: &NewTicket, ticket: &Ticket, created_at: &str) -> Value {
    let tag = call
        .ticket
        .as_ref()
        .map(|prefill| lenient::<String>(&prefill["tag"]));
    let mut form_data = json!({ "success": true, "custom_fields": sent.custom_fields });
    let texts = [
        ("ticket_id", ticket.id.as_str()),
        ("subject", &sent.subject),
        ("typology", &sent.typology),
        ("priority", &sent.priority),
        ("body", &sent.body),
        ("tag", tag.as_deref().unwrap_or_default()),
        ("created_at", created_at),
    ];
    let url = ticket.url.as_deref().map(|url| ("ticket_url", url));
    for (key, text) in texts.into_iter().chain(url) {
        form_data[key] = text.into();
    }
    form_data
}

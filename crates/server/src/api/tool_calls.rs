//! Replies to tool calls: a function's result, a form's values, a yes or a no.

use axum::Json;
use axum::extract::{Path, State};
use sago_core::json::{Object, lenient};
use sago_core::model::{Status, ToolCall};
use serde::Deserialize;
use serde_json::{Value, json};

use super::request_body::RequestBody;
use crate::error::{ApiError, Result};
use crate::guard::Visitor;
use crate::store::{Db, Store};
use crate::turn;

#[derive(Deserialize)]
struct Submit {
    #[serde(rename = "formData")]
    form_data: Object,
}

pub async fn submit(
    State(store): State<Store>,
    Path(id): Path<String>,
    visitor: Visitor,
    mut request_body: RequestBody,
) -> Result<Json<Value>> {
    let Submit { form_data } = request_body.parse(ApiError::malformed)?;
    let data = Value::from(form_data);
    store_reply(&store, visitor, id, move |db, owner, call| {
        match call.kind.as_str() {
            ToolCall::FORM if call.tool_name == ToolCall::TICKETING => {
                build_ticket_reply(db, owner, call, &data)
            }
            ToolCall::FORM | ToolCall::CLIENT_FUNCTION => Ok(data),
            ToolCall::CONFIRMATION if data["approved"].is_boolean() => Ok(data),
            _ => Err(ApiError::invalid(
                "formData",
                "This tool call takes no such form.",
            )),
        }
    })
    .await
}

pub async fn confirm(
    State(store): State<Store>,
    Path(id): Path<String>,
    visitor: Visitor,
) -> Result<Json<Value>> {
    store_reply(&store, visitor, id, |_, _, call| build_decision(call, true)).await
}

pub async fn reject(
    State(store): State<Store>,
    Path(id): Path<String>,
    visitor: Visitor,
) -> Result<Json<Value>> {
    store_reply(&store, visitor, id, |_, _, call| {
        build_decision(call, false)
    })
    .await
}

fn build_decision(call: &ToolCall, approved: bool) -> Result<Value> {
    match call.kind == ToolCall::CONFIRMATION {
        true => Ok(json!({ "approved": approved })),
        false => Err(ApiError::invalid(
            "id",
            "This tool call asks for no confirmation.",
        )),
    }
}

/// Stores the reply and decides `ready` in one step, since replies arrive in parallel.
async fn store_reply(
    store: &Store,
    visitor: Visitor,
    id: String,
    data: impl FnOnce(&Db, &str, &ToolCall) -> Result<Value> + Send + 'static,
) -> Result<Json<Value>> {
    let outcome = store.run(move |db| {
        let message_id = turn::get_message_id_of_call(&id);
        let stored = db.get_message(&visitor.id, message_id)?;
        let call = stored.message.tool_calls.iter().find(|call| call.id == id);
        let call = call.ok_or_else(|| ApiError::not_found("tool call"))?;
        db.add_reply(message_id, &id, &data(db, &visitor.id, call)?)?;

        let mut stored = db.get_message(&visitor.id, message_id)?;
        if stored.message.status == Status::WaitingClient {
            turn::expire_replies(db, &mut stored)?;
        }
        let mut outcome = json!({ "status": "completed" });
        if stored.replies[&id] == ToolCall::EXPIRED {
            outcome["status"] = ToolCall::EXPIRED.into();
        }
        if call.tool_name == ToolCall::TICKETING {
            if let Some(ticket) = stored
                .replies
                .get(&id)
                .and_then(|reply| reply.get("ticket"))
            {
                outcome["ticket"] = ticket.clone();
            }
        } else if let Some(resume) = turn::get_resume_state(&stored) {
            outcome["resume"] = json!(resume);
        }
        Ok(outcome)
    });
    outcome.await.map(Json)
}

fn build_ticket_reply(db: &Db, owner: &str, call: &ToolCall, data: &Value) -> Result<Value> {
    if call.mode.as_deref() == Some("embed") && data["source"] == "embed" {
        let captured = &data["captured_form_data"];
        return Ok(json!({ "success": true, "source": "embed", "captured_form_data": captured }));
    }
    match lenient::<String>(&data["ticket_id"]).parse() {
        Ok(id) if db.owns_ticket(owner, id)? => {
            Ok(json!({ "success": true, "ticket": { "ticket_id": id.to_string() } }))
        }
        _ => Err(ApiError::invalid(
            "ticket_id",
            "That is not one of your tickets.",
        )),
    }
}

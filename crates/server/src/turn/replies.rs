//! Replies to tool calls: their expiry, their cancellation, and the statuses that clients see.
//!
//! A visitor's reply is always a JSON object. A discarded one is replaced with a JSON string, which
//! is the status that its call then shows.

use std::collections::HashMap;

use sago_core::model::{Message, Status, ToolCall};
use serde_json::Value;

use super::interrupts::{self, has_expired, is_rejection};
use crate::error::Result;
use crate::store::{Db, Pause, StoredMessage};

/// Discards the reply to each open interrupt whose `expiresAt` has passed.
pub fn expire_replies(db: &Db, stored: &mut StoredMessage) -> Result<()> {
    discard_replies(db, stored, ToolCall::EXPIRED, has_expired)
}

/// Discards the reply to every open interrupt, for a pause that the visitor has abandoned.
pub fn cancel_replies(db: &Db, stored: &mut StoredMessage) -> Result<()> {
    discard_replies(db, stored, "canceled", |_| true)
}

/// A rejection stays, since a cancellation has the same effect.
fn discard_replies(
    db: &Db,
    stored: &mut StoredMessage,
    status: &str,
    applies_to: fn(&Pause) -> bool,
) -> Result<()> {
    let matching = interrupts::list_open(stored).filter(|(_, pause)| applies_to(pause));
    let call_ids: Vec<String> = matching.map(|(id, _)| id.clone()).collect();
    for id in &call_ids {
        if let Some(reply) = stored.replies.get_mut(id)
            && reply.is_object()
            && !is_rejection(reply)
        {
            *reply = status.into();
            db.replace_reply(&stored.message.id, id, reply)?;
        }
    }
    Ok(())
}

/// Sets each tool call's status and data from its reply.
pub fn apply_replies(answer: &mut Message, replies: &HashMap<String, Value>) {
    let was_interrupted = matches!(answer.status, Status::Canceled | Status::Error);
    for call in answer.tool_calls.iter_mut() {
        let reply = replies.get(&call.id);
        if let Some(Value::String(discarded_status)) = reply {
            call.status.clone_from(discarded_status);
        } else if let Some(reply) = reply {
            let is_rejected = call.kind == ToolCall::CONFIRMATION && reply["approved"] == false;
            call.status = if is_rejected { "rejected" } else { "completed" }.into();
            call.data = Some(reply.clone());
        } else if was_interrupted && call.status != "done" && call.tool_name != ToolCall::TICKETING
        {
            call.status = "canceled".into();
        }
    }
}

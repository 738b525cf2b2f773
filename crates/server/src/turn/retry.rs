//! Retrying a failed answer that must continue from what the client has already sent.
//!
//! A new answer would lose a decision that has yet to be delivered. It would also not know the
//! results of the page's functions, and could call them again.

use std::collections::HashSet;

use sago_ag_ui::Message;

use super::reducer::join_texts;
use super::{MAX_ROUNDS, interrupts};
use crate::error::Result;
use crate::store::{AgentState, Db, RequestTarget, StoredMessage};

/// Whether a retry continues `failed`. Otherwise a new answer replaces it.
pub fn can_continue(failed: &StoredMessage) -> bool {
    let AgentState {
        requests,
        round_count,
        ..
    } = &failed.agent_state;
    let has_function_result = requests.iter().any(|it| {
        matches!(it.target, RequestTarget::Function(_)) && failed.replies.contains_key(&it.id)
    });
    interrupts::are_undelivered(failed) || has_function_result && *round_count < MAX_ROUNDS
}

/// Removes the agent's messages after the last call that was sent to the client.
pub fn discard_failed_round(db: &Db, failed: &mut StoredMessage) -> Result<()> {
    if interrupts::are_undelivered(failed) {
        return Ok(());
    }
    let AgentState {
        requests, messages, ..
    } = &mut failed.agent_state;
    let client_call_ids: HashSet<_> = requests
        .iter()
        .filter_map(|it| it.target.call_id())
        .collect();
    let has_client_call = |message: &Message| {
        (message.tool_calls().iter()).any(|call| client_call_ids.contains(call.id.as_str()))
    };
    if let Some(index) = messages.iter().rposition(has_client_call) {
        let later = messages[index + 1..].iter();
        let result_count = later.take_while(|it| it.tool_call_id().is_some()).count();
        messages.truncate(index + 1 + result_count);
        failed.message.content = join_texts(messages.iter());
    }
    db.save_agent_state(&failed.message.id, &failed.agent_state)
}

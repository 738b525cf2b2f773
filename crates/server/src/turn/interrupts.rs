//! An AG-UI agent's interrupts: shown and answered by the rules that the client uses for them.

use sago_ag_ui::{Message, Resume, RunAgentInput};
use sago_core::model::{Status, ToolCall};
use sago_core::wire::ag_ui::ask::{Ask, Reply};
use serde_json::{Value, json};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use super::MAX_ROUNDS;
use crate::store::{AgentState, Pause, RequestTarget, StoredMessage};

fn to_ask(pause: &Pause) -> Ask {
    Ask {
        call_id: String::new(),
        interrupt: pause.interrupt.clone(),
        is_legacy: pause.is_legacy,
        payload: None,
    }
}

/// The confirmation or form for the visitor.
pub fn build_prompt(pause: &Pause, agent_state: &AgentState) -> ToolCall {
    let mut calls = agent_state.messages.iter().flat_map(Message::tool_calls);
    to_ask(pause)
        .to_call(calls.find(|call| Some(&call.id) == pause.interrupt.tool_call_id.as_ref()))
}

/// The interrupts of an answer's last run, each with the id of the call that shows it.
pub fn list_open(stored: &StoredMessage) -> impl Iterator<Item = (&String, &Pause)> {
    let AgentState {
        requests,
        round_count,
        ..
    } = &stored.agent_state;
    requests
        .iter()
        .filter_map(move |request| match &request.target {
            RequestTarget::Interrupt(pause) if request.round == *round_count => {
                Some((&request.id, &**pause))
            }
            _ => None,
        })
}

/// Whether the answer failed before the visitor's replies to its interrupts reached the agent.
pub fn are_undelivered(stored: &StoredMessage) -> bool {
    stored.message.status == Status::Error
        && stored.agent_state.round_count < MAX_ROUNDS
        && list_open(stored).next().is_some()
}

/// Adds the reply to each open interrupt of `previous` to `input`, or cancels them all if
/// `is_abandoned`.
pub fn add_resume(previous: &StoredMessage, is_abandoned: bool, input: &mut RunAgentInput) {
    for (id, pause) in list_open(previous) {
        let reply = previous
            .replies
            .get(id)
            .filter(|reply| !is_abandoned && is_deliverable(pause, reply));
        let payload = reply.and_then(|reply| build_payload(pause, reply));
        if pause.is_legacy {
            // A run answers one. An earlier release may have stored more, and the first is the one that waits.
            input.forwarded_props["command"] =
                json!({ "resume": to_ask(pause).to_legacy_resume(payload) });
            return;
        }
        input
            .resume
            .get_or_insert_default()
            .push(Resume::new(&pause.interrupt.id, payload));
    }
}

fn build_payload(pause: &Pause, reply: &Value) -> Option<Value> {
    let ask = to_ask(pause);
    ask.payload_for(match ask.to_call(None).kind == ToolCall::CONFIRMATION {
        true => Reply::Decision(reply["approved"] == true),
        false => Reply::Form(reply.clone()),
    })
}

/// Whether the agent gets `reply`. Otherwise its interrupt is cancelled.
fn is_deliverable(pause: &Pause, reply: &Value) -> bool {
    reply.is_object() && !(is_rejection(reply) && has_expired(pause))
}

/// An `expiresAt` that is not RFC 3339 is left to the agent to enforce.
pub fn has_expired(pause: &Pause) -> bool {
    let expires_at = pause.interrupt.expires_at.as_deref().unwrap_or_default();
    OffsetDateTime::parse(expires_at, &Rfc3339).is_ok_and(|time| time <= OffsetDateTime::now_utc())
}

pub fn is_rejection(reply: &Value) -> bool {
    reply["approved"] == false
}

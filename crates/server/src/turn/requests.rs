//! Requests to the client at the end of a run: page functions, the ticket form and approvals.

use std::collections::HashSet;

use sago_ag_ui::{self as ag_ui, Object};
use sago_core::model::{Status, ToolCall};
use sago_core::wire::ago::Resume;

use super::{LiveAnswer, interrupts};
use crate::config::TicketFormConfig;
use crate::store::{AgentState, Pause, PendingRequest, RequestTarget, StoredMessage};

const FORM_INTRODUCTION: &str = "Fill in this form, and a person will get back to you.";

/// Converts the run's open calls and interrupts to tool calls for the client, and returns the
/// answer's next status. `InProgress` means that the agent runs again immediately.
pub fn raise_requests(
    form: &TicketFormConfig,
    live: &LiveAnswer,
    agent_state: &mut AgentState,
    offered: &[String],
    pauses: Vec<Pause>,
) -> (Status, Vec<ToolCall>) {
    let mut requested = Vec::new();
    let (mut waits, mut runs_again) = (!pauses.is_empty(), false);
    for call in find_open_calls(agent_state, offered, &pauses) {
        let (id, name) = (call.id.clone(), &call.function.name);
        match call.function.parse_arguments() {
            arguments if name == ToolCall::TICKETING => {
                requested.push((
                    RequestTarget::Ticket(id),
                    build_ticket_call(form, arguments.unwrap_or_default()),
                ));
            }
            Ok(arguments) => {
                requested.push((
                    RequestTarget::Function(id),
                    build_function_call(name, arguments),
                ));
                waits |= agent_state.awaits_functions;
                runs_again = true;
            }
            Err(_) => runs_again |= is_in_last_message(agent_state, call),
        }
    }
    for pause in pauses {
        let call = interrupts::build_prompt(&pause, agent_state);
        requested.push((RequestTarget::Interrupt(Box::new(pause)), call));
    }

    let answer = live.get_snapshot();
    if answer.content.is_empty()
        && requested
            .iter()
            .any(|(target, _)| matches!(target, RequestTarget::Ticket(_)))
    {
        live.append_text(FORM_INTRODUCTION.into());
    }
    let mut calls = Vec::new();
    for (target, mut call) in requested {
        call.id = build_call_id(&answer.id, answer.tool_calls.len() + calls.len());
        call.status = ToolCall::WAITING_INPUT.into();
        let (id, round) = (call.id.clone(), agent_state.round_count);
        agent_state
            .requests
            .push(PendingRequest { id, round, target });
        calls.push(call);
    }
    let status = match (waits, runs_again) {
        (true, _) => Status::WaitingClient,
        (false, true) => Status::InProgress,
        (false, false) => Status::Done,
    };
    (status, calls)
}

/// An agent's own ids need not be unique, so clients get ours. It starts with that of its message.
pub fn build_call_id(message_id: &str, index: usize) -> String {
    format!("{message_id}_{index}")
}

pub fn get_message_id_of_call(call_id: &str) -> &str {
    call_id.split('_').next().unwrap_or_default()
}

/// Calls to `offered` tools that have no result, request or interrupt.
fn find_open_calls<'a>(
    agent_state: &'a AgentState,
    offered: &[String],
    pauses: &[Pause],
) -> Vec<&'a ag_ui::ToolCall> {
    let results = agent_state
        .messages
        .iter()
        .filter_map(ag_ui::Message::tool_call_id);
    let requested = agent_state
        .requests
        .iter()
        .filter_map(|request| request.target.call_id());
    let held = pauses
        .iter()
        .filter_map(|pause| pause.interrupt.tool_call_id.as_deref());
    let settled: HashSet<_> = results.chain(requested).chain(held).collect();
    let calls = agent_state
        .messages
        .iter()
        .flat_map(ag_ui::Message::tool_calls);
    calls
        .filter(|call| offered.contains(&call.function.name) && !settled.contains(call.id.as_str()))
        .collect()
}

/// A call with invalid arguments causes another run only if it is in the agent's last message.
fn is_in_last_message(agent_state: &AgentState, call: &ag_ui::ToolCall) -> bool {
    let mut agent_messages = agent_state
        .messages
        .iter()
        .filter(|message| message.role() == ag_ui::Role::Assistant);
    agent_messages
        .next_back()
        .is_some_and(|last| last.tool_calls().contains(call))
}

fn build_function_call(name: &str, arguments: Object) -> ToolCall {
    ToolCall {
        kind: ToolCall::CLIENT_FUNCTION.into(),
        tool_name: name.into(),
        function_name: Some(name.into()),
        arguments: Some(arguments.into()),
        ..ToolCall::default()
    }
}

fn build_ticket_call(form: &TicketFormConfig, prefill: Object) -> ToolCall {
    ToolCall {
        kind: ToolCall::FORM.into(),
        tool_name: ToolCall::TICKETING.into(),
        display_mode: Some("display".into()),
        ask_to_talk_to_human: Some(true),
        allowed_to_create_ticket: Some(true),
        ticket: Some(prefill.into()),
        mode: Some(
            if form.embed_html.is_some() {
                "embed"
            } else {
                "form"
            }
            .into(),
        ),
        ticket_form_id: Some(TicketFormConfig::ID.into()),
        embed_html: form.embed_html.clone(),
        embed_description: form.embed_description.clone(),
        ..ToolCall::default()
    }
}

/// Returns whether a pausing answer is ready to resume, or `None` if it has no blocking request.
pub fn get_resume_state(stored: &StoredMessage) -> Option<Resume> {
    let agent_state = &stored.agent_state;
    let blocks = |request: &&PendingRequest| match request.target {
        RequestTarget::Function(_) => agent_state.awaits_functions,
        RequestTarget::Interrupt(_) => true,
        RequestTarget::Ticket(_) => false,
    };
    let blocking: Vec<_> = agent_state.requests.iter().filter(blocks).collect();
    (!blocking.is_empty()).then(|| Resume {
        message_id: stored.message.id.clone(),
        ready: stored.message.status == Status::WaitingClient
            && blocking
                .iter()
                .all(|request| stored.replies.contains_key(&request.id)),
    })
}

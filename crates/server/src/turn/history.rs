//! Builds a run's input from the stored conversation and the client's functions and context.

use std::sync::Arc;

use sago_ag_ui::{Context, Message, RunAgentInput, Tool};
use sago_core::model::{self, Role};
use sago_core::wire::ago::{ContextSnapshot, ContinueBody};
use serde_json::{Value, json};

use super::questions::{Files, build_question_message, load_latest_files};
use super::{LiveAnswer, TurnService, interrupts, replay};
use crate::config::{AgentConfig, TicketFormConfig};
use crate::error::Result;
use crate::store::StoredMessage;
use crate::{agent, text};

/// The minimum number of messages loaded, whatever the agent's `history_chars`.
const MIN_MESSAGE_COUNT: usize = 20;

pub struct NextRun {
    pub input: RunAgentInput,
    /// If set, the run only cancels the open interrupts of this earlier answer. Agents reject or
    /// ignore a question that is sent together with a resume.
    pub abandoned_answer: Option<StoredMessage>,
}

pub async fn prepare_next_run(
    service: &Arc<TurnService>,
    live: &LiveAnswer,
    config: &AgentConfig,
    client_state: &ContinueBody,
) -> Result<NextRun> {
    let (mut history, files) = load_history(service, live, config).await?;
    // The last answer in which this agent ran: this one after a pause, else one before.
    let last_run = history.iter().rposition(|stored| {
        stored.agent_state.round_count > 0
            && stored
                .message
                .agent
                .as_ref()
                .is_some_and(|agent| agent.id == config.id)
    });
    let abandoned_index = last_run.filter(|&index| {
        history[index].message.id != live.id
            && interrupts::list_open(&history[index]).next().is_some()
    });
    if let Some(index) = abandoned_index {
        history.truncate(index + 1);
    }

    let mut input = RunAgentInput::new(
        &live.conversation_id,
        text::new_id(),
        build_messages(&history, &files),
    );
    input.context = client_state
        .client_context
        .iter()
        .flat_map(build_context)
        .collect();
    input.tools = build_tools(&service.config.ticket_form, config, client_state);
    input.forwarded_props = json!({ "visitor": live.owner });
    if let Some(index) = last_run {
        input.state = history[index].agent_state.state.clone();
        interrupts::add_resume(&history[index], abandoned_index.is_some(), &mut input);
    }
    let abandoned_answer = abandoned_index.and_then(|_| history.pop());
    Ok(NextRun {
        input,
        abandoned_answer,
    })
}

fn build_messages(history: &[StoredMessage], files: &Files) -> Vec<Message> {
    let messages = history
        .iter()
        .zip(1..)
        .flat_map(|(stored, count)| match stored.message.role {
            Role::User => vec![build_question_message(&stored.message, files)],
            Role::Assistant => replay::build_answer_messages(stored, count == history.len()),
        });
    messages.collect()
}

fn build_tools(
    form: &TicketFormConfig,
    config: &AgentConfig,
    client_state: &ContinueBody,
) -> Vec<Tool> {
    let functions = client_state
        .client_functions
        .iter()
        .filter(|function| function.name != model::ToolCall::TICKETING);
    let takes_tickets = config.tickets && form.enabled;
    functions
        .map(|function| {
            Tool::new(
                &function.name,
                &function.description,
                function.parameters.clone(),
            )
        })
        .chain(takes_tickets.then(agent::build_ticket_tool))
        .collect()
}

/// Loads the history up to this answer, with its files. Stops any earlier answer that is
/// unfinished.
async fn load_history(
    service: &Arc<TurnService>,
    live: &LiveAnswer,
    config: &AgentConfig,
) -> Result<(Vec<StoredMessage>, Files)> {
    let (max_chars, with_files) = (config.history_chars(), config.is_metered());
    let read = || {
        let (conversation_id, id) = (live.conversation_id.clone(), live.id.clone());
        service.store.run(move |db| {
            let (mut count, mut chars) = (0, 0);
            let history = db.list_messages_up_to(&conversation_id, &id, |stored| {
                count += 1;
                chars += stored.message.content.chars().count();
                count >= MIN_MESSAGE_COUNT && chars > max_chars && stored.message.role == Role::User
            })?;
            let files = if with_files {
                load_latest_files(db, &history)?
            } else {
                Files::new()
            };
            Ok((history, files))
        })
    };
    let (history, files) = read().await?;
    let earlier = history
        .iter()
        .map(|stored| &stored.message)
        .filter(|message| message.id != live.id);
    let unfinished: Vec<_> = earlier
        .filter(|message| !message.status.is_final())
        .collect();
    if unfinished.is_empty() {
        return Ok((history, files));
    }
    for message in unfinished {
        super::stop(service, live.owner.clone(), message.id.clone()).await?;
    }
    read().await
}

/// Entries that never change come first, where a provider can cache them.
fn build_context(snapshot: &ContextSnapshot) -> Vec<Context> {
    let mut entries: Vec<_> = snapshot.entries.iter().collect();
    entries.sort_by_key(|(_, entry)| entry["stable"] != true);
    let to_context = |(key, entry): (&String, &Value)| {
        let name = entry["name"].as_str().unwrap_or(key);
        Context {
            description: match entry["description"].as_str() {
                Some(description) => format!("{name} ({description})"),
                None => name.to_owned(),
            },
            value: entry.get("data").map(Value::to_string).unwrap_or_default(),
        }
    };
    entries.into_iter().map(to_context).collect()
}

//! The agents. Each takes an AG-UI input and emits AG-UI events, so the rest treats them alike.

pub mod attachments;
mod failure;
mod openai;
mod provider;
mod rules;
pub mod seal;
mod search;
mod upstream;

use std::sync::Arc;
use std::time::Duration;

use sago_ag_ui::{Body, Content, EncryptedEntity, Event, Message, Role, RunAgentInput, Tool};
use sago_core::model::ToolCall;
use serde_json::json;

use crate::config::{AgentConfig, AgentKind};
use crate::docs::{self, Docs, Hit};
use crate::keys::Keys;
use crate::text;
use failure::FailureKind;

/// The `CUSTOM` event whose value lists an answer's sources, as `{id, title, url}`.
pub const SOURCES_EVENT: &str = "sources";
/// The `CUSTOM` event whose value lists replies to suggest.
pub const FOLLOW_UPS_EVENT: &str = "follow_up_replies";
/// The `CUSTOM` event with which LangGraph paused a run before AG-UI had interrupts.
pub const LEGACY_INTERRUPT_EVENT: &str = "on_interrupt";

/// The maximum duration of a run, even if its provider is still streaming.
const RUN_TIMEOUT: Duration = Duration::from_secs(15 * 60);

/// What the runs of all agents share.
pub struct Resources {
    pub http: reqwest::Client,
    pub docs: Arc<Docs>,
    pub keys: Arc<Keys>,
}

/// One run of an agent. Dropping its future cancels the request to its provider.
pub struct Run<'a> {
    pub resources: &'a Resources,
    pub config: &'a AgentConfig,
    /// Where the visitor reaches this server.
    pub base_url: &'a str,
    pub emit: &'a mut (dyn FnMut(Event) + Send),
    /// Set once the agent has accepted the input, or has rejected it permanently.
    pub is_delivered: &'a mut bool,
    /// Whether an AG-UI client wrote the input. Otherwise it comes from a stored conversation.
    pub is_client_input: bool,
}

impl Run<'_> {
    /// Emits `RUN_STARTED` first, and `RUN_FINISHED` or `RUN_ERROR` last.
    pub async fn answer(mut self, mut input: RunAgentInput) {
        let (thread_id, run_id) = (input.thread_id.clone(), input.run_id.clone());
        self.emit(Event::run_started(&thread_id, &run_id));
        let finished = Event::run_finished(thread_id, run_id, None);
        *self.is_delivered = self.config.kind != AgentKind::AgUi;
        let work = async {
            if self.config.is_metered() {
                attachments::prepare_files(&mut self, &mut input).await;
            }
            match self.config.kind {
                AgentKind::Search => search::run(&mut self, &input).await,
                AgentKind::Rules => rules::run(&mut self, &input),
                AgentKind::Openai => openai::run(&mut self, input).await?,
                AgentKind::AgUi => return upstream::run(&mut self, input).await,
            }
            Ok(finished)
        };
        let too_long = |_| Err(FailureKind::TimedOut.because("the run took 15 minutes"));
        let outcome = tokio::time::timeout(RUN_TIMEOUT, work).await;
        let last = outcome.unwrap_or_else(too_long);
        let last = last.unwrap_or_else(|failure| {
            self.warn("failed", &failure.cause);
            failure.to_event()
        });
        self.emit(last);
    }

    fn warn(&self, what: &str, cause: &str) {
        let cause = match &self.config.key {
            Some(key) => &failure::redact_key(cause, key.expose()),
            None => cause,
        };
        tracing::warn!(
            "agent {} {what}: {}",
            self.config.id,
            text::summarize(cause, 400)
        );
    }

    fn emit(&mut self, event: Event) {
        (self.emit)(event);
    }

    fn cite(&mut self, hits: &[Hit]) {
        if !hits.is_empty() {
            self.emit(Event::custom(SOURCES_EVENT, json!(docs::sources(hits))));
        }
    }

    fn call_tool(&mut self, message_id: &str, call: &sago_ag_ui::ToolCall) {
        let parent = Some(message_id.to_owned());
        self.emit(Event::tool_call_start(
            &call.id,
            &call.function.name,
            parent,
        ));
        self.emit(Event::tool_call_args(&call.id, &call.function.arguments));
        self.emit(Event::tool_call_end(&call.id));
        if let Some(value) = &call.encrypted_value {
            self.emit(seal::attach_to(
                EncryptedEntity::ToolCall,
                &call.id,
                value.clone(),
            ));
        }
    }
}

/// Ends a run that the server cannot wait for.
pub fn build_shutdown_event() -> Event {
    Event::run_error(
        "The server is restarting. Please try again.",
        Some("shutting_down".into()),
    )
}

/// The tool through which any agent offers the ticket form.
pub fn build_ticket_tool() -> Tool {
    let description = "Shows the visitor a form that sends a support ticket to a person. Call it \
                       when they ask for a person, or when you cannot solve their problem.";
    let properties = json!({
        "subject": { "type": "string", "description": "The problem, in a few words" },
        "body": { "type": "string", "description": "The problem in full, as the visitor would put it" },
    });
    let parameters = json!({ "type": "object", "properties": properties });
    Tool::new(ToolCall::TICKETING, description, parameters)
}

/// Whether `role` is a system or developer role. A visitor may neither read nor write such a
/// message.
pub fn is_prompt(role: Role) -> bool {
    matches!(role, Role::System | Role::Developer)
}

/// The messages after the last one of the visitor.
pub fn get_messages_since_question(messages: &[Message]) -> &[Message] {
    let question = messages
        .iter()
        .rposition(|message| message.role() == Role::User);
    &messages[question.map_or(0, |index| index + 1)..]
}

/// What the visitor has typed, latest first.
pub fn list_questions(messages: &[Message]) -> impl Iterator<Item = &str> {
    messages
        .iter()
        .rev()
        .filter_map(|message| match &message.body {
            Body::User { content } => Some(get_question_text(content)),
            _ => None,
        })
}

fn get_question_text(content: &Content) -> &str {
    if let Content::Text(text) = content {
        return text;
    }
    let words = content.parts().iter().find_map(attachments::get_typed_text);
    words.unwrap_or_default()
}

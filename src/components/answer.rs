//! An agent's message, and how it stands.

use leptos::prelude::*;
use sago_core::model::Status;
use sago_core::transcript::{Entry, FormNotice, Key, Progress, SubmitState};

use super::actions::Actions;
use super::controls::{Group, Notice, Text, optional_text};
use super::failure::{Setback, failure};
use super::files::Attachments;
use super::flow::live;
use super::follow_ups::follow_ups;
use super::sources::Sources;
use super::text::AnswerText;
use super::tool_call::ToolCalls;
use crate::widget::{chat, label};

#[component]
pub fn Answer(key: Key) -> impl IntoView {
    let agent_name = move || {
        let entry = chat().entry(key);
        let agent = entry.message.agent.as_ref()?;
        let text = agent.display_name.as_ref().unwrap_or(&agent.name).clone();
        optional_text("ago-message__agent", Some(text))
    };
    view! {
        <Group names="ago-message ago-message--assistant">
            {chat().settings.show_agent_name.then(|| live(agent_name))}
            <Sources key />
            <ToolCalls key><AnswerText key /></ToolCalls>
            <Attachments key />
            {live(move || ending(&chat().entry(key)))}
            <Actions key />
            {live(move || notices(&chat().entry(key)))}
        </Group>
    }
}

/// What stands under the text.
fn ending(entry: &Entry) -> Option<AnyView> {
    let message = &entry.message;
    let note = |key| view! { <Text names="ago-message__note" text=label(key) /> }.into_any();
    match &entry.progress {
        Progress::Live => entry.keeps_visitor_waiting().then(|| {
            view! { <Group names="ago-message__pending" role="img" label=label("answering") /> }
                .into_any()
        }),
        Progress::Reconnecting(_) => Some(note("reconnecting")),
        Progress::Failed(error) => Some(failure(entry, error.as_ref())),
        Progress::Settled if message.status == Status::Canceled => Some(note("stopped")),
        Progress::Settled if chat().is_last(entry.key) => follow_ups(&message.follow_up_replies),
        Progress::Settled => None,
    }
}

fn notices(entry: &Entry) -> Option<AnyView> {
    let notices: Vec<AnyView> = entry.notices.iter().map(render_notice).collect();
    (!notices.is_empty()).then(|| notices.into_any())
}

fn render_notice(notice: &FormNotice) -> AnyView {
    let FormNotice {
        form_name,
        state,
        text,
    } = notice.clone();
    let (names, tone) = match state {
        SubmitState::Submitted => ("ago-form-notice", "success"),
        SubmitState::Retrying => ("ago-form-pending", "info"),
        SubmitState::Failed => ("ago-form-error", "danger"),
        SubmitState::Retryable => {
            let retry = move || chat().host.retry_form(&form_name);
            return view! { <Setback names="ago-form-error" text again="retry" retry /> }
                .into_any();
        }
    };
    view! { <Notice names tone text /> }.into_any()
}

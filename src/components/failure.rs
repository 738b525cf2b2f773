//! What went wrong, in the visitor's words, and the way on.

use leptos::prelude::*;
use sago_core::error::{Class, Error};
use sago_core::transcript::Entry;

use super::controls::{Action, Button, Link, Notice, Text};
use crate::driver::web_url;
use crate::widget::{Chat, chat, label};

/// Something that did not load, with a button that asks for it again.
#[component]
pub fn Setback(
    names: &'static str,
    text: String,
    /// The button's label.
    again: &'static str,
    #[prop(into)] retry: Action,
) -> impl IntoView {
    let press = move || {
        chat().host.keep_focus();
        retry.run();
    };
    view! {
        <Notice names tone="danger" text>
            <Button names="sg-button" text=label(again) press />
        </Notice>
    }
    .into_any()
}

/// What stands under an answer that failed.
pub fn failure(entry: &Entry, error: Option<&Error>) -> AnyView {
    let key = entry.key;
    let mut text = error.map_or_else(|| label("errorDescription"), |it| explain(&chat(), it));
    let doc_url = error.and_then(|error| error.detail.as_ref()?.doc_url.as_deref());
    let help = web_url(doc_url).map(|href| {
        if let Some(without) = text.strip_suffix(&format!(" See {href}")) {
            text.truncate(without.len());
        }
        view! { <Link names="sg-button" href=Some(href)><Text names="sg-label" text=label("learnMore") /></Link> }.into_any()
    });
    let shared = chat();
    let transcript = shared.transcript();
    let disabled = transcript.is_busy();
    let retry = transcript.can_retry(key).then(|| {
        view! { <Button names="ago-message__retry sg-button" text=label("retry") disabled press=move || chat().retry(key) /> }.into_any()
    });
    let edit = transcript.can_take_back(key).then(|| {
        view! { <Button names="ago-message__edit sg-button" text=label("edit") press=move || chat().take_back(key) /> }.into_any()
    });
    view! {
        <Notice names="ago-message__error" tone="danger" title=label("errorTitle") text>
            {retry}
            {edit}
            {help}
        </Notice>
    }
    .into_any()
}

/// The cause of a failure. Those that the client itself words are translated.
pub fn explain(chat: &Chat, error: &Error) -> String {
    let is_own = error.detail.is_none();
    let is_bare = is_own && matches!(&*error.code, "http_error" | "invalid_response");
    chat.host.label(match error.class {
        Class::Network if is_own => "unreachable",
        // Its detail is the page that explains CORS.
        Class::Network => "agentUnreachable",
        Class::Stream if error.message == Error::cut().message => "interrupted",
        _ if error.code == Entry::FILES_LOST => "filesLost",
        _ if is_bare && chat.host.is_translated() => "ticket.submissionFailedDescription",
        _ => return error.message.clone(),
    })
}

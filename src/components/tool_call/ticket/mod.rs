//! The call that offers a ticket, in each state that it can be in.

mod embed;
mod fields;
mod form;
mod pending;
mod reply;

use embed::Embed;
use form::TicketForm;
use leptos::prelude::*;
use pending::{Pending, block_composer};
use reply::resend;
use sago_core::model::{Permission, ToolCall};
use sago_core::ticket::{filed_ticket, is_sent};
use wasm_bindgen_futures::spawn_local;

use super::list::Place;
use crate::components::controls::{Group, Link, Notice, Spinner, Text, notice};
use crate::components::failure::{Setback, explain};
use crate::components::flow::{live, switch};
use crate::components::text::Markdown;
use crate::driver::web_url;
use crate::widget::{Block, Chat, chat, label};

#[derive(Clone, Copy)]
enum State {
    Open,
    /// Sent or not: the frame must stay until its own request has gone.
    Embedded,
    Filed,
    Denied,
    Replaced,
    ReplacedByRefusal,
}

#[component]
pub(super) fn TicketCall(place: Place) -> impl IntoView {
    resend(place.answer, place.call());
    let draw = move |_| match place.read(state) {
        State::Open => view! { <OpenCall place /> }.into_any(),
        State::Embedded => view! { <Embed place /> }.into_any(),
        State::Filed => view! { <Filed place /> }.into_any(),
        State::Denied => view! {
            <Notice names="ago-ticket-form__denied" tone="warning">
                <Markdown names="sg-notice-text" source=label("ticket.notAllowed") />
            </Notice>
        }
        .into_any(),
        State::Replaced => notice("ago-toolcall-status", "info", "ticket.contactFormCreated"),
        State::ReplacedByRefusal => notice(
            "ago-toolcall-status",
            "warning",
            "ticket.contactFormRejected",
        ),
    };
    switch(Box::new(move || place.read(state) as u32), Box::new(draw))
}

fn state(call: &ToolCall) -> State {
    let is_denied = |call: &ToolCall| call.allowed_to_create_ticket == Some(false);
    let chat = chat();
    let transcript = chat.transcript();
    let newer = transcript.newest_form().filter(|it| it.id != call.id);
    match newer {
        _ if is_sent(call) && call.is_embed() => State::Embedded,
        _ if is_sent(call) => State::Filed,
        Some(newest) if is_denied(newest) && newest.ask_to_talk_to_human == Some(true) => {
            State::ReplacedByRefusal
        }
        Some(_) => State::Replaced,
        None if is_denied(call) => State::Denied,
        None if call.is_embed() => State::Embedded,
        None => State::Open,
    }
}

/// Names a call across threads, pages and tabs.
fn name_of(chat: &Chat, call: &ToolCall) -> String {
    format!("{}/{}", chat.conversation_id(), call.id)
}

fn banner(place: Place) -> AnyView {
    live(move || {
        let text = place
            .read(|it| it.message.clone())
            .filter(|it| !it.is_empty())?;
        Some(view! { <Notice names="ago-ticket-form__message" tone="info" text /> }.into_any())
    })
}

#[component]
fn Filed(place: Place) -> impl IntoView {
    block_composer(Block::TicketFiled);
    let title = label(match place.read(ToolCall::is_embed) {
        true => "ticket.embeddedFormSubmitted",
        false => "ticket.ticketSubmitted",
    });
    let address = move || {
        let text = place
            .read(filed_ticket)?
            .url
            .filter(|url| !url.is_empty())?;
        let href = web_url(Some(&text));
        Some(
            view! {
                <Text names="sg-notice-text" text=label("ticket.findTicketHere") />
                <Link names="ago-ticket-form__link" href><Text names="sg-label" text /></Link>
            }
            .into_any(),
        )
    };
    view! {
        <Notice names="ago-ticket-form__success" tone="success" title>{live(address)}</Notice>
    }
}

#[derive(Clone, Default)]
enum Config {
    #[default]
    Unasked,
    Loading,
    Loaded(Vec<Permission>),
    Failed(String),
}

/// Loads the site's form, once for the thread, then shows it.
#[component]
fn OpenCall(place: Place) -> impl IntoView {
    let kept = chat().kept("config", ArcRwSignal::<Config>::default);
    let config = RwSignal::from(ArcRwSignal::clone(&kept));
    let load = move || {
        let (chat, config) = (chat(), ArcRwSignal::from(config));
        config.set(Config::Loading);
        spawn_local(async move {
            config.set(match chat.client.server_config().await {
                Ok(loaded) => Config::Loaded(loaded.permissions),
                Err(error) => Config::Failed(explain(&chat, &error)),
            });
        });
    };
    if matches!(config.get_untracked(), Config::Unasked | Config::Failed(_)) {
        load();
    }
    let content = move || {
        Some(match config.get() {
            Config::Unasked | Config::Loading => view! {
                <Group names="sg-centered"><Spinner label=label("ticket.loading") /></Group>
            }
            .into_any(),
            Config::Loaded(permissions) => untrack(|| form(place, &permissions)),
            Config::Failed(text) => view! {
                <Setback names="ago-ticket-form__error" text again="ticket.tryAgain" retry=load />
            }
            .into_any(),
        })
    };
    view! {
        {banner(place)}
        {live(content)}
    }
}

/// The form that the call names, else that of the visitor's own permission.
fn form(place: Place, permissions: &[Permission]) -> AnyView {
    let wanted = place.call().ticket_form_id;
    let mut forms = permissions.iter().filter_map(|it| it.ticket_form.as_ref());
    let own = permissions.first();
    let form = forms.find(|form| Some(&form.id) == wanted.as_ref());
    let Some(form) = form.or_else(|| own?.ticket_form.as_ref()).cloned() else {
        return notice("ago-ticket-form__error", "danger", "ticket.noTicketForm");
    };
    let allows_files =
        chat().settings.allow_files || own.is_some_and(|own| own.file_attachments_enabled);
    let draw =
        Box::new(move |aside| view! { <TicketForm place form allows_files aside /> }.into_any());
    view! { <Pending place draw /> }.into_any()
}

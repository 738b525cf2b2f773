//! The bubble's list of threads.

use js_sys::Date;
use leptos::prelude::*;
use sago_core::model::Conversation;
use wasm_bindgen_futures::spawn_local;

use super::controls::{Button, Group, Spinner, Text};
use super::flow::live;
use super::icons;
use crate::widget::{Loading, chat, label, last_active};

const HOUR: usize = 60;
const DAY: usize = 24 * HOUR;
const WEEK: usize = 7 * DAY;

#[component]
pub fn History() -> impl IntoView {
    chat().host.adopt(include_str!("../../style/history.css"));
    view! {
        <Group names="ago-chat-widget__history">{live(|| Some(threads()))}</Group>
        <Button
            names="ago-chat-widget__new-pill"
            icon=icons::PLUS
            text=label("newConversation")
            press=|| chat().new_conversation()
        />
    }
}

fn threads() -> AnyView {
    let (threads, loading) = chat().thread_list.get();
    if !threads.is_empty() {
        return threads.into_iter().map(row).collect::<Vec<_>>().into_any();
    }
    let content = match loading {
        Loading::Busy => view! { <Spinner label=label("loading") /> }.into_any(),
        Loading::Idle => view! { <Text names="sg-label" text=label("noHistory") /> }.into_any(),
        Loading::Failed => view! {
            <Text names="sg-label" text=label("unreachable") />
            <Button names="sg-button" text=label("retry") press=|| chat().refresh_threads_soon() />
        }
        .into_any(),
    };
    view! { <Group names="sg-centered">{content}</Group> }.into_any()
}

fn row(thread: Conversation) -> AnyView {
    let age = age(((Date::now() - last_active(&thread)) / 60_000.0) as usize);
    let Conversation { id, title, .. } = thread;
    let text = if title.is_empty() {
        label("newConversation")
    } else {
        title
    };
    let press = move || {
        let (chat, id) = (chat(), id.clone());
        spawn_local(async move { chat.open(&id).await });
    };
    view! {
        <Button names="ago-chat-widget__thread" text press>
            <Text names="ago-chat-widget__thread-age" text=age />
        </Button>
    }
    .into_any()
}

fn age(minutes: usize) -> String {
    let (unit, count) = match minutes {
        ..HOUR => ("minutes", minutes),
        HOUR..DAY => ("hours", minutes / HOUR),
        DAY..WEEK => ("days", minutes / DAY),
        _ if minutes < 4 * WEEK => ("weeks", minutes / WEEK),
        _ => ("months", (minutes / (30 * DAY)).max(1)),
    };
    chat().host.age(unit, count)
}

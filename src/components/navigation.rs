//! The ways between the bubble's screens.

use leptos::prelude::*;

use super::controls::{Button, Group, Icon, aria, part};
use super::flow::When;
use super::icons;
use crate::widget::{Screen, chat, label};

#[component]
pub fn BackButton() -> impl IntoView {
    view! {
        <When is=|| chat().settings.is_bubble && chat().screen.get() == Screen::Chat>
            <Button names="ago-chat-widget__back sg-icon-button" icon=icons::BACK label=label("back") press=|| chat().go_back() />
        </When>
    }
}

/// Outside the bubble too a thread outlasts a reload, so there must be a way out of it.
fn can_start_anew() -> bool {
    let chat = chat();
    match chat.settings.is_bubble {
        true => chat.screen.get() != Screen::Home,
        false => {
            chat.settings.conversation_id.is_empty() && !chat.transcript().entries().is_empty()
        }
    }
}

#[component]
pub fn NewChatButton() -> impl IntoView {
    view! {
        <When is=can_start_anew>
            <Button
                names="ago-chat-widget__new sg-icon-button"
                icon=icons::PLUS
                label=label("newChat")
                press=|| chat().new_conversation()
            />
        </When>
    }
}

#[component]
pub fn Tabs() -> impl IntoView {
    view! {
        <When is=|| !chat().settings.hide_footer && chat().screen.get() != Screen::Chat>
            <Group names="ago-chat-widget__footer">
                {tab(Screen::Home, "home", icons::HOME)}
                {tab(Screen::History, "chats", icons::CHATS)}
            </Group>
        </When>
    }
}

fn tab(screen: Screen, key: &str, icon: &'static str) -> AnyView {
    let is_current = move || aria(chat().screen.get() == screen);
    view! {
        <button {..part("ago-chat-widget__tab")} type="button" aria-current=is_current on:click=move |_| chat().show(screen)>
            <Icon outline=icon />
            {label(key)}
        </button>
    }
    .into_any()
}

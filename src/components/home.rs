//! The bubble's first screen.

use leptos::prelude::*;

use super::controls::{Button, Group, Text};
use super::text::Markdown;
use crate::widget::chat;

#[component]
pub fn Home() -> impl IntoView {
    let chat = chat();
    let (text, source) = (
        chat.settings.home_title.clone(),
        chat.settings.subtitle.clone(),
    );
    let starters = chat.settings.starters.iter().cloned().map(|starter| {
        let press = move || crate::widget::chat().say(starter.message.clone());
        view! { <Button names="ago-chat-widget__starter" text=starter.label press /> }.into_any()
    });
    let starters: Vec<AnyView> = starters.collect();
    view! {
        <Group names="ago-chat-widget__home">
            <Text names="ago-chat-widget__home-title" text />
            <Markdown names="ago-chat-widget__subtitle" source />
            <Group names="ago-chat-widget__starters">{starters}</Group>
        </Group>
    }
}

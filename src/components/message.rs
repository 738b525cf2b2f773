use leptos::prelude::*;
use sago_core::transcript::Key;

use super::actions::Time;
use super::answer::Answer;
use super::controls::{Group, optional_text};
use super::files::Attachments;
use crate::widget::chat;

/// One entry of the thread. All its state is in the chat, so it can be dropped and drawn again.
#[component]
pub fn Message(key: Key) -> impl IntoView {
    let entry = chat().entry(key);
    if entry.is_answer() {
        return view! { <Answer key /> }.into_any();
    }
    let (text, at) = (
        entry.message.content.clone(),
        entry.message.created_at.clone(),
    );
    view! {
        <Group names="ago-message ago-message--user">
            <Attachments key />
            {optional_text("ago-message__content", Some(text))}
            <Time at />
        </Group>
    }
    .into_any()
}

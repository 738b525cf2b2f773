//! The views. They draw what [`Chat`] holds, and pass on what the visitor does.
//!
//! An element with only static markup would be built by `innerHTML`, which Trusted Types forbids.
//! A `{..part("name")}` on each avoids that, and a test checks the built files.

mod actions;
mod answer;
mod composer;
mod controls;
mod deferred;
mod failure;
mod files;
mod flow;
mod follow_ups;
mod history;
mod home;
mod icons;
mod message;
mod message_list;
mod navigation;
mod overlays;
mod sources;
mod text;
mod tool_call;
mod welcome;

use std::any::Any;

use composer::{ComposerTray, SendButton};
use deferred::deferred;
use home::Home;
use leptos::prelude::*;
use message_list::MessageList;
use navigation::{BackButton, NewChatButton, Tabs};
use overlays::ImageViewer;

use crate::hooks::use_effect;
use crate::lazy::lazy;
use crate::widget::{Block, Chat, Screen, chat};

lazy!(mod past_threads: fn() -> AnyView = || view! { <history::History /> }.into_any());

/// Fills the slots of the loader's frame. Dropping the result empties them.
pub fn mount(chat: Chat) -> Box<dyn Any> {
    type Slot = (&'static str, fn() -> AnyView);
    let slots: [Slot; 6] = [
        ("stage", || view! { <Stage /> }.into_any()),
        ("back", || view! { <BackButton /> }.into_any()),
        ("actions", || view! { <NewChatButton /> }.into_any()),
        ("tray", || {
            view! { <ImageViewer /><ComposerTray /> }.into_any()
        }),
        ("buttons", || view! { <SendButton /> }.into_any()),
        ("footer", || view! { <Tabs /> }.into_any()),
    ];
    // A page may mount one widget from the callback of another, which must not come to own it.
    let owner = Owner::default();
    let views = owner.with(|| {
        provide_context(StoredValue::new_local(chat.clone()));
        slots.map(|(name, view)| mount_to(chat.host.node(name), view))
    });
    Box::new((views, owner))
}

#[component]
fn Stage() -> impl IntoView {
    use_effect(Box::new(|| {
        let chat = chat();
        let screen = chat.screen.get();
        let is_blocked = screen == Screen::Chat && chat.block.get() != Block::None;
        chat.host
            .reflect(screen.name(), screen != Screen::History && !is_blocked);
    }));
    flow::switch(
        Box::new(|| chat().screen.get() as u32),
        Box::new(|screen| match Screen::ALL[screen as usize] {
            Screen::Home => view! { <Home /> }.into_any(),
            Screen::Chat => view! { <MessageList /> }.into_any(),
            Screen::History => deferred!(past_threads()),
        }),
    )
}

//! What stands around the loader's text area.

use leptos::prelude::*;

use super::controls::{Button, Group, Text};
use super::files::ComposerFiles;
use super::flow::live;
use super::icons;
use crate::hooks::use_distinct;
use crate::widget::{Block, Screen, chat, label};

/// Above the text area: its files, or the card that takes its place.
#[component]
pub fn ComposerTray() -> impl IntoView {
    view! {
        {chat().settings.allow_files.then(|| view! { <ComposerFiles /> }.into_any())}
        {live(blocked)}
    }
}

fn blocked() -> Option<AnyView> {
    let chat = chat();
    let text = label(match chat.block.get() {
        Block::None => return None,
        Block::FormPending => "ticket.formPending",
        Block::TicketFiled => "ticket.ticketCreatedBlocked",
    });
    let start_anew = || {
        let chat = crate::widget::chat();
        chat.new_conversation();
        chat.host
            .notify("toolCallForm.onNewConversation", &Default::default());
    };
    (chat.screen.get() == Screen::Chat).then(|| {
        view! {
            <Group names="ago-chat-blocked">
                <Text names="sg-label" text />
                <Button names="ago-chat-blocked__new sg-button" text=label("ticket.newConversation") press=start_anew />
            </Group>
        }
        .into_any()
    })
}

#[component]
pub fn SendButton() -> impl IntoView {
    let role = use_distinct(Box::new(|| SendRole::now() as u32));
    live(move || Some(SendRole::ALL[role.get() as usize].button()))
}

/// Send and Stop are one element, so a keyboard's focus stays on it.
#[derive(Clone, Copy)]
enum SendRole {
    Send,
    NothingToSend,
    Stop,
    Wait,
}

impl SendRole {
    const ALL: [Self; 4] = [Self::Send, Self::NothingToSend, Self::Stop, Self::Wait];

    fn now() -> Self {
        let chat = chat();
        chat.typed.track();
        let (draft, files) = (chat.host.draft(), chat.files.list().len());
        let is_busy = chat.screen.get() == Screen::Chat && chat.transcript().is_busy();
        match (is_busy, chat.settings.allow_stop) {
            _ if chat.can_submit(&draft, files) => Self::Send,
            (true, true) => Self::Stop,
            (true, false) => Self::Wait,
            (false, _) => Self::NothingToSend,
        }
    }

    fn button(self) -> AnyView {
        let (names, icon, key) = match self {
            Self::Stop => (
                "ago-chat-input__send ago-chat-input__send--stop",
                icons::STOP,
                "stop",
            ),
            Self::Wait => (
                "ago-chat-input__send ago-chat-input__send--wait",
                "",
                "answering",
            ),
            Self::Send | Self::NothingToSend => ("ago-chat-input__send", icons::ARROW_UP, "send"),
        };
        let press = move || match self {
            Self::Stop => {
                chat().host.keep_focus();
                drop(chat().stop());
            }
            _ => chat().submit(),
        };
        let disabled = matches!(self, Self::NothingToSend | Self::Wait);
        view! { <Button names icon label=label(key) disabled press /> }.into_any()
    }
}

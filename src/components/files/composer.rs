//! Attaching files to a message: by the button, by pasting and by dropping.

use leptos::ev::{Custom, paste};
use leptos::prelude::*;
use leptos_use_event_listener::use_event_listener;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, Event};

use super::picker::{FileButton, FileChips};
use super::transfer::split_directories;
use crate::hooks::own;
use crate::widget::{Chat, chat, label};

/// Gives the chips, and puts the button beside the text area.
pub fn composer_files() -> AnyView {
    let button: fn() -> AnyView = || {
        let label = label(if chat().settings.is_bubble {
            "attachFiles"
        } else {
            "attachFile"
        });
        view! { <FileButton names="ago-chat-input__attach sg-icon-button" files=|| chat().files.clone() label /> }.into_any()
    };
    own(Box::new(mount_to(chat().host.node("attach"), button)));
    accept_files(&chat());
    view! { <FileChips files=|| chat().files.clone() /> }.into_any()
}

/// Takes files that are pasted into the text area or dropped on the panel.
fn accept_files(chat: &Chat) {
    let (input, panel) = (chat.host.node("input"), chat.host.node("panel"));
    let take = {
        let files = chat.files.clone();
        move |event: &Event, data: DataTransfer| {
            event.prevent_default();
            let (transferred, directory_names) = split_directories(&data);
            files.add_transferred(transferred, &directory_names);
        }
    };
    let has_files = |data: &DataTransfer| data.types().includes(&"Files".into(), 0);

    let take_pasted = take.clone();
    let on_paste = move |event: ClipboardEvent| {
        // Office programs copy a picture of the text along with it.
        let is_text = |data: &DataTransfer| {
            ["text/plain", "text/html"].map(|kind| data.types().includes(&kind.into(), 0))
                == [true; 2]
        };
        let data = event.clipboard_data();
        if let Some(data) = data.filter(|data| has_files(data) && !is_text(data)) {
            take_pasted(&event, data);
        }
    };
    _ = use_event_listener(input, paste, on_paste);

    for name in ["dragover", "dragleave", "drop"] {
        let (take, target) = (take.clone(), panel.clone());
        let on_drag = move |event: DragEvent| {
            let data = event.data_transfer();
            let Some(data) = data.filter(has_files) else {
                return;
            };
            _ = target.toggle_attribute_with_force("data-dropping", name == "dragover");
            match name {
                "drop" => take(&event, data),
                _ => event.prevent_default(),
            }
        };
        _ = use_event_listener(panel.clone(), Custom::new(name), on_drag);
    }
}

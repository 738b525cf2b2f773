//! The lazy part for files. A composer that takes files loads it, so a sent file previews at once.

mod attachments;
mod composer;
pub mod picker;
mod transfer;

use attachments::attachments;
use composer::composer_files;
use leptos::prelude::*;
use sago_core::transcript::Key;

use super::deferred::deferred;
use super::flow::When;
use crate::lazy::lazy;
use crate::widget::chat;

/// For every view that draws a file.
const FILE_STYLE: &str = include_str!("../../../style/files.css");

#[derive(Clone, Copy)]
pub enum FileView {
    Composer,
    Message(Key),
}

lazy!(mod files: fn(FileView) -> AnyView = draw);

fn draw(which: FileView) -> AnyView {
    chat().host.adopt(FILE_STYLE);
    match which {
        FileView::Composer => composer_files(),
        FileView::Message(key) => attachments(key),
    }
}

#[component]
pub fn ComposerFiles() -> impl IntoView {
    deferred!(files(FileView::Composer))
}

#[component]
pub fn Attachments(key: Key) -> impl IntoView {
    view! {
        <When is=move || !chat().entry(key).message.attachments.is_empty()>
            {deferred!(files(FileView::Message(key)))}
        </When>
    }
}

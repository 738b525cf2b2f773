//! Choosing files, and the chips of those chosen.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{File, FileList, HtmlElement, HtmlInputElement};

use super::FILE_STYLE;
use super::attachments::image_or;
use crate::components::controls::{Button, Group, Icon, Notice, Text, built};
use crate::components::flow::{Read, each, live};
use crate::components::icons;
use crate::widget::{Picked, PickedFiles, chat, label};

fn files_of(list: Option<FileList>) -> Vec<File> {
    let Some(list) = list else { return Vec::new() };
    (0..list.length())
        .filter_map(|index| list.get(index))
        .collect()
}

/// A button that opens the system's file dialog. It has `text` or, like a [`Button`], only a `label`.
#[component]
pub fn FileButton(
    names: &'static str,
    #[prop(into)] files: Read<PickedFiles>,
    #[prop(optional)] text: Option<String>,
    #[prop(optional)] label: Option<String>,
) -> impl IntoView {
    let input = StoredValue::new_local(None);
    let keep = built(move |element| input.set_value(Some(element.clone())));
    let press = move || {
        if let Some(input) = input.get_value() {
            input.unchecked_ref::<HtmlElement>().click();
        }
    };
    let pick = move |event| {
        let input: HtmlInputElement = event_target(&event);
        files.get().add(files_of(input.files()));
        // Or picking the same file again would raise no event.
        input.set_value("");
    };
    view! {
        <input type="file" multiple hidden node_ref=keep on:change=pick />
        <Button names icon=icons::CLIP nostrip:text=text nostrip:label=label press />
    }
}

#[component]
pub fn FileChips(#[prop(into)] files: Read<PickedFiles>) -> impl IntoView {
    chat().host.adopt(FILE_STYLE);
    let (listed, refused) = (files.clone(), files.clone());
    let chips = each(
        Box::new(move || {
            listed
                .get()
                .list()
                .iter()
                .map(|picked| picked.serial)
                .collect()
        }),
        Box::new(move |serial| {
            let picked = files
                .get()
                .list()
                .into_iter()
                .find(|picked| picked.serial == serial);
            picked.map(|picked| chip(&picked, files.clone())).into_any()
        }),
    );
    let refusal = move || {
        let (text, files) = (refused.get().refusal(), refused.clone());
        let dismiss = move || {
            chat().host.keep_focus();
            files.get().add(Vec::new());
        };
        (!text.is_empty()).then(|| {
            view! {
                <Notice names="ago-chat-input__error" tone="danger" text>
                    <Button names="sg-icon-button" icon=icons::CLOSE label=label("dismiss") press=dismiss />
                </Notice>
            }
            .into_any()
        })
    };
    view! {
        {live(refusal)}
        <Group names="ago-chat-input__files">{chips}</Group>
    }
}

fn chip(picked: &Picked, files: Read<PickedFiles>) -> AnyView {
    let (preview, serial) = (picked.preview(), picked.serial);
    let glyph = || view! { <Icon outline=icons::FILE /> }.into_any();
    let thumbnail = image_or(&preview, Box::new(glyph), |_, image| image);
    let remove = move || {
        chat().host.keep_focus();
        files.get().remove(serial);
    };
    let name = label("removeFile").replace("{name}", &preview.name);
    view! {
        <Group names="ago-chat-input__file">
            {thumbnail}
            <Text names="sg-clipped" text=preview.name />
            <Button names="sg-icon-button" icon=icons::CLOSE label=name press=remove />
        </Group>
    }
    .into_any()
}

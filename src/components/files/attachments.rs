//! A message's files. Only what is known to be a raster image is shown; all else is a download.

use leptos::prelude::*;
use sago_core::attachment::is_inline_image;
use sago_core::model::Attachment;
use sago_core::transcript::Key;

use crate::components::controls::{Group, Icon, Link, Text, part};
use crate::components::flow::live;
use crate::components::icons;
use crate::driver::safe_attachment_url;
use crate::widget::chat;

pub fn attachments(key: Key) -> AnyView {
    live(move || {
        let entry = chat().entry(key);
        let files: Vec<AnyView> = entry.message.attachments.iter().map(file).collect();
        (!files.is_empty())
            .then(|| view! { <Group names="ago-message__attachments">{files}</Group> }.into_any())
    })
}

fn file(attachment: &Attachment) -> AnyView {
    let href = attachment
        .url
        .as_deref()
        .and_then(safe_attachment_url)
        .map(String::from);
    let (name, size) = (
        attachment.name.clone(),
        attachment
            .file_size
            .map(|bytes| chat().host.size(bytes as f64)),
    );
    let card = {
        let href = href.clone();
        move || {
            let (text, size) = (name.clone(), size.clone().unwrap_or_default());
            view! {
                <Link names="ago-message__file" href=href.clone() download=name.clone()>
                    <Icon outline=icons::FILE />
                    <Text names="sg-clipped" text />
                    <Text names="ago-message__file-size" text=size />
                </Link>
            }
            .into_any()
        }
    };
    image_or(attachment, Box::new(card), |href, image| {
        view! { <Link names="ago-message__image" href=Some(href)>{image}</Link> }.into_any()
    })
}

/// The image in its `frame`, if the file may be shown. Else, or if it will not decode, the `fallback`.
pub fn image_or(
    attachment: &Attachment,
    fallback: Box<dyn Fn() -> AnyView + Send>,
    frame: fn(String, AnyView) -> AnyView,
) -> AnyView {
    let content_type = attachment.content_type.as_deref().unwrap_or_default();
    let url = attachment.url.as_deref().and_then(safe_attachment_url);
    let Some(url) = url.filter(|_| is_inline_image(attachment.is_safe_image, content_type)) else {
        return fallback();
    };
    let (url, name, is_broken) = (
        url.to_owned(),
        attachment.name.clone(),
        RwSignal::new(false),
    );
    live(move || {
        Some(match is_broken.get() {
            true => fallback(),
            false => {
                let image = view! {
                    <img {..part("sg-image")} src=url.clone() alt=name.clone() on:error=move |_| is_broken.set(true) />
                };
                frame(url.clone(), image.into_any())
            }
        })
    })
}

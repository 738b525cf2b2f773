//! An image at full size, in a modal dialog.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, MouseEvent};

use super::Viewed;
use crate::components::controls::{Button, Group, Icon, Link, Text, built, part};
use crate::components::icons;
use crate::hooks::{own, use_effect};
use crate::widget::{chat, label};

pub fn viewer(viewed: Viewed) -> AnyView {
    let read = |name| Some(viewed.get()?.get_attribute(name)).flatten();
    let (src, name) = (read("src"), read("alt").unwrap_or_default());
    let dialog = StoredValue::new_local(None::<HtmlDialogElement>);
    let show = built(move |element| {
        let element: HtmlDialogElement = element.clone().unchecked_into();
        dialog.set_value(Some(element.clone()));
        // It has to be in the page first.
        own(Box::new(Timeout::new(0, move || _ = element.show_modal())));
    });
    // Closing it, unlike removing it, gives focus back to the image.
    let close = move || dialog.get_value().iter().for_each(HtmlDialogElement::close);
    let close_on_backdrop = move |click: MouseEvent| {
        let beside = event_target::<Element>(&click).matches("dialog, .sg-viewer-bar");
        if beside == Ok(true) {
            close();
        }
    };
    let visit = chat().visit();
    use_effect(Box::new(move || {
        if chat().visit() != visit {
            viewed.set(None);
        }
    }));
    let (href, text, alt) = (src.clone(), name.clone(), name.clone());
    view! {
        <dialog {..part("ago-image-viewer")} aria-label=name node_ref=show on:click=close_on_backdrop on:close=move |_| viewed.set(None)>
            <Group names="sg-viewer-bar">
                <Button names="ago-image-viewer__close sg-icon-button" icon=icons::CLOSE label=label("closeImage") press=close />
                <Text names="sg-clipped" text />
                <Link names="sg-button" href>
                    <Icon outline=icons::OUT />
                    <Text names="sg-label" text=label("openImage") />
                </Link>
            </Group>
            <img {..part("ago-image-viewer__image")} src=src alt=alt referrerpolicy="no-referrer" />
        </dialog>
    }
    .into_any()
}

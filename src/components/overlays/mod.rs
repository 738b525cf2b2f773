//! What a visitor may open from a message. All but this file is a lazy part.

mod report;
mod viewer;

use leptos::prelude::*;
use sago_core::transcript::Key;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent};

use super::controls::FORM_CONTROLS;
use super::deferred::deferred;
use super::flow::When;
use crate::hooks::use_listener;
use crate::lazy::lazy;
use crate::widget::chat;

lazy!(pub mod overlays: fn(Overlay) -> AnyView = draw);

type Viewed = RwSignal<Option<Element>, LocalStorage>;

#[derive(Clone, Copy)]
pub enum Overlay {
    Report(Key),
    Image(Viewed),
}

fn draw(overlay: Overlay) -> AnyView {
    chat().host.adopt(FORM_CONTROLS);
    chat()
        .host
        .adopt(include_str!("../../../style/overlays.css"));
    match overlay {
        Overlay::Report(key) => report::report(key),
        Overlay::Image(viewed) => viewer::viewer(viewed),
    }
}

/// Shows any image of the thread at full size when it is clicked.
#[component]
pub fn ImageViewer() -> impl IntoView {
    let viewed = Viewed::new_local(None);
    let host = chat().host.clone();
    let stage = host.node("stage");
    let on_click = move |click: Event| {
        if let Some(image) = host.image_to_view(click.unchecked_ref::<MouseEvent>()) {
            viewed.set(Some(image));
        }
    };
    use_listener(&stage, "click", Box::new(on_click));
    view! { <When is=move || viewed.read().is_some()>{deferred!(overlays(Overlay::Image(viewed)))}</When> }
}

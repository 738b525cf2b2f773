//! Markdown in a view.

use leptos::prelude::*;
use sago_core::transcript::Key;

use super::controls::{Built, built, part};
use crate::hooks::use_effect;
use crate::markdown;
use crate::widget::chat;

/// A text that never changes.
#[component]
pub fn Markdown(names: &'static str, source: String) -> impl IntoView {
    let draw = built(move |element| markdown::render(element, &source, &chat().markdown));
    view! { <Surface names draw /> }
}

/// An answer's text. Tokens reach it without waking it; it runs when the answer is revised.
#[component]
pub fn AnswerText(key: Key) -> impl IntoView {
    let draw = built(move |element| {
        let text = chat().draw_text(key, element);
        use_effect(Box::new(move || {
            let entry = chat().entry(key);
            text.view.replace(&entry.message.content);
            if !entry.is_open() {
                text.view.finish();
            }
        }));
    });
    view! { <Surface names="ago-message__content" draw /> }
}

/// An element whose children are not Leptos's to manage.
#[component]
pub fn Surface(names: &'static str, draw: Built) -> impl IntoView {
    view! { <div {..part(names)} node_ref=draw></div> }.into_any()
}

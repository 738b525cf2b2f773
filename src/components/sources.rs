use leptos::prelude::*;
use sago_core::model::Source;
use sago_core::transcript::Key;

use super::controls::{Group, Link, Text};
use super::flow::live;
use crate::driver::web_url;
use crate::widget::{chat, label};

/// The documents that an answer drew on.
#[component]
pub fn Sources(key: Key) -> impl IntoView {
    live(move || {
        let entry = chat().entry(key);
        let cards: Vec<AnyView> = entry.message.sources.iter().zip(1..).map(card).collect();
        (!cards.is_empty()).then(|| {
            view! { <Group names="ago-message__sources" role="group" label=label("sources")>{cards}</Group> }.into_any()
        })
    })
}

fn card((source, number): (&Source, usize)) -> AnyView {
    let text = source.title.clone();
    view! {
        <Link names="ago-message__source" href=web_url(source.url.as_deref())>
            <Text names="ago-message__source-number" text=number.to_string() />
            <Text names="sg-clipped" text />
        </Link>
    }
    .into_any()
}

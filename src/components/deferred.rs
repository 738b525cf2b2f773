//! A view whose code is in a lazy part.

use std::pin::Pin;

use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::controls::{Group, Spinner};
use super::failure::Setback;
use super::flow::switch;
use crate::widget::label;

type Download = fn() -> Pin<Box<dyn Future<Output = bool>>>;
type Draw = Box<dyn Fn() -> Option<AnyView> + Send + Sync>;

/// Calls the view function that a [`lazy!`](crate::lazy::lazy) part holds, once it is here.
///
/// ```ignore
/// lazy!(mod tickets: fn(Key) -> AnyView = ticket_form);
///
/// deferred!(tickets(key))
/// ```
macro_rules! deferred {
    ($part:ident($($argument:expr),*)) => {
        $crate::components::deferred::when_downloaded(
            || Box::pin(async { $part::load().await.is_ok() }),
            Box::new(move || $part::loaded().ok().map(|draw| draw($($argument),*))),
        )
    };
}

pub(crate) use deferred;

/// `draw` gives nothing until a `download` has succeeded.
pub fn when_downloaded(download: Download, draw: Draw) -> AnyView {
    // Even while a download may start, and odd once one has ended.
    let step = ArcRwSignal::new(0);
    let current = step.clone();
    let stand_in = move |now: u32| {
        let step = step.clone();
        if now.is_multiple_of(2) {
            spawn_local(async move {
                download().await;
                step.set(now + 1);
            });
            return view! { <Group names="sg-deferred"><Spinner label=label("loading") /></Group> }
                .into_any();
        }
        let retry = move || step.set(now + 1);
        view! { <Setback names="ago-message__error" text=label("partFailed") again="tryAgain" retry /> }.into_any()
    };
    switch(
        Box::new(move || current.get()),
        Box::new(move |now| draw().unwrap_or_else(|| stand_in(now))),
    )
}

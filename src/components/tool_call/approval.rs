//! Functions of the page that wait for the visitor's leave to run.

use leptos::prelude::*;
use sago_core::event::Invocation;
use sago_core::transcript::Key;

use super::confirmation::{Card, arguments};
use crate::components::controls::Text;
use crate::components::flow::each;
use crate::widget::{chat, label};

#[component]
pub(super) fn Approvals(answer: Key) -> impl IntoView {
    // A card's key is its place here, so it never comes to stand for another call.
    let seen = StoredValue::new(Vec::<Invocation>::new());
    let key_of = move |held: &Invocation| {
        let mut seen = seen.write_value();
        let known = seen.iter().position(|known| known == held);
        known.unwrap_or_else(|| {
            seen.push(held.clone());
            seen.len() - 1
        }) as u32
    };
    each(
        Box::new(move || chat().entry(answer).held.iter().map(key_of).collect()),
        Box::new(move |key| card(answer, seen.read_value()[key as usize].clone())),
    )
}

fn card(answer: Key, held: Invocation) -> AnyView {
    let is_sending = ArcRwSignal::new(false);
    let (is_decided, id) = (is_sending.clone(), held.invocation_id);
    let decide = Callback::new(move |yes| {
        is_decided.set(true);
        chat().host.keep_focus();
        chat().client.decide_function(&id, yes);
    });
    view! {
        <Card names="ago-toolcall-card ago-approval" answer yes="tool.approve" is_sending decide>
            <Text names="ago-toolcall-card__title" text=label("tool.approvalNeeded") />
            <Text names="ago-approval__function" text=held.function_name />
            {arguments(&held.arguments)}
        </Card>
    }
    .into_any()
}

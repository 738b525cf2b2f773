//! A contact form and the composer take turns.

use std::cell::RefCell;

use leptos::prelude::*;
use sago_core::ticket::is_sent;

use crate::components::controls::{Button, built, part};
use crate::components::flow::{Read, When, on_leave, switch};
use crate::components::tool_call::form::focus_soon;
use crate::components::tool_call::list::Place;
use crate::widget::{Block, chat, label};

/// Puts a card in the composer's place for as long as the current component lives.
pub(super) fn block_composer(block: Block) {
    // A newer form may be drawn before the one that it replaces has gone.
    let chat = chat();
    let claims = chat.kept("blocks", RefCell::<Vec<Block>>::default);
    claims.borrow_mut().push(block);
    chat.block.set(block);
    on_leave(Box::new(move || {
        let mut claims = claims.borrow_mut();
        if let Some(index) = claims.iter().position(|claim| *claim == block) {
            claims.remove(index);
        }
        chat.block
            .set(claims.last().copied().unwrap_or(Block::None));
    }));
}

/// A form that holds the composer's place until it is sent, or the visitor puts it off.
#[component]
pub(super) fn Pending(
    place: Place,
    /// Given the button that puts it off.
    draw: Box<dyn FnOnce(AnyView) -> AnyView>,
    #[prop(optional)] starts_collapsed: bool,
    /// While this is false, the form stays in view and the composer returns.
    #[prop(into, default = (|| true).into())]
    needs_input: Read<bool>,
) -> impl IntoView {
    // In a thread that has gone on past the form, the visitor has already done that.
    let is_past = !chat().is_last(place.answer);
    let saved_state = chat().kept(&place.name(), || {
        ArcRwSignal::new(is_past || starts_collapsed)
    });
    let is_put_off = RwSignal::from(ArcRwSignal::clone(&saved_state));
    let put_off = move || {
        chat().host.keep_focus();
        is_put_off.set(true);
    };
    let form = draw(view! { <Button names="ago-ticket-form__later sg-button" text=label("ticket.notNow") press=put_off /> }.into_any());
    let holder = StoredValue::new_local(None);
    let hold = built(move |element| holder.set_value(Some(element.clone())));
    let reopen = move || {
        is_put_off.set(false);
        if let Some(holder) = holder.get_value() {
            focus_soon(holder, ".sg-control, iframe, button");
        }
    };
    let state = move || (place.read(is_sent), is_put_off.get());
    let key = move || u32::from(state().0) * 2 + u32::from(state().1);
    let instead = move |_| match state() {
        (true, _) => ().into_any(),
        (_, true) => {
            let text = label("ticket.openForm");
            view! { <Button names="ago-ticket-form__open sg-button" text press=reopen /> }
                .into_any()
        }
        _ => {
            let block = || block_composer(Block::FormPending);
            let is = needs_input.clone();
            view! { <When is=move || is.get()>{block()}</When> }.into_any()
        }
    };
    view! {
        <div {..part("sg-stack")} hidden=move || key() != 0 node_ref=hold>{form}</div>
        {switch(Box::new(key), Box::new(instead))}
    }
    .into_any()
}

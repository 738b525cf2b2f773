//! An answer's tool calls. All but this file is a lazy part, which a plain answer never loads.

mod approval;
mod attempt;
mod confirmation;
mod custom;
mod field;
mod form;
mod list;
mod schema_form;
mod status_line;
mod ticket;

use leptos::prelude::*;
use sago_core::model::ToolCall;
use sago_core::transcript::Key;

use super::deferred::deferred;
use super::flow::When;
use crate::lazy::lazy;
use crate::widget::chat;

lazy!(mod tool_calls: fn(Key, Side, RwSignal<bool>) -> AnyView = list::calls);

/// Of the answer's text. What waits for the visitor stands below it, where they are reading.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Above,
    Below,
}

/// The calls, around the text that is its children.
#[component]
pub fn ToolCalls(key: Key, children: Children) -> impl IntoView {
    let has_calls = move || {
        let entry = chat().entry(key);
        let calls = &entry.message.tool_calls;
        !entry.held.is_empty() || !calls.iter().all(ToolCall::is_client_function)
    };
    // The side below shows how the download is going. The other only waits for it.
    let is_drawn = RwSignal::new(false);
    view! {
        <When is=move || is_drawn.get()>{deferred!(tool_calls(key, Side::Above, is_drawn))}</When>
        {children()}
        <When is=has_calls>{deferred!(tool_calls(key, Side::Below, is_drawn))}</When>
    }
}

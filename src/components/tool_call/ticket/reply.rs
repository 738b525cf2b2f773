//! Telling the agent that a ticket exists. This may be repeated, even by the next page. Making
//! the ticket never is.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use sago_core::json::{self, object};
use sago_core::model::{Ticket, ToolCall};
use sago_core::ticket::{is_sent, named_ticket};
use sago_core::transcript::Key;
use serde_json::Value;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::name_of;
use crate::driver::{from_js, js_error, to_js};
use crate::widget::{Chat, chat};

const RETRY_DELAYS_MS: [u32; 2] = [250, 750];

/// Shows the call as sent, completes it on the server, and tells the page.
pub(super) async fn conclude(chat: &Chat, answer: Key, call: ToolCall, data: Value, values: Value) {
    let (mode, said) = match call.is_embed() {
        true => ("embed", "ticket.embeddedFormSubmitted"),
        false => ("form", "ticket.ticketSubmitted"),
    };
    let mut submission = object([
        ("toolCallId", call.id.as_str().into()),
        ("toolName", call.tool_name.as_str().into()),
        ("mode", mode.into()),
        ("values", values),
    ]);
    chat.host.keep_focus();
    chat.jump.notify();
    chat.host.announce_text(&chat.host.label(said));
    if let Some(ticket) = complete(chat, answer, call, data).await {
        submission["ticket"] = json::value(&ticket);
    }
    chat.host
        .notify("toolCallForm.onSubmitted", &to_js(&submission));
}

/// Completes `call` if the last page could not.
pub(super) fn resend(answer: Key, call: ToolCall) {
    let chat = chat();
    let unsent = from_js(&chat.host.unsent_reply(), "").unwrap_or_default();
    if unsent["call"] == name_of(&chat, &call) && !is_sent(&call) {
        spawn_local(
            async move { drop(complete(&chat, answer, call, unsent["data"].clone()).await) },
        );
    }
}

async fn complete(chat: &Chat, answer: Key, mut call: ToolCall, data: Value) -> Option<Ticket> {
    let is_open = || chat.transcript().entry(answer).is_some();
    let mut settle = |ticket: &Value| {
        let record = object([("success", true.into()), ("ticket", ticket.clone())]);
        let named = named_ticket(&record);
        call.data = Some(record);
        chat.settle_call(answer, &call);
        (named, call.clone())
    };
    let (ticket, call) = settle(&data);
    // After a sign-out, nothing more is stored or sent for the visitor who left.
    let visitor = chat.client.visitor();
    let is_same_visitor = || chat.client.visitor() == visitor;
    if is_open() {
        let unsent = object([
            ("call", name_of(chat, &call).into()),
            ("data", data.clone()),
        ]);
        chat.host.set_unsent_reply(&to_js(&unsent));
    }
    let mut delays = RETRY_DELAYS_MS.into_iter();
    while is_same_visitor() {
        let error = match chat.submit_call(&call.id, data.clone()).await {
            Ok(receipt) => {
                chat.host.set_unsent_reply(&JsValue::UNDEFINED);
                return ticket.or_else(|| {
                    let Ticket { id, url } = named_ticket(&receipt)?;
                    settle(&object([
                        ("ticket_id", id.into()),
                        ("ticket_url", url.into()),
                    ]))
                    .0
                });
            }
            Err(error) => error,
        };
        let is_refusal =
            error.code == "form_refused" || matches!(error.status, Some(400..=428 | 430..=499));
        let Some(delay) = delays.next().filter(|_| !is_refusal) else {
            chat.host.notify("toolCallForm.onError", &js_error(error));
            break;
        };
        TimeoutFuture::new(delay).await;
    }
    ticket
}

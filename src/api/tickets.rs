//! The requests behind a ticket form.

use js_sys::Promise;
use sago_core::json::{self, lenient};
use sago_core::model::{NewTicket, ServerConfig, Ticket};
use sago_core::wire::Operation;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use super::client::{Core, uploads};
use super::extras::extras;
use crate::driver::{from_js, to_js};

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = serverConfig)]
    pub fn server_config(&self) -> Result<Promise, JsValue> {
        Ok((extras()?.server_config)(self))
    }

    #[wasm_bindgen(js_name = createTicket)]
    pub fn create_ticket(&self, ticket: &JsValue, files: Vec<JsValue>) -> Result<Promise, JsValue> {
        (extras()?.create_ticket)(self, ticket, files)
    }
}

pub(super) fn server_config(core: &Core) -> Promise {
    core.request(Operation::Config, |_, body| {
        Ok(to_js(&lenient::<ServerConfig>(&body)))
    })
}

pub(super) fn create_ticket(
    core: &Core,
    ticket: &JsValue,
    files: Vec<JsValue>,
) -> Result<Promise, JsValue> {
    let mut ticket = from_js(ticket, "ticket")?;
    // The wire has only text, so a list or an object goes as JSON.
    let fields = ticket.get_mut("customFields").and_then(Value::as_array_mut);
    for field in fields.into_iter().flatten() {
        if let Some(value @ (Value::Array(_) | Value::Object(_))) = field.get_mut("value") {
            *value = json::text(value).into();
        }
    }
    let ticket = NewTicket {
        files: uploads(files),
        ..lenient(&ticket)
    };
    Ok(core.request(Operation::CreateTicket(ticket), |_, body| {
        Ok(to_js(&Ticket::read(&body)?))
    }))
}

//! The parts of the client's API that a plain chat never calls, as one lazy part.

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::client::Core;
use super::forms::{self, FormRule};
use super::functions::{self, Controls, Routes};
use super::tickets;
use crate::driver::js_error;
use crate::lazy::lazy;

type Answer<T = JsValue> = Result<T, JsValue>;

#[derive(Clone, Copy)]
pub struct Extras {
    pub validate_arguments: fn(&JsValue, &JsValue) -> Answer<Option<String>>,
    pub form_rule: fn(FormRule, &JsValue, &JsValue, &JsValue) -> Answer,
    pub server_config: fn(&Core) -> Promise,
    pub create_ticket: fn(&Core, &JsValue, Vec<JsValue>) -> Answer<Promise>,
    pub resolve_route: fn(&Routes, &JsValue) -> Answer,
    pub judge_control: fn(&Controls, &str, &JsValue, &JsValue) -> Answer,
    pub fit_page_data: fn(&JsValue, &JsValue, Option<f64>) -> Answer,
}

lazy!(mod client_extras: Extras = Extras {
    validate_arguments: functions::validate_arguments,
    form_rule: forms::apply,
    server_config: tickets::server_config,
    create_ticket: tickets::create_ticket,
    resolve_route: functions::resolve_route,
    judge_control: functions::judge_control,
    fit_page_data: functions::fit_page_data,
}, load_embedded);

/// TypeScript awaits this before any call that needs [`extras`].
#[wasm_bindgen(js_name = loadExtras)]
pub async fn load_extras() -> Answer<()> {
    client_extras::load().await.map(drop).map_err(js_error)
}

#[wasm_bindgen(js_name = loadEmbeddedExtras)]
pub fn load_embedded_extras() -> Answer<()> {
    client_extras::load_embedded().map(drop).map_err(js_error)
}

pub(super) fn extras() -> Answer<Extras> {
    client_extras::loaded().map_err(js_error)
}

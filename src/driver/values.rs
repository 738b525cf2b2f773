//! Values across the JavaScript boundary. They travel as JSON, so callers get plain objects.

use js_sys::JSON;
use sago_core::error::Error;
use sago_core::json;
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "#errors")]
extern "C" {
    #[wasm_bindgen(js_name = errorFrom)]
    fn error_from(failure: JsValue, cause: &JsValue) -> JsValue;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = JSON)]
    fn stringify(value: &JsValue) -> Result<Option<String>, JsValue>;
}

pub fn to_js(value: &impl serde::Serialize) -> JsValue {
    parse_js(&json::text(value))
}

pub(super) fn parse_js(text: &str) -> JsValue {
    JSON::parse(text).unwrap_or_default()
}

/// Reads the argument `name`. `undefined` reads as null.
pub fn from_js(value: &JsValue, name: &str) -> Result<Value, JsValue> {
    let value = match stringify(value) {
        Ok(None) => Some(Value::Null),
        Ok(Some(text)) => json::parse(&text),
        Err(_) => None,
    };
    let expected = "plain data: no cycle, no BigInt, and under 128 levels deep";
    value.ok_or_else(|| js_error(Error::argument(name, expected)))
}

/// An instance of the `AgoError` subclass that stands for `error`.
pub fn js_error(error: Error) -> JsValue {
    let cause = error.cause.as_ref().and_then(|cause| cause.get());
    error_from(to_js(&error), cause.unwrap_or(&JsValue::UNDEFINED))
}

//! The rules of arguments, navigation, page state and results. TypeScript holds the page's callbacks.

use sago_core::functions::navigation::{self, Route};
use sago_core::functions::page_state::{self, Control};
use sago_core::functions::{find_argument_error, result};
use sago_core::json::{self, lenient, object};
use wasm_bindgen::prelude::*;

use super::extras::extras;
use crate::driver::{from_js, js_error, to_js};
use crate::regexp::match_pattern;

#[wasm_bindgen]
pub struct Routes(Vec<Route>);

#[wasm_bindgen]
impl Routes {
    #[wasm_bindgen(constructor)]
    pub fn new(routes: &JsValue) -> Result<Self, JsValue> {
        Ok(Self(lenient(&from_js(routes, "routes")?)))
    }

    pub fn schema(&self) -> Result<JsValue, JsValue> {
        Ok(to_js(&navigation::function(&self.0).map_err(js_error)?))
    }

    /// The function's result, which holds the path to open if there is one.
    pub fn resolve(&self, arguments: &JsValue) -> Result<JsValue, JsValue> {
        (extras()?.resolve_route)(self, arguments)
    }

    #[wasm_bindgen(js_name = nameAt)]
    pub fn name_at(&self, pathname: &str) -> Option<String> {
        navigation::route_at(&self.0, pathname).map(|route| route.name.clone())
    }
}

#[wasm_bindgen]
pub struct Controls(Vec<Control>);

#[wasm_bindgen]
impl Controls {
    #[wasm_bindgen(constructor)]
    pub fn new(controls: &JsValue) -> Result<Self, JsValue> {
        Ok(Self(lenient(&from_js(controls, "controls")?)))
    }

    /// The setter, then the reader if the page has `data`.
    pub fn schemas(&self, name: &str, data: Option<String>) -> JsValue {
        let mut schemas = vec![page_state::setter(name, &self.0, data.as_deref())];
        schemas.extend(data.map(|data| page_state::reader(name, &data)));
        to_js(&schemas)
    }

    pub fn judge(
        &self,
        name: &str,
        value: &JsValue,
        current: &JsValue,
    ) -> Result<JsValue, JsValue> {
        (extras()?.judge_control)(self, name, value, current)
    }
}

#[wasm_bindgen(js_name = areExtrasLoaded)]
pub fn are_extras_loaded() -> bool {
    extras().is_ok()
}

/// The error for `arguments` that violate the JSON Schema `parameters`, if they do.
#[wasm_bindgen(js_name = validateArguments)]
pub fn validate_arguments_lazily(
    parameters: &JsValue,
    arguments: &JsValue,
) -> Result<Option<String>, JsValue> {
    (extras()?.validate_arguments)(parameters, arguments)
}

/// The JSON text of what stands in for a result that is too large.
#[wasm_bindgen(js_name = resultStandIn)]
pub fn result_stand_in(result: &str, max_bytes: Option<f64>) -> Option<String> {
    result::stand_in(result, cap(max_bytes)).map(|stand_in| json::text(&stand_in))
}

#[wasm_bindgen(js_name = withPageData)]
pub fn with_page_data(
    envelope: &JsValue,
    data: &JsValue,
    max_bytes: Option<f64>,
) -> Result<JsValue, JsValue> {
    (extras()?.fit_page_data)(envelope, data, max_bytes)
}

pub(super) fn validate_arguments(
    parameters: &JsValue,
    arguments: &JsValue,
) -> Result<Option<String>, JsValue> {
    let (parameters, arguments) = (
        from_js(parameters, "parameters")?,
        from_js(arguments, "arguments")?,
    );
    Ok(find_argument_error(&parameters, &arguments, match_pattern))
}

pub(super) fn resolve_route(routes: &Routes, arguments: &JsValue) -> Result<JsValue, JsValue> {
    let outcome = navigation::resolve(&routes.0, &from_js(arguments, "arguments")?);
    Ok(to_js(&match outcome {
        Ok(path) => object([("success", true.into()), ("navigatedTo", path.into())]),
        Err(error) => object([("success", false.into()), ("error", error.into())]),
    }))
}

pub(super) fn judge_control(
    controls: &Controls,
    name: &str,
    value: &JsValue,
    current: &JsValue,
) -> Result<JsValue, JsValue> {
    // JSON would turn these into null, which is skipped in silence.
    if value.as_f64().is_some_and(|number| !number.is_finite()) {
        return Ok(to_js(&page_state::Verdict::Rejected(format!(
            "\"{name}\" must be finite."
        ))));
    }
    let current = from_js(current, name).ok();
    Ok(to_js(&page_state::judge(
        &controls.0,
        name,
        &from_js(value, name)?,
        current.as_ref(),
    )))
}

pub(super) fn fit_page_data(
    envelope: &JsValue,
    data: &JsValue,
    max_bytes: Option<f64>,
) -> Result<JsValue, JsValue> {
    let (envelope, data) = (from_js(envelope, "result")?, from_js(data, "data")?);
    Ok(to_js(&result::with_page_data(
        envelope,
        data,
        cap(max_bytes),
    )))
}

fn cap(max_bytes: Option<f64>) -> usize {
    max_bytes.map_or(result::DEFAULT_MAX_BYTES, |bytes| bytes as usize)
}

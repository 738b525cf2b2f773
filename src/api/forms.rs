//! The rules of a form collector. TypeScript holds its store and its callbacks.

use sago_core::form::{self, Form};
use sago_core::json::{self, Object, lenient};
use sago_core::model::ToolCall;
use wasm_bindgen::prelude::*;

use super::extras::extras;
use crate::driver::{from_js, js_error, to_js};

/// What to work out about a form. The two further arguments of [`form_rule`] are given with each.
#[wasm_bindgen]
pub enum FormRule {
    /// Checks the form.
    Schemas,
    DefinitionEntry,
    /// The values.
    Status,
    /// The values, and whether they were submitted.
    ProgressEntry,
    /// The values, and whether they were submitted.
    IsDue,
    /// The values, and the patch.
    Patch,
    /// The values of a failed attempt, if any, and the tool calls.
    Replay,
    /// The values, and `{calls, known}`: the tool calls, and the ids of those that the values reflect.
    CatchUp,
}

#[wasm_bindgen(js_name = formRule)]
pub fn form_rule(
    rule: FormRule,
    form: &JsValue,
    values: &JsValue,
    other: &JsValue,
) -> Result<JsValue, JsValue> {
    (extras()?.form_rule)(rule, form, values, other)
}

pub(super) fn apply(
    rule: FormRule,
    form: &JsValue,
    values: &JsValue,
    other: &JsValue,
) -> Result<JsValue, JsValue> {
    let form: Form = lenient(&from_js(form, "options")?);
    let has_values = !values.is_undefined();
    let values: Object = json::into_object(from_js(values, "values")?);
    Ok(match rule {
        FormRule::Schemas => {
            form.check().map_err(js_error)?;
            to_js(&form.functions())
        }
        FormRule::DefinitionEntry => to_js(&form.definition_entry()),
        FormRule::Status => to_js(&form::status(&form.schema, &values)),
        FormRule::ProgressEntry => to_js(&form.progress_entry(values, other.is_truthy())),
        FormRule::IsDue => form.is_due(&values, other.is_truthy()).into(),
        FormRule::Patch => to_js(&form.patch(values, &from_js(other, "patch")?)),
        FormRule::Replay => {
            let calls: Vec<ToolCall> = lenient(&from_js(other, "toolCalls")?);
            to_js(&form.replay(&calls, has_values.then_some(&values)))
        }
        FormRule::CatchUp => {
            let news = from_js(other, "toolCalls")?;
            let calls: Vec<ToolCall> = lenient(&news["calls"]);
            let known = lenient(&news["known"]);
            to_js(&form.catch_up(values, &calls, known))
        }
    })
}

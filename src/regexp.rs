//! JSON Schema patterns, matched by the JavaScript engine.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Unlike that of `js_sys::RegExp`, this constructor returns its `SyntaxError`.
    type RegExp;

    #[wasm_bindgen(catch, constructor)]
    fn new(pattern: &str, flags: &str) -> Result<RegExp, JsValue>;

    #[wasm_bindgen(method)]
    fn test(this: &RegExp, text: &str) -> bool;
}

/// A [`PatternMatcher`](sago_core::schema::PatternMatcher).
pub fn match_pattern(pattern: &str, text: &str) -> Option<bool> {
    // Unicode mode rejects escapes that schemas in use contain, such as `\-` outside a class.
    let regexp = RegExp::new(pattern, "u").or_else(|_| RegExp::new(pattern, ""));
    Some(regexp.ok()?.test(text))
}

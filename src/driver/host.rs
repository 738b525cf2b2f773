//! The page's side of a client: its listeners, functions and context. See `js/client/host.ts`.

use js_sys::Promise;
use sago_core::client::Page;
use sago_core::json;
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// None of its methods throws, though any may run the page's code.
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method)]
    pub(super) fn emit(this: &Host, name: &str, payload: JsValue, turn: Option<u32>);

    #[wasm_bindgen(method, js_name = emitChunk)]
    pub(super) fn emit_chunk(this: &Host, content: &str, turn: u32);

    #[wasm_bindgen(method)]
    pub(super) fn hears(this: &Host, name: &str) -> bool;

    #[wasm_bindgen(method, js_name = describePage)]
    fn describe_page(this: &Host) -> String;

    /// Returns a string or `undefined`, or a promise of either while the validator is loading.
    #[wasm_bindgen(method, js_name = findArgumentError)]
    pub(super) fn find_argument_error(this: &Host, invocation: JsValue) -> JsValue;

    #[wasm_bindgen(method, js_name = needsApproval)]
    pub(super) fn needs_approval(this: &Host, invocation: JsValue) -> bool;

    /// Promises the result's JSON text, or rejects with the reason as text.
    #[wasm_bindgen(method)]
    pub(super) fn run(this: &Host, invocation: JsValue) -> Promise;

    #[wasm_bindgen(method, js_name = passGate)]
    pub(super) fn pass_gate(this: &Host, ids: JsValue) -> Promise;

    #[wasm_bindgen(method, js_name = freshJwt)]
    pub(super) fn fresh_jwt(this: &Host) -> Promise;

    #[wasm_bindgen(method, js_name = readIds)]
    pub(super) fn read_ids(this: &Host) -> JsValue;

    #[wasm_bindgen(method, js_name = writeIds)]
    pub(super) fn write_ids(this: &Host, stored: JsValue);

    #[wasm_bindgen(method, js_name = forgetVisitor)]
    pub(super) fn forget_visitor(this: &Host);

    #[wasm_bindgen(method)]
    pub(super) fn warn(this: &Host, message: &str);

    pub(super) type WeakRef;

    #[wasm_bindgen(constructor)]
    pub(super) fn new(host: &Host) -> WeakRef;

    #[wasm_bindgen(method, js_name = deref)]
    pub(super) fn host(this: &WeakRef) -> Host;
}

impl Host {
    /// Runs the page's context providers, so the core must not be borrowed.
    pub(super) fn page(&self) -> Page {
        let described = json::parse(&self.describe_page()).unwrap_or_default();
        let part = |text: &Value| {
            let part = json::parse(text.as_str()?);
            if part.is_none() {
                self.warn(
                    "A function or a context entry is nested 128 levels deep, so it was left out.",
                );
            }
            part
        };
        let mut page = Page {
            path: json::lenient(&described["path"]),
            ..Page::default()
        };
        for schema in json::items(&described["functions"]).iter().filter_map(part) {
            page.functions.push(json::lenient(&schema));
        }
        for pair in json::items(&described["context"]) {
            if let Some(entry) = part(&pair[1]) {
                page.context.insert(json::lenient(&pair[0]), entry);
            }
        }
        page
    }
}

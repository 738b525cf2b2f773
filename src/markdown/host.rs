//! The browser glue in js/markdown/host.ts.

use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

#[wasm_bindgen(raw_module = "../../js/markdown/host.ts")]
extern "C" {
    #[wasm_bindgen(js_name = englishLabel)]
    pub fn english_label(key: &str) -> String;

    #[wasm_bindgen(js_name = addCopyButton)]
    pub fn add_copy_button(block: &Element, label: &str, copied_label: &str);

    pub fn highlight(code: &Element, is_complete: bool);

    #[wasm_bindgen(js_name = fitTable)]
    pub fn fit_table(table: &Element, is_complete: bool);

    #[wasm_bindgen(js_name = splitLongClusters)]
    pub fn split_long_clusters(node: &Node, added: &str);

    #[wasm_bindgen(js_name = invalidateDirection)]
    pub fn invalidate_direction(root: &Element, node: &Node);

    #[wasm_bindgen(js_name = updateDirections)]
    pub fn update_directions(root: &Element);

    #[wasm_bindgen(js_name = originOf)]
    pub fn origin_of(address: &str) -> Option<String>;

    #[wasm_bindgen(js_name = needsEntities)]
    pub fn needs_entities(text: &str) -> bool;

    #[wasm_bindgen(js_name = loadEntities)]
    pub fn load_entities(done: JsValue);

    /// Gives nothing until the sanitizer is loaded.
    pub fn sanitize(steps: &str) -> Option<String>;

    /// Calls `done` once, with whether it loaded.
    #[wasm_bindgen(js_name = loadSanitizer)]
    pub fn load_sanitizer(done: JsValue);
}

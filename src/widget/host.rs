//! The page's side of a widget: the class `Host` of js/widget/host.ts.

use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, MouseEvent};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "object")]
    pub type Host;

    #[wasm_bindgen(method)]
    pub fn label(this: &Host, key: &str) -> String;

    #[wasm_bindgen(method)]
    pub fn age(this: &Host, unit: &str, count: usize) -> String;

    #[wasm_bindgen(method)]
    pub fn size(this: &Host, bytes: f64) -> String;

    #[wasm_bindgen(method)]
    pub fn notify(this: &Host, callback: &str, argument: &JsValue) -> bool;

    #[wasm_bindgen(method)]
    pub fn node(this: &Host, name: &str) -> HtmlElement;

    #[wasm_bindgen(method, getter)]
    pub fn draft(this: &Host) -> String;

    #[wasm_bindgen(method, setter)]
    pub fn set_draft(this: &Host, text: &str);

    #[wasm_bindgen(method)]
    pub fn reflect(this: &Host, screen: &str, has_composer: bool);

    #[wasm_bindgen(method, js_name = keepFocus)]
    pub fn keep_focus(this: &Host);

    #[wasm_bindgen(method, js_name = allowsMotion)]
    pub fn allows_motion(this: &Host) -> bool;

    #[wasm_bindgen(method)]
    pub fn grow(this: &Host);

    #[wasm_bindgen(method)]
    pub fn announce(this: &Host, answer: Option<&Element>);

    #[wasm_bindgen(method, js_name = isTranslated)]
    pub fn is_translated(this: &Host) -> bool;

    #[wasm_bindgen(method, js_name = announceText)]
    pub fn announce_text(this: &Host, text: &str);

    #[wasm_bindgen(method, js_name = addLabels)]
    pub fn add_labels(this: &Host, json: &str);

    #[wasm_bindgen(method)]
    pub fn adopt(this: &Host, css: &str);

    #[wasm_bindgen(method)]
    pub fn stamp(this: &Host, place: &Element, at: JsValue);

    #[wasm_bindgen(method, js_name = copyAnswer)]
    pub fn copy_answer(this: &Host, click: &MouseEvent, text: &str);

    #[wasm_bindgen(method, js_name = imageToView)]
    pub fn image_to_view(this: &Host, click: &MouseEvent) -> Option<Element>;

    #[wasm_bindgen(method, js_name = fillSlot)]
    pub fn fill_slot(this: &Host, slot: &Element, call: JsValue, reply: JsValue) -> bool;

    #[wasm_bindgen(method, js_name = emptySlot)]
    pub fn empty_slot(this: &Host, slot: &Element);

    #[wasm_bindgen(method, js_name = frameUrl)]
    pub fn frame_url(this: &Host) -> String;

    #[wasm_bindgen(method, getter, js_name = awaitsForms)]
    pub fn awaits_forms(this: &Host) -> bool;

    #[wasm_bindgen(method, js_name = retryForm)]
    pub fn retry_form(this: &Host, name: &str);

    #[wasm_bindgen(method, getter, js_name = unsentReply)]
    pub fn unsent_reply(this: &Host) -> JsValue;

    #[wasm_bindgen(method, setter, js_name = unsentReply)]
    pub fn set_unsent_reply(this: &Host, reply: &JsValue);

    #[wasm_bindgen(method, js_name = enteredIn)]
    pub fn entered_in(this: &Host, call: &str) -> JsValue;

    #[wasm_bindgen(method, js_name = keepEntered)]
    pub fn keep_entered(this: &Host, call: &str, field: &str, value: &str);

    #[wasm_bindgen(method, js_name = storedOwner)]
    pub fn stored_owner(this: &Host) -> Option<String>;

    #[wasm_bindgen(method)]
    pub fn recall(this: &Host) -> JsValue;

    #[wasm_bindgen(method)]
    pub fn remember(this: &Host, state: JsValue);

    #[wasm_bindgen(method, js_name = recordThread)]
    pub fn record_thread(this: &Host, id: &str, at: f64);

    #[wasm_bindgen(method)]
    pub fn forget(this: &Host);

    #[wasm_bindgen(method, js_name = tellTabs)]
    pub fn tell_tabs(this: &Host, thread: &str, news: &str);

    #[wasm_bindgen(method, js_name = setThreads)]
    pub fn set_threads(this: &Host, threads: JsValue);
}

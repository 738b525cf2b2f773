//! The rules of attachments and of the stored session.

use sago_core::{attachment, session};
use wasm_bindgen::prelude::*;

use crate::driver;

#[wasm_bindgen(js_name = isSafeAttachmentUrl)]
pub fn is_safe_attachment_url(url: &str) -> bool {
    driver::safe_attachment_url(url).is_some()
}

#[wasm_bindgen(js_name = isInlineImage)]
pub fn is_inline_image(is_safe_image: bool, content_type: &str) -> bool {
    attachment::is_inline_image(is_safe_image, content_type)
}

#[wasm_bindgen(js_name = formatSize)]
pub fn format_size(bytes: f64) -> String {
    attachment::format_size(bytes as u64)
}

#[wasm_bindgen(js_name = randomUuid)]
pub fn random_uuid() -> String {
    driver::random_uuid()
}

#[wasm_bindgen(js_name = activeThread)]
pub fn active_thread(record: &str, anonymous_id: &str, ttl_ms: f64) -> Option<String> {
    session::active_thread(record, anonymous_id, js_sys::Date::now(), ttl_ms)
}

#[wasm_bindgen(js_name = isForeignRecord)]
pub fn is_foreign_record(record: &str, anonymous_id: &str) -> bool {
    session::is_foreign_record(record, anonymous_id)
}

#[wasm_bindgen(js_name = threadRecord)]
pub fn thread_record(id: Option<String>, at_ms: f64, owner_id: Option<String>) -> String {
    let at_ms = at_ms.is_finite().then_some(at_ms as i64);
    session::thread_record(id.as_deref(), at_ms, owner_id.as_deref())
}

//! The locks and markers of client functions. See `js/client/call-claims.ts`.

use js_sys::{Date, Promise};
use sago_core::client::{CallId, Marker};
use sago_core::event::Invocation;
use wasm_bindgen::prelude::*;

use super::{Client, Host, to_js};

#[wasm_bindgen]
extern "C" {
    /// None of its methods throws.
    pub(super) type CallClaims;

    #[wasm_bindgen(method, getter)]
    pub(super) fn claims(this: &Host) -> CallClaims;

    #[wasm_bindgen(method, getter, js_name = isEnabled)]
    pub(super) fn is_enabled(this: &CallClaims) -> bool;

    #[wasm_bindgen(method)]
    fn lock(this: &CallClaims, key: &str) -> Promise;

    #[wasm_bindgen(method)]
    pub(super) fn unlock(this: &CallClaims, key: &str);

    #[wasm_bindgen(method, js_name = removeMarkers)]
    pub(super) fn remove_markers(this: &CallClaims, before_ms: f64);

    #[wasm_bindgen(method, js_name = readMarker)]
    fn read_marker(this: &CallClaims, key: &str) -> Option<String>;

    #[wasm_bindgen(method, js_name = writeMarker)]
    fn write_marker(this: &CallClaims, key: &str, text: &str);
}

impl Client {
    pub(super) fn validate_call(&self, call: CallId, invocation: Invocation) {
        let error = self.host.find_argument_error(to_js(&invocation));
        match error.dyn_into::<Promise>() {
            Ok(pending) => self.after(
                pending,
                Box::new(move |client, error| {
                    client.route_call(call, &invocation, &error.unwrap_or_else(|it| it));
                }),
            ),
            Err(error) => self.route_call(call, &invocation, &error),
        }
    }

    fn route_call(&self, call: CallId, invocation: &Invocation, argument_error: &JsValue) {
        if let Some(error) = argument_error.as_string() {
            return self.core().handle_invalid_call(call, error);
        }
        let needs_approval = self.host.needs_approval(to_js(invocation));
        let key = self.core().get_claim_key(call).filter(|_| needs_approval);
        match key.and_then(|key| self.host.claims().read_marker(&key)) {
            Some(_) => self.core().handle_marked_call(call),
            None => self.core().handle_judgement(call, needs_approval),
        }
    }

    pub(super) fn lock_call(&self, call: CallId, key: String) {
        self.after(
            self.host.claims().lock(&key),
            Box::new(move |client, _| {
                let text = client.host.claims().read_marker(&key);
                let marker = text.as_deref().map(Marker::parse);
                client.core().handle_lock(call, key, marker);
            }),
        );
    }

    pub(super) fn store_marker(&self, key: &str, marker: &Marker) {
        let text = marker.to_text(Date::now());
        self.host.claims().write_marker(key, &text);
    }
}

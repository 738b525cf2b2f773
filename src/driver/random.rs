//! Ids that nobody can guess.

use std::cell::RefCell;

use js_sys::Uint8Array;
use sago_core::session;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Unlike `crypto.randomUUID`, this exists on pages served over plain HTTP.
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues)]
    fn get_random_values(bytes: &Uint8Array);
}

thread_local! {
    /// A turn needs several ids, and a call for random bytes costs the same whatever their number.
    static UNUSED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

pub fn random_uuid() -> String {
    UNUSED.with_borrow_mut(|unused| {
        if unused.is_empty() {
            let fresh = Uint8Array::new_with_length(1024);
            get_random_values(&fresh);
            *unused = fresh.to_vec();
        }
        session::uuid(std::array::from_fn(|_| unused.pop().unwrap_throw()))
    })
}

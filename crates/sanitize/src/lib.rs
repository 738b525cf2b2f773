//! Untrusted HTML in, a safe tree out.
//!
//! ammonia is larger than the whole widget, so this is a wasm module of its own that few pages ever load.

mod blocks;
mod clean;

use sago_markdown::steps;
use wasm_bindgen::prelude::*;

/// A [`sago_markdown::Sanitizer`]. The marked place stays marked, unless a raw element spans it.
#[wasm_bindgen]
pub fn sanitize(raw: &str) -> String {
    let (tokens, place) = steps::decode(raw);
    let (tokens, place) = blocks::sanitize_blocks(tokens, place.unwrap_or(0));
    steps::encode(&tokens, place)
}

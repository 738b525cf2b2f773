//! The WebAssembly half of Sago: the widget, and the client that JavaScript calls.

mod api;
mod components;
mod driver;
mod hooks;
mod lazy;
mod markdown;
mod regexp;
mod widget;

/// Smaller and faster than the default allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

//! Effects that last as long as their component. Their closures are boxed, so the wasm holds each once.

use std::any::Any;

use leptos::prelude::*;

/// Drops `value` when the current component goes.
pub fn own(value: Box<dyn Any>) {
    StoredValue::new_local(value);
}

/// Runs `effect` now, and again when what it read changes.
pub fn use_effect(mut effect: Box<dyn FnMut()>) {
    own(Box::new(RenderEffect::new(move |_| effect())));
}

/// A signal that follows `read`, and wakes its readers only when the number changes.
pub fn use_distinct(read: Box<dyn Fn() -> u32>) -> RwSignal<u32> {
    let distinct = RwSignal::new(0);
    use_effect(Box::new(move || {
        let value = read();
        if distinct.get_untracked() != value {
            distinct.set(value);
        }
    }));
    distinct
}

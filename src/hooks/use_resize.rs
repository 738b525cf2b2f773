use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};

use super::own;

struct Watcher {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Runs `handler` between layout and paint, in each frame in which one of the elements changed size.
pub fn use_resize(elements: &[&Element], handler: Box<dyn Fn()>) {
    let callback = Closure::wrap(handler);
    if let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) {
        elements
            .iter()
            .for_each(|element| observer.observe(element));
        own(Box::new(Watcher {
            observer,
            _callback: callback,
        }));
    }
}

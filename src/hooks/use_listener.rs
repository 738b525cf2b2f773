use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget};

use super::own;

struct Listener {
    target: EventTarget,
    name: &'static str,
    handler: Closure<dyn FnMut(Event)>,
}

impl Drop for Listener {
    fn drop(&mut self) {
        let handler = self.handler.as_ref().unchecked_ref();
        _ = self
            .target
            .remove_event_listener_with_callback(self.name, handler);
    }
}

/// Listens on a node that is already there.
///
/// leptos-use's hook follows a target that changes, for some kilobytes. Lazy parts can afford it.
pub fn use_listener(target: &EventTarget, name: &'static str, handler: Box<dyn FnMut(Event)>) {
    let (target, handler) = (target.clone(), Closure::wrap(handler));
    _ = target.add_event_listener_with_callback(name, handler.as_ref().unchecked_ref());
    own(Box::new(Listener {
        target,
        name,
        handler,
    }));
}

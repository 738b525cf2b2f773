//! Keeps the end of a growing list in view, until the reader scrolls away from it.

use std::cell::Cell;
use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, WheelEvent};

use super::{use_effect, use_listener, use_resize};

/// Scrolling down to within this many pixels of the end follows it again.
const NEAR: f64 = 48.0;

struct Follower {
    scroller: Element,
    is_away: ArcRwSignal<bool>,
    last_top: Cell<f64>,
}

/// `content` is what grows inside `scroller`. Setting `is_away` to false jumps to the end.
pub fn use_stick_to_bottom(scroller: &Element, content: &Element, is_away: ArcRwSignal<bool>) {
    let follower = Rc::new(Follower {
        scroller: scroller.clone(),
        is_away,
        last_top: Cell::new(0.0),
    });
    let [on_resize, on_scroll, on_wheel, on_key, on_focus] =
        std::array::from_fn(|_| follower.clone());
    use_resize(
        &[scroller, content],
        Box::new(move || on_resize.notice_resize()),
    );
    use_listener(
        scroller,
        "focusin",
        Box::new(move |event| on_focus.notice_focus(&event)),
    );
    use_listener(
        scroller,
        "scroll",
        Box::new(move |_| on_scroll.notice_scroll()),
    );
    use_listener(
        scroller,
        "keydown",
        Box::new(move |event| on_key.jump_to_either_end(&event)),
    );
    use_listener(
        scroller,
        "wheel",
        Box::new(move |event| on_wheel.notice_wheel(event.unchecked_ref())),
    );
    use_effect(Box::new(move || {
        let (scroller, is_following) = (&follower.scroller, !follower.is_away.get());
        _ = scroller.toggle_attribute_with_force("data-following", is_following);
        if scroller.is_connected() {
            follower.follow();
        }
    }));
}

impl Follower {
    fn follow(&self) {
        if !self.is_away.get_untracked() {
            self.scroller
                .set_scroll_top(self.scroller.scroll_height() as _);
            self.last_top.set(self.top());
        }
    }

    /// A form grows as it is filled in, and the field in use must stay where it is.
    fn notice_resize(&self) {
        if self.scroller.matches("[data-in-form]:focus-within") != Ok(true) {
            self.follow();
        }
    }

    /// style/form.css reads this mark too.
    fn notice_focus(&self, event: &Event) {
        let is_in_form = matches!(event_target::<Element>(event).closest("form"), Ok(Some(_)));
        _ = self
            .scroller
            .toggle_attribute_with_force("data-in-form", is_in_form);
    }

    fn notice_scroll(&self) {
        let top = self.top();
        let moved = top - self.last_top.replace(top);
        if moved == 0.0 {
            return;
        }
        let gap = f64::from(self.scroller.scroll_height() - self.scroller.client_height()) - top;
        let was_away = self.is_away.get_untracked();
        if (was_away && moved > 0.0 && gap <= NEAR) || (!was_away && moved < 0.0 && gap > 2.0) {
            self.is_away.set(!was_away);
        }
    }

    /// A smooth scroll starts slowly, and following would cancel it before it has moved.
    fn notice_wheel(&self, wheel: &WheelEvent) {
        let is_upward = -wheel.delta_y() > wheel.delta_x().abs() && !wheel.ctrl_key();
        if is_upward && self.top() > 0.0 && !self.is_away.get_untracked() {
            self.is_away.set(true);
        }
    }

    /// The browser's own smooth scroll would aim at an end that moves as messages are drawn.
    fn jump_to_either_end(&self, event: &Event) {
        if event.target().as_ref() != Some(self.scroller.as_ref()) {
            return;
        }
        match event.unchecked_ref::<KeyboardEvent>().key().as_str() {
            "Home" => self.scroller.set_scroll_top(Default::default()),
            "End" => self.is_away.set(false),
            _ => return,
        }
        event.prevent_default();
    }

    fn top(&self) -> f64 {
        f64::from(self.scroller.scroll_top())
    }
}

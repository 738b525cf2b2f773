//! Runs a task before the next paint, when asked to.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use wasm_bindgen::prelude::*;

/// A display of 120 Hz or more gets every other frame: text gains nothing by the rest, and would cost twice as much.
const MIN_INTERVAL_MS: f64 = 9.5;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = requestAnimationFrame)]
    fn request_frame(callback: &Closure<dyn Fn(f64)>) -> f64;

    #[wasm_bindgen(js_name = cancelAnimationFrame)]
    fn cancel_frame(handle: f64);
}

/// Its owner must [`cancel`](Self::cancel) before dropping it.
pub struct Frames {
    due: Cell<Option<f64>>,
    last_run: Cell<f64>,
    callback: Closure<dyn Fn(f64)>,
}

impl Frames {
    /// `task` returns whether it wants the next frame too.
    pub fn new(task: Box<dyn Fn() -> bool>) -> Rc<Self> {
        Rc::new_cyclic(|frames: &Weak<Self>| {
            let frames = frames.clone();
            Self {
                due: Cell::new(None),
                last_run: Cell::new(f64::NEG_INFINITY),
                callback: Closure::new(move |now| {
                    if let Some(frames) = frames.upgrade() {
                        frames.run(now, &task);
                    }
                }),
            }
        })
    }

    pub fn request(&self) {
        if self.due.get().is_none() {
            self.due.set(Some(request_frame(&self.callback)));
        }
    }

    /// Returns whether a frame was due.
    pub fn cancel(&self) -> bool {
        self.due.take().map(cancel_frame).is_some()
    }

    fn run(&self, now: f64, task: &dyn Fn() -> bool) {
        self.due.set(None);
        let is_early = now - self.last_run.get() < MIN_INTERVAL_MS;
        if !is_early {
            self.last_run.set(now);
        }
        if is_early || task() {
            self.request();
        }
    }
}

//! An element that shows one Markdown text.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use sago_markdown::{Document, MAX_BYTES};
use wasm_bindgen::prelude::*;
use web_sys::Element;

use super::frames::Frames;
use super::patch::Patcher;
use super::{MarkdownOptions, host};

const LONGEST_ENTITY: usize = "&CounterClockwiseContourIntegral;".len();

/// Draws a finished text at once, in place of the children of `root`.
pub fn render(root: &Element, source: &str, options: &Rc<MarkdownOptions>) {
    let view = MarkdownView::with(root, options.clone(), false);
    view.0.push(source);
    view.0.finished.set(true);
    while view.0.draw() {}
}

/// Shows a text as it arrives, in place of the children of an element, changing the DOM at most once a frame.
///
/// Dropping it leaves the DOM as it is, once a finished text has been drawn to its end.
pub struct MarkdownView(Rc<Shared>);

struct Shared {
    root: Element,
    options: Rc<MarkdownOptions>,
    source: RefCell<String>,
    finished: Cell<bool>,
    makes_groups: bool,
    /// Absent before the first frame, and after the last.
    drawing: RefCell<Option<Drawing>>,
    frames: Rc<Frames>,
    html: Rc<Cell<Html>>,
    entities_asked: Cell<bool>,
}

struct Drawing {
    document: Document,
    patcher: Patcher,
    /// How much of the source the document has.
    pushed: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Html {
    AsText,
    Sanitized,
    /// Some has been left out, because the sanitizer is not loaded.
    Wanted,
    Loading,
}

impl MarkdownView {
    pub fn new(root: &Element, options: Rc<MarkdownOptions>) -> Self {
        Self::with(root, options, true)
    }

    fn with(root: &Element, options: Rc<MarkdownOptions>, makes_groups: bool) -> Self {
        _ = root.class_list().add_1("ago-markdown");
        Self(Rc::new_cyclic(|shared: &std::rc::Weak<Shared>| {
            let shared = shared.clone();
            Shared {
                root: root.clone(),
                html: Rc::new(Cell::new(if options.allow_html {
                    Html::Sanitized
                } else {
                    Html::AsText
                })),
                options,
                source: RefCell::default(),
                finished: Cell::new(false),
                makes_groups,
                entities_asked: Cell::new(false),
                drawing: RefCell::new(None),
                frames: Frames::new(Box::new(move || {
                    shared.upgrade().is_some_and(|shared| shared.draw())
                })),
            }
        }))
    }

    /// Adds to the text, even after [`finish`](Self::finish).
    pub fn append(&self, piece: &str) {
        if piece.is_empty() || self.0.is_full() {
            return;
        }
        if self.0.finished.get() {
            self.0.drawing.take();
        }
        self.0.push(piece);
        self.0.frames.request();
    }

    /// Sets the whole text. What is on screen stays if the new text only continues it.
    pub fn replace(&self, text: &str) {
        let rest = text.strip_prefix(self.0.source.borrow().as_str());
        if rest.is_none() {
            self.0.source.take();
            self.0.drawing.take();
            self.0.frames.request();
        }
        self.append(rest.unwrap_or(text));
    }

    /// Ends the text. The first slice of what is left is drawn now, since a hidden tab has no frames.
    pub fn finish(&self) {
        if !self.0.finished.replace(true) {
            self.0.frames.cancel();
            if self.0.draw() {
                self.0.frames.request();
            }
        }
    }
}

impl Drop for MarkdownView {
    fn drop(&mut self) {
        if self.0.frames.cancel() && self.0.finished.get() {
            while self.0.draw() {}
        }
    }
}

impl Shared {
    fn push(&self, piece: &str) {
        self.source.borrow_mut().push_str(piece);
        self.finished.set(self.is_full());
    }

    fn is_full(&self) -> bool {
        self.source.borrow().len() > MAX_BYTES
    }

    /// Returns whether more is left to draw.
    fn draw(self: &Rc<Self>) -> bool {
        let source = self.source.borrow();
        let mut slot = self.drawing.borrow_mut();
        let Drawing {
            document,
            patcher,
            pushed,
        } = slot.get_or_insert_with(|| self.start());
        if self.awaits_entities(&source, *pushed) {
            return false;
        }
        document.push(&source[std::mem::replace(pushed, source.len())..]);
        if self.finished.get() {
            document.finish();
        }
        let is_behind = document.flush(&mut |edit| patcher.apply(edit));
        let is_last = document.is_finished() && !is_behind;
        patcher.commit(is_last);
        if is_last && document.is_truncated() {
            patcher.append_notice(&self.options.too_long_label);
        }
        if is_last {
            *slot = None;
        }
        if self.html.get() == Html::Wanted {
            self.load_sanitizer();
        }
        is_behind
    }

    fn start(&self) -> Drawing {
        let html = self.html.clone();
        let document = match html.get() {
            Html::AsText => Document::default(),
            _ => Document::with_html(Box::new(move |raw| {
                let tree = host::sanitize(raw);
                if tree.is_none() && html.get() == Html::Sanitized {
                    html.set(Html::Wanted);
                }
                tree
            })),
        };
        Drawing {
            document,
            patcher: Patcher::new(&self.root, self.options.clone(), self.makes_groups),
            pushed: 0,
        }
    }

    /// Whether the text from `new` on ends a character reference whose meaning has yet to load.
    fn awaits_entities(self: &Rc<Self>, source: &str, new: usize) -> bool {
        let name = source.as_bytes()[..new].iter().rev().take(LONGEST_ENTITY);
        let text = &source[new - name.take_while(|byte| byte.is_ascii_graphic()).count()..];
        let awaits = text.as_bytes().contains(&b'&') && host::needs_entities(text);
        if awaits && !self.entities_asked.replace(true) {
            host::load_entities(self.draw_after(|_, _| {}));
        }
        awaits
    }

    fn load_sanitizer(self: &Rc<Self>) {
        self.html.set(Html::Loading);
        host::load_sanitizer(self.draw_after(|shared, loaded| {
            shared.html.set(if loaded {
                Html::Sanitized
            } else {
                Html::AsText
            });
            shared.drawing.take();
        }));
    }

    /// A callback for the end of a load. It keeps the view alive, since `render` does not.
    fn draw_after(self: &Rc<Self>, prepare: fn(&Self, bool)) -> JsValue {
        let shared = self.clone();
        Closure::once_into_js(move |loaded: JsValue| {
            prepare(&shared, loaded.is_truthy());
            shared.frames.cancel();
            while shared.draw() {}
        })
    }
}

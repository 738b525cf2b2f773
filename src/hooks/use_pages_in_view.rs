//! Tells which pages of a long list are worth drawing. The others stay empty, at the height they had.

use std::cell::Cell;
use std::rc::Rc;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};

use super::{use_listener, use_resize};

/// A page is drawn within this many pixels of the view, and emptied at twice that.
const REACH: i32 = 1200;

struct Pages {
    scroller: Element,
    list: Element,
    drawn: ArcRwSignal<Vec<u32>>,
    /// A drawn page in view, with its offset and the scroll position when last seen.
    anchor: Cell<Option<(HtmlElement, i32, f64)>>,
}

/// Each child of `list` is a page. `drawn` always has the last two, which hold what may still change.
pub fn use_pages_in_view(scroller: &Element, list: &Element, drawn: ArcRwSignal<Vec<u32>>) {
    let pages = Rc::new(Pages {
        scroller: scroller.clone(),
        list: list.clone(),
        drawn,
        anchor: Cell::new(None),
    });
    let on_scroll = pages.clone();
    use_listener(scroller, "scroll", Box::new(move |_| on_scroll.update()));
    use_resize(&[scroller, list], Box::new(move || pages.update()));
}

impl Pages {
    fn update(&self) {
        let count = self.list.child_element_count();
        if count < 2 {
            return;
        }
        self.hold_still();
        let top = f64::from(self.scroller.scroll_top());
        let (from, to) = (top as i32, top as i32 + self.scroller.client_height());
        let mut wanted: Vec<u32> =
            (self.index_at(from - REACH).min(count - 2)..=self.index_at(to + REACH)).collect();
        let mut keep = |index| {
            if !wanted.contains(&index) {
                wanted.push(index);
            }
        };
        (count - 2..count).for_each(&mut keep);
        for index in self.drawn.get_untracked() {
            let Some(page) = self.page(index) else {
                continue;
            };
            let (start, height) = (page.offset_top(), page.offset_height());
            let distance = (start - to).max(from - start - height);
            if distance < 0 && page.first_element_child().is_some() {
                self.anchor.set(Some((page.clone(), start, top)));
            }
            if distance < 2 * REACH || is_in_use(&page) {
                keep(index);
            } else if index < count - 2 {
                _ = page
                    .style()
                    .set_property("--sg-page-height", &format!("{height}px"));
            }
        }
        self.set_drawn(wanted);
    }

    /// A page that is drawn above the view pushes it down. Browsers that have scroll anchoring make up for that.
    fn hold_still(&self) {
        let Some((page, offset, top)) = self.anchor.take() else {
            return;
        };
        let moved = f64::from(page.offset_top() - offset);
        let now = f64::from(self.scroller.scroll_top());
        if page.is_connected() && (now - top).abs() < moved.abs() / 2.0 {
            self.scroller.set_scroll_top((now + moved) as _);
        }
    }

    fn set_drawn(&self, wanted: Vec<u32>) {
        let drawn = self.drawn.get_untracked();
        if drawn.len() != wanted.len() || !wanted.iter().all(|index| drawn.contains(index)) {
            self.drawn.set(wanted);
        }
    }

    /// The last page that starts at or above `offset`. The search starts at the end, where the reader mostly is.
    fn index_at(&self, offset: i32) -> u32 {
        let (mut low, mut high) = (0, self.list.child_element_count());
        let mut middle = high - 2;
        while high - low > 1 {
            if self
                .page(middle)
                .is_some_and(|page| page.offset_top() <= offset)
            {
                low = middle;
            } else {
                high = middle;
            }
            middle = (low + high) / 2;
        }
        low
    }

    fn page(&self, index: u32) -> Option<HtmlElement> {
        self.list.children().item(index).map(JsCast::unchecked_into)
    }
}

/// Emptying it would lose the focus, or perhaps part of a selection.
fn is_in_use(page: &Element) -> bool {
    let selection = window().get_selection().ok().flatten();
    page.matches(":focus-within") == Ok(true)
        || selection.is_some_and(|selection| selection.type_() == "Range")
}

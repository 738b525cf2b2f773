//! Wakes the views that a change of the transcript concerns, and no others.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use leptos::prelude::*;
use sago_core::transcript::{Change, Entry, Key, Transcript};
use web_sys::Element;

use super::Chat;
use crate::markdown::MarkdownView;

#[derive(Default)]
pub(super) struct Rows {
    /// Entries came or went.
    listed: ArcTrigger,
    /// Anything changed but a token.
    changed: ArcTrigger,
    /// By key. An entry that no view has read has no row.
    rows: RefCell<Vec<Row>>,
    last: Cell<Option<Key>>,
}

struct Row {
    key: Key,
    revised: ArcTrigger,
    text: Weak<DrawnText>,
}

/// An answer's text on the page. Tokens go to it directly, past every signal.
pub struct DrawnText {
    pub view: MarkdownView,
    element: Element,
}

impl Rows {
    fn with_row(&self, key: Key, action: &mut dyn FnMut(&mut Row)) {
        let mut rows = self.rows.borrow_mut();
        let index = rows.partition_point(|row| row.key.0 < key.0);
        if rows.get(index).is_none_or(|row| row.key != key) {
            let (revised, text) = Default::default();
            rows.insert(index, Row { key, revised, text });
        }
        action(&mut rows[index]);
    }

    fn text(&self, key: Key) -> Option<Rc<DrawnText>> {
        let mut text = None;
        self.with_row(key, &mut |row| text = row.text.upgrade());
        text
    }

    fn wake(&self, key: Key) {
        self.with_row(key, &mut |row| row.revised.notify());
    }
}

impl Chat {
    pub fn entry_count(&self) -> usize {
        self.rows.listed.track();
        self.transcript.borrow().entries().len()
    }

    /// The keys of a stretch of the thread's entries. A view that reads them runs again when they change.
    pub fn keys(&self, range: std::ops::Range<usize>) -> Vec<u32> {
        self.rows.listed.track();
        let transcript = self.transcript.borrow();
        transcript
            .entries()
            .iter()
            .skip(range.start)
            .take(range.len())
            .map(|entry| entry.key.0)
            .collect()
    }

    /// One entry, or an empty one if it has gone. A view that reads it runs again when it is
    /// revised, or becomes or ceases to be the last, but not for each token.
    pub fn entry(&self, key: Key) -> Rc<Entry> {
        self.rows.with_row(key, &mut |row| row.revised.track());
        self.transcript
            .borrow()
            .entry(key)
            .cloned()
            .unwrap_or_default()
    }

    /// Read [`entry`](Self::entry) too, to be woken when this changes.
    pub fn is_last(&self, key: Key) -> bool {
        self.rows.last.get() == Some(key)
    }

    /// The whole transcript. A view that reads it runs again on every change but a token.
    pub fn transcript(&self) -> std::cell::Ref<'_, Transcript> {
        self.rows.changed.track();
        self.transcript.borrow()
    }

    /// Makes `element` the place where the tokens of an answer go, until the result is dropped.
    pub fn draw_text(&self, key: Key, element: &Element) -> Rc<DrawnText> {
        let text = Rc::new(DrawnText {
            view: MarkdownView::new(element, self.markdown.clone()),
            element: element.clone(),
        });
        self.rows
            .with_row(key, &mut |row| row.text = Rc::downgrade(&text));
        text
    }

    /// Changes the transcript, and acts on what comes of that.
    pub(super) fn edit<T>(&self, edit: impl FnOnce(&mut Transcript) -> T) -> T {
        let result = edit(&mut self.transcript.borrow_mut());
        self.apply_changes();
        result
    }

    fn apply_changes(&self) {
        let changes = self.transcript.borrow_mut().take_changes();
        let rows = &self.rows;
        for &change in &changes {
            match change {
                Change::Appended(key, from) => self.append(key, from),
                Change::Revised(key) => rows.wake(key),
                Change::Listed => self.relist(),
                Change::Answered(key) => {
                    let text = rows.text(key);
                    self.host.announce(text.as_ref().map(|text| &text.element));
                }
                Change::Dropped(key, delay) => {
                    self.later(delay, Box::new(move |chat| chat.rejoin(key)))
                }
                Change::Stranded(turn) => {
                    self.client.leave(turn);
                    self.reload();
                }
                Change::Behind(delay) => self.later(delay, Box::new(Self::reload)),
            }
        }
        if !matches!(changes[..], [] | [Change::Appended(..)]) {
            rows.changed.notify();
            self.waiters.take();
            self.remember(false);
        }
    }

    fn append(&self, key: Key, from: usize) {
        if let (Some(text), Some(entry)) =
            (self.rows.text(key), self.transcript.borrow().entry(key))
        {
            text.view.append(&entry.message.content[from..]);
        }
        if from == 0 {
            self.rows.wake(key);
        }
    }

    fn relist(&self) {
        let (rows, transcript) = (&self.rows, self.transcript.borrow());
        let last = transcript.entries().last().map(|entry| entry.key);
        for key in [rows.last.replace(last), last].into_iter().flatten() {
            rows.wake(key);
        }
        rows.rows
            .borrow_mut()
            .retain(|row| transcript.entry(row.key).is_some());
        rows.listed.notify();
    }
}

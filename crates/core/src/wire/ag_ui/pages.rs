//! The older part of a long list, stored in pages, so that saving a thread costs only what is new.
//!
//! A page is named after its text and so never changes: whichever tab writes a thread last, the
//! pages that it names are the ones that it meant.

use std::ops::Range;

use serde_json::Value;

use super::Platform;
use crate::hash::hash64;
use crate::json;

const PAGE_ITEMS: usize = 32;
/// The newest items are in no page, since they may still change.
const OPEN_ITEMS: usize = 2;

pub(super) struct Page {
    pub key: String,
    pub bytes: usize,
    /// Its text, until storage has it.
    pub unwritten: Option<String>,
}

#[derive(Default)]
pub(super) struct Pages(pub Vec<Page>);

impl Pages {
    /// Drops the pages that reach past the `unchanged` items, or that storage has lost.
    pub fn keep(&mut self, unchanged: usize, platform: &dyn Platform) {
        self.0.truncate(unchanged / PAGE_ITEMS);
        let is_lost = |page: &Page| platform.size(&page.key) == 0;
        let lost = self.0.iter().position(is_lost);
        self.0.truncate(lost.unwrap_or(usize::MAX));
    }

    /// Makes the pages that a list of `length` items lacks.
    pub fn fill(
        &mut self,
        thread_key: &str,
        length: usize,
        text_of: &dyn Fn(Range<usize>) -> String,
        platform: &dyn Platform,
    ) {
        for index in self.0.len()..length.saturating_sub(OPEN_ITEMS) / PAGE_ITEMS {
            let text = text_of(index * PAGE_ITEMS..(index + 1) * PAGE_ITEMS);
            let key = key_of(&hash64(&text).to_string(), thread_key);
            self.0.push(Page {
                bytes: text.len(),
                unwritten: (platform.size(&key) == 0).then_some(text),
                key,
            });
        }
    }

    /// How many items the pages hold.
    pub fn items(&self) -> usize {
        self.0.len() * PAGE_ITEMS
    }

    pub fn mark_written(&mut self) {
        self.0.iter_mut().for_each(|page| page.unwritten = None);
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|page| split(&page.key).0).collect()
    }
}

/// The items of the pages that `names` lists, then those of `rest`. `None` if a page is missing or damaged.
pub(super) fn read(
    names: &Value,
    mut rest: Value,
    thread_key: &str,
    platform: &dyn Platform,
) -> Option<Vec<Value>> {
    let mut items = Vec::new();
    for name in json::items(names).iter().map(json::string) {
        let text = platform.read(&key_of(name, thread_key));
        let mut page = json::parse_own(&text.filter(|text| hash64(text).to_string() == name)?)?;
        items.append(page.as_array_mut()?);
    }
    items.append(rest.as_array_mut()?);
    Some(items)
}

/// The key of the thread that a stored text is, or is a page of.
pub(super) fn thread_key(key: &str) -> &str {
    split(key).1
}

fn key_of(name: &str, thread_key: &str) -> String {
    [name, "@", thread_key].concat()
}

/// A thread's own key starts with digits and a colon, and its id may hold anything.
fn split(key: &str) -> (&str, &str) {
    let page = key.split_once('@').filter(|(name, _)| !name.contains(':'));
    page.unwrap_or(("", key))
}

//! Writing a thread to a storage that may be full.
//!
//! A storage need not be able to list its keys, so an index names all of ours, least recently written first.

use super::Platform;
use super::pages::{Page, thread_key};
use crate::json;

const INDEX: &str = "";

pub(super) fn keys(platform: &dyn Platform) -> Vec<String> {
    let index = platform.read(INDEX).and_then(|text| json::parse(&text));
    json::lenient(&index.unwrap_or_default())
}

/// Stores `head` under `key`, with its pages. If they do not fit, the thread stays as it was.
pub(super) fn write(platform: &dyn Platform, key: &str, head: &str, pages: &[&Page]) -> bool {
    let mut ours: Vec<String> = pages.iter().map(|page| page.key.clone()).collect();
    ours.push(key.into());
    let is_needed = json::set(ours.iter().cloned());
    let (mut others, mut outdated) = (Vec::new(), Vec::new());
    for held in keys(platform) {
        if thread_key(&held) != key {
            others.push(held);
        } else if !is_needed.contains_key(&held) && platform.size(&held) > 0 {
            outdated.push(held);
        }
    }
    let unwritten = || {
        let pages = pages.iter();
        pages.filter_map(|page| Some((&page.key, page.unwritten.as_ref()?)))
    };

    // The index goes first, so that signing out finds everything, and the head last, so that it names no missing page.
    let fits = write_index(platform, &[&others, &outdated, &ours])
        && unwritten().all(|(key, text)| platform.write(key, text))
        && platform.write(key, head);
    if !fits {
        unwritten().for_each(|(key, _)| platform.remove(key));
    } else if !outdated.is_empty() {
        outdated.iter().for_each(|key| platform.remove(key));
        write_index(platform, &[&others, &ours]);
    }
    fits
}

/// Removes the oldest thread but the one under `key`, if removing all of them is sure to make room for its `head`.
pub(super) fn make_room(platform: &dyn Platform, key: &str, head: &str) -> bool {
    let mut keys = keys(platform);
    let others = || keys.iter().filter(|held| thread_key(held) != key);
    let room = platform.size(key) + others().map(|held| platform.size(held)).sum::<usize>();
    let oldest = others().next().map(|held| thread_key(held).to_owned());
    let Some(oldest) = oldest.filter(|_| room >= head.encode_utf16().count()) else {
        return false;
    };
    // Where even this fails, no write will succeed, and nothing should go.
    if !write_index(platform, &[&keys]) {
        return false;
    }
    keys.retain(|held| {
        let stays = thread_key(held) != oldest;
        if !stays {
            platform.remove(held);
        }
        stays
    });
    write_index(platform, &[&keys])
}

fn write_index(platform: &dyn Platform, keys: &[&[String]]) -> bool {
    platform.write(INDEX, &json::text(&keys.concat()))
}

//! Incremental Markdown: however a text is cut, it ends as the tree of the whole, whose links are safe.

#![no_main]

#[path = "../../crates/markdown/tests/support/mod.rs"]
mod support;

use libfuzzer_sys::Corpus;
use sago_markdown::is_safe_link;
use support::{in_pieces, whole};

/// Stands for enough text to be cut into runs, which a short input could not hold.
const BULK: [(char, &str, usize); 5] = [
    ('\u{1}', "some words ", 380),
    ('\u{2}', "a longer line\n", 40),
    ('\u{3}', "> ", 33),
    ('\u{4}', "word", 4200),
    ('\u{5}', "(words) ", 1020),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| -> Corpus {
    let Some((sizes, text)) = data.split_first_chunk::<3>().filter(|_| data.len() <= 300) else {
        return Corpus::Reject;
    };
    let mut text = String::from_utf8_lossy(text).into_owned();
    for (mark, unit, count) in BULK {
        text = text.replacen(mark, &unit.repeat(count), 2);
    }
    let scale = 1 + text.len() / 300;
    let sizes = sizes.map(|size| usize::from(size % 24 + 1) * scale);

    let mut page = in_pieces(&text, &sizes);
    let html = page.finish();
    assert_eq!(html, whole(&text), "{text:?} in pieces of {sizes:?}");
    for link in html.split("<a href=\"").skip(1) {
        assert!(link.split('"').next().is_some_and(is_safe_link), "{html}");
    }
    assert!(page.work <= 1024 * (text.len() + 1), "{text:?}");
    Corpus::Keep
});

//! However a text is cut into pieces, the final tree is that of the whole text.
//!
//! To search further: `PROPTEST_CASES=1000000 PROPTEST_RNG_SEED=7 cargo test --release -p sago-markdown --test any_cut`

mod support;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use support::{in_pieces, whole};

#[rustfmt::skip]
const SYNTAX: &[&str] = &[
    "\n", "\n", "\n", "\n\n", "\n\n", "\r\n", " ", " ", "  ", "    ", "\t", "a", "word ", "é", "注意", "：", "。", "😀", "1",
    "- ", "\n- ", "\n  - ", "\n   ", "\n  ", "* ", "+ ", "1. ", "\n2. ", "3) ", "[ ] ", "[x] ", "> ", "\n> ", ">", "# ", "#",
    "*", "**", "_", "__", "~", "~~", "`", "``", "```", "\n```\n", "\n```js\n", "~~~", "---", "-", "===", "\\", "!",
    "[", "]", "(", ")", "](", "[a]", "[b][A]", "\n[a]: /one", "\n[A]: /two 'title'\n", "[a]:", "\n'", "'\n", "\"", "'", ":",
    "|", " | ", "\n|a|b|\n|-|:-:|\n", "\n|1|2|", "-|-", "<", "<b>", "</b>", "<div>", "<br>", "<!--", "-->", "&amp;", "&", ";",
    "https://e.com/", "www.e.com", "a@e.com", "<https://e.com>",
];

fn config() -> ProptestConfig {
    let mut config = ProptestConfig {
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    if config.rng_seed == RngSeed::Random {
        (config.rng_seed, config.cases) = (RngSeed::Fixed(1), 1500);
    }
    config
}

fn syntax() -> impl Strategy<Value = String> {
    prop::sample::select(SYNTAX).prop_map(String::from)
}

/// Stretches long enough to be cut into runs.
fn bulk() -> impl Strategy<Value = String> {
    let unit = prop::sample::select(
        &[
            "some words ",
            "a longer line\n",
            "  in an item\n",
            "> in a quote\n",
            "注意。",
        ][..],
    );
    (unit, prop::sample::select(&[45, 380][..])).prop_map(|(unit, count)| unit.repeat(count))
}

#[test]
fn texts_that_once_differed() {
    let words = "some words ".repeat(380);
    for text in [
        "[a]:\n|a|b|\n|-|:-:|\n".to_owned(),
        "[a]\n\n[a]: /b\n'\ntitle'\n".to_owned(),
        "- **\n[A]: /two\n\t-  ~\n".to_owned(),
        "# é\n\n\n- \n\n\n--[a]:\n> [a]:\n'**1. <".to_owned(),
        "> a\n|a|b|\n|-|:-:|\n> -|-<".to_owned(),
        format!("[a]: /b 'title {words}'\nc"),
        format!("{words}\n- \n   {words}"),
    ] {
        for sizes in [&[1][..], &[2], &[151, 21]] {
            assert!(in_pieces(&text, sizes).finish() == whole(&text), "{text:?}");
        }
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn short_texts(parts in prop::collection::vec(syntax(), 0..50), sizes in prop::collection::vec(1..8usize, 1..5)) {
        let text = parts.concat();
        prop_assert_eq!(in_pieces(&text, &sizes).finish(), whole(&text), "{:?}", text);
    }

    #[test]
    fn long_texts(
        parts in prop::collection::vec(prop_oneof![9 => syntax(), 1 => bulk()], 0..24),
        sizes in prop::collection::vec(1..400usize, 1..5),
    ) {
        let text = parts.concat();
        prop_assert!(in_pieces(&text, &sizes).finish() == whole(&text));
    }
}

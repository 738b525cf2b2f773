use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::format::Format;
use super::index::Index;
use super::markdown::{from_text, parser, plain};
use super::page::Page;
use super::{comments, passages, terms};

fn words(markdown: &str) -> Vec<String> {
    let events: Vec<_> = parser(markdown).collect();
    plain(&events)
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

/// A block of any kind but a heading or a table, often too long for one passage.
fn block() -> impl Strategy<Value = String> {
    let lines = prop::collection::vec("[a-z]{1,9}( [a-z款]{1,9}){0,12}", 1..60);
    let kinds = [
        ("", "", ""),
        ("", "- ", ""),
        ("", "1. ", ""),
        ("", "> ", ""),
        ("```\n", "", "```\n"),
        ("- a\n", "  - ", ""),
    ];
    (lines, prop::sample::select(kinds.to_vec())).prop_map(|(lines, (open, mark, close))| {
        let body: String = lines.iter().map(|line| format!("{mark}{line}\n")).collect();
        format!("{open}{body}{close}\n")
    })
}

/// Blocks in which "kept" must survive comment removal and "secret" must not.
const COMMENTED_BLOCKS: &[&str] = &[
    "kept",
    "kept <!-- secret --> kept",
    "<!-- secret\n\nsecret -->",
    "- kept {/* secret */}",
    "kept <!-- secret\n\n```\nsecret\n``` --> kept",
    "{/* secret\n~~~\nsecret */}",
    "kept {% comment %} secret {% endcomment %}",
    "{% comment %}\n```\nsecret\n{% endcomment %}",
    "kept mentions <!-- in prose",
    "kept has --> an arrow",
    "```\n<!-- kept -->\n```",
    "`{/* kept */}`",
];

fn strip_all_comments(source: &str) -> String {
    comments::strip(source, Format::Markdown, false)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn passages_keep_every_word_in_order(blocks in prop::collection::vec(block(), 1..6)) {
        let page = blocks.concat();
        let passages = passages::cut(&page, "");
        let quoted: Vec<_> = passages.iter().flat_map(|passage| words(&passage.markdown)).collect();
        prop_assert_eq!(quoted, words(&page));
    }

    #[test]
    fn comments_are_removed_in_any_order_of_blocks(blocks in prop::collection::vec(prop::sample::select(COMMENTED_BLOCKS), 1..8)) {
        let page = blocks.join("\n\n");
        let stripped = strip_all_comments(&page);
        prop_assert!(!stripped.contains("secret"), "{stripped}");
        prop_assert_eq!(stripped.matches("kept").count(), page.matches("kept").count());
    }

    #[test]
    fn removing_comments_only_deletes_characters(page in r"(<!--|-->|\{ ?/\*|\*/\}|\{% (end)?(comment|raw) %\}|\{%|%\}|```|[`\n é-]){0,40}") {
        let mut source = page.chars();
        prop_assert!(strip_all_comments(&page).chars().all(|c| source.any(|original| original == c)));
    }

    #[test]
    fn plain_text_is_quoted_as_it_is(text in "([ -~]{0,12}\n){1,8}") {
        let passages = passages::cut(&from_text(&text), "");
        let quoted: Vec<_> = passages.iter().flat_map(|passage| words(&passage.markdown)).collect();
        prop_assert_eq!(quoted, text.split_whitespace().collect::<Vec<_>>());
    }

    #[test]
    fn any_page_can_be_asked_any_question(noise in any::<String>(), question in any::<String>()) {
        let markdown = format!("needle {noise}");
        let mut index = Index::new()?;
        index.update(vec![("a.md".into(), Some(Page { markdown, ..Page::default() }.into()))])?;
        index.search(&terms::extract_from_question(&question))?;
        prop_assert_eq!(index.search(&terms::extract_from_question("Needles?"))?.len(), 1);
    }
}

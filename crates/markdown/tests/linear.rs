//! The cost of a text follows its length, whatever its shape.

mod support;

use sago_markdown::MAX_COLUMNS;
use support::{in_pieces, whole};

/// The bytes parsed and the bytes edited, for each byte of a text that arrives 160 characters at a time.
fn cost(head: &str, unit: &str, bytes: usize) -> (u64, usize) {
    let mut text = head.to_owned();
    for number in 0..bytes / unit.len() {
        text.push_str(&unit.replace('N', &number.to_string()));
    }
    let mut page = in_pieces(&text, &[160]);
    assert!(page.finish() == whole(&text), "{unit:?}");
    (
        page.document.bytes_parsed() / text.len() as u64,
        page.work / text.len(),
    )
}

#[test]
fn an_endless_block_is_parsed_only_at_its_end() {
    for (head, unit, limit) in [
        ("", "A **short** paragraph.\n\n", 4),
        ("", "Words and *more* snake_case words [1], 2 * 3 < 7. ", 20),
        ("", "*a* ", 32),
        ("", "返品は七日以内です。", 20),
        ("", "A line of `one` paragraph\n", 6),
        ("", "- An item\n", 4),
        ("1. Outer\n", "   - An inner item\n\n", 4),
        ("", "> A quoted paragraph\n>\n", 4),
        ("| a | b |\n|---|---|\n", "| N | `cell` |\n", 4),
        ("```js\n", "let a = b * N;\n", 6),
        ("- Item\n\n  > ```js\n", "  > let a = b * N;\n", 6),
        ("", "    indented(N)\n", 6),
    ] {
        let (parsed, edited) = cost(head, unit, 40_000);
        assert!(
            parsed <= limit && edited <= 2,
            "{unit:?}: parsed {parsed}, edited {edited}"
        );
    }
}

#[test]
fn text_that_never_settles_still_costs_a_fixed_amount_a_byte() {
    for unit in [
        "[a ",
        "*a ",
        "[",
        "a*",
        "_a ",
        "`a ``",
        "<a ",
        "[a](",
        "a",
        "[N]\n\n[N]: /a\n\n",
        "[N]: /a\n",
    ] {
        let (parsed, edited) = cost("", unit, 40_000);
        assert!(
            parsed <= 64 && edited <= 32,
            "{unit:?}: parsed {parsed}, edited {edited}"
        );
    }
}

#[test]
fn no_text_is_one_long_block_to_the_browser() {
    for (head, unit, tail) in [
        ("", "a", ""),
        ("", "[a ", ""),
        ("", "*a* ", ""),
        ("", "*a*`b`", ""),
        ("", "&amp;", ""),
        ("**", "some words ", "a**"),
        ("# ", "some words ", ""),
    ] {
        let text = [head, &unit.repeat(140_000 / unit.len()), tail].concat();
        let html = whole(&text);
        assert!(
            html.matches("</span><span class=\"ago-run\">").count() >= 3,
            "{unit:?}"
        );
        assert!(in_pieces(&text, &[7000]).finish() == html, "{unit:?}");
    }
}

#[test]
fn a_table_with_too_many_columns_is_text() {
    for (prefix, border) in [("", "|"), ("", ""), ("> ", "|")] {
        for column_count in [MAX_COLUMNS, MAX_COLUMNS + 1] {
            let rows = ["a", ":--", "b"].map(|cell| {
                format!(
                    "{prefix}{border}{}{border}\n",
                    vec![cell; column_count].join(" | ")
                )
            });
            let html = whole(&rows.concat());
            assert_eq!(html.contains("<table>"), column_count == MAX_COLUMNS);
            assert_eq!(html.contains(":-- | :--"), column_count > MAX_COLUMNS);
            assert!(in_pieces(&rows.concat(), &[7]).finish() == html);
        }
    }
}

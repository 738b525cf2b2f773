//! What people read in a chat, while it streams and once it has ended.

mod support;

use support::{Page, in_pieces, whole};

/// Checks the text whole, a character at a time, and cut at each single place.
#[track_caller]
fn check(text: &str, html: &str) {
    assert_eq!(whole(text), html);
    assert_eq!(in_pieces(text, &[1]).finish(), html);
    for cut in 1..text.chars().count() {
        assert_eq!(
            in_pieces(text, &[cut, usize::MAX]).finish(),
            html,
            "cut at {cut}"
        );
    }
}

fn without_runs(html: &str) -> String {
    html.replace("<span class=\"ago-run\">", "")
        .replace("</span>", "")
}

/// What is on screen after each character.
fn frames(text: &str) -> Vec<String> {
    let mut page = Page::default();
    let frame = |c: char| {
        page.push(&c.to_string());
        page.html()
    };
    text.chars().map(frame).collect()
}

#[track_caller]
fn never_shows(text: &str, unwanted: &[&str]) {
    for frame in frames(text) {
        let shown: String = frame
            .split('<')
            .map(|part| part.split_once('>').map_or(part, |(_, text)| text))
            .collect();
        assert!(
            !unwanted.iter().any(|syntax| shown.contains(syntax)),
            "{frame}"
        );
    }
}

#[test]
fn half_open_syntax_never_flashes() {
    let text = "Your order is **on its way** and [track it](https://example.com/t)";
    never_shows(text, &["*", "[", "]", "(", "http", "exa"]);
    assert_eq!(
        frames(text)
            .iter()
            .filter(|frame| frame.contains("<a"))
            .count(),
        1
    );
    never_shows(
        "A *b* _c_ ***d*** ~~e~~ `f` ``g`` **h `i` j** &amp; \\# k",
        &["*", "_", "~", "`", "\\", "&amp;a"],
    );
    never_shows(
        "# A\n\n- b\n- [x] c\n\n1. d\n\n> e\n\n---\n\n```js\nf\n```\n",
        &["#", "-", "[", "1", ">", "`", "js"],
    );
    never_shows(
        "Hours:\n\n| **a** | b |\n| --- | :-: |\n| `c` | [d](/e) f<br>g |\n",
        &["|", "-", "*", "`", "[", "/", "&lt;"],
    );
    never_shows(
        "**ご注意：**返品 ![chart](https://e.com/a_(b).png \"t\") x",
        &["*", "[", "http"],
    );
    never_shows(
        "a\n\n[t]: https://example.com/terms \"Terms\"\n",
        &["http", ":", "Terms"],
    );
}

#[test]
fn open_emphasis_and_code_show_as_they_will_end() {
    assert_eq!(
        in_pieces("is **on its w", &[1]).html(),
        "<p>is <strong>on its w</strong></p>"
    );
    assert_eq!(
        in_pieces("run `a **b [c", &[1]).html(),
        "<p>run <code>a **b [c</code></p>"
    );
    assert_eq!(
        in_pieces("```\na **b [c", &[1]).html(),
        r#"<div class="ago-code"><pre><code>a **b [c</code></pre></div>"#
    );
    assert_eq!(
        in_pieces("2*3 is six, a_b too!", &[1]).html(),
        "<p>2*3 is six, a_b too!</p>"
    );
}

#[test]
fn an_address_is_no_link_until_it_is_complete() {
    for text in [
        "See https://example.com/a.b now",
        "See <https://example.com/a.b> now",
        "[t]\n\n[t]: https://example.com/a.b\n",
    ] {
        let frames = frames(text);
        assert!(frames.last().unwrap().contains("<a"), "{text}");
        for frame in frames.iter().filter(|frame| frame.contains("exa")) {
            assert!(
                frame.contains(r#"href="https://example.com/a.b""#),
                "{frame}"
            );
        }
    }
}

#[test]
fn nothing_is_invented_or_lost_at_the_end() {
    for text in [
        "Set max_retry_count, then see [step",
        "a **b",
        "a `b",
        "a [b](c",
        "a \\",
        "a *",
        "12",
        "| a |",
        "a ~",
    ] {
        check(text, &format!("<p>{text}</p>"));
    }
}

#[test]
fn pieces_are_joined_exactly() {
    let mut page = Page::default();
    "## Hours¦\n¦\n¦Open¦¦ ¦until 1¦0¦ pm"
        .split('¦')
        .for_each(|piece| page.push(piece));
    assert_eq!(page.finish(), "<h2>Hours</h2><p>Open until 10 pm</p>");
    check(
        "\u{FEFF}# a\r\n\r\nb\rc\0",
        "<h1>a</h1><p>b<br>c\u{FFFD}</p>",
    );
}

#[test]
fn bold_works_beside_cjk_punctuation() {
    check(
        "**ご注意：**返品は七日以内です。",
        "<p><strong>ご注意：</strong>返品は七日以内です。</p>",
    );
    check(
        "请看**“退货”**页面",
        "<p>请看<strong>“退货”</strong>页面</p>",
    );
    check(
        "**환불(7일)**은 ~~「旧」~~价",
        "<p><strong>환불(7일)</strong>은 <del>「旧」</del>价</p>",
    );
    check("`：**返`", "<p><code>：**返</code></p>");
}

#[test]
fn prices_tildes_and_angle_brackets_are_text() {
    let prices = "From $15 to $40, 3~5 days (~2 kg) or (~4 kg), ~a~";
    check(prices, &format!("<p>{prices}</p>"));
    check("~~old~~", "<p><del>old</del></p>");
    check(
        "Return a List<String> if n < 3",
        "<p>Return a List&lt;String> if n &lt; 3</p>",
    );
    check(
        "<div>\n**a**\n\n- <script> *b*",
        "<p>&lt;div><br><strong>a</strong></p><ul><li>&lt;script> <em>b</em></li></ul>",
    );
    check(
        "```\n<div> &lt;\n```",
        "<div class=\"ago-code\"><pre><code>&lt;div> &amp;lt;\n</code></pre></div>",
    );
}

#[test]
fn table_cells_hold_breaks_and_pipes() {
    check(
        "| a | b |\n|---|--:|\n| Mon<br>Tue<BR />Wed | yes \\| no |\n| c |",
        "<div class=\"ago-table\"><table><thead><tr><th>a</th><th align=\"right\">b</th></tr></thead><tbody>\
         <tr><td>Mon<br>Tue<br>Wed</td><td align=\"right\">yes | no</td></tr>\
         <tr><td>c</td><td align=\"right\"></td></tr></tbody></table></div>",
    );
}

#[test]
fn lists_keep_their_numbers_and_contents() {
    let code = |text| format!("<div class=\"ago-code\"><pre><code>{text}\n</code></pre></div>");
    check(
        "1. Install\n```\nx\n```\n2. Restart",
        &format!(
            "<ol><li>Install</li></ol>{}<ol start=\"2\"><li>Restart</li></ol>",
            code("x")
        ),
    );
    check(
        "- a\n  - b\n\n  ```\n  c\n  ```\n- d",
        &format!(
            "<ul><li>a<ul><li>b</li></ul>{}</li><li>d</li></ul>",
            code("c")
        ),
    );
    check("````\n```\n~~~~\n````", &code("```\n~~~~"));
    let task = r#"<li class="ago-task"><input type="checkbox" disabled="disabled" checked="checked">a</li>"#;
    check("- [x] a\n- [x] a", &format!("<ul>{task}{task}</ul>"));
    check("- [x] a\n\n- [x] a", &format!("<ul>{task}{task}</ul>"));
}

#[test]
fn bare_links_end_in_the_right_place() {
    for (before, address, after) in [
        ("詳細は", "https://example.com/faq", "。次に"),
        ("詳細は", "https://example.com/faq", "をご覧"),
        ("(see ", "https://example.com/faq", ")."),
        ("(", "https://example.com/a_(b)", "), c"),
        ("", "https://example.com/~me/東京", "?"),
    ] {
        check(
            &format!("{before}{address}{after}"),
            &format!("<p>{before}<a href=\"{address}\">{address}</a>{after}</p>"),
        );
    }
    check(
        "www.e.com, a@e.com. v@1.2",
        "<p><a href=\"https://www.e.com\">www.e.com</a>, <a href=\"mailto:a@e.com\">a@e.com</a>. v@1.2</p>",
    );
}

#[test]
fn only_safe_addresses_are_links() {
    for address in [
        "tel:+15550100",
        "mailto:help@example.com",
        "/orders",
        "a/b:c",
    ] {
        check(
            &format!("[a]({address})"),
            &format!("<p><a href=\"{address}\">a</a></p>"),
        );
    }
    for address in [
        "javascript:x()",
        "JaVa&#9;Script:x",
        "<&#1; javascript:x>",
        "data:text/html,x",
        "javascript&colon;x",
    ] {
        check(&format!("[a]({address})"), "<p>a</p>");
    }
}

#[test]
fn a_reference_becomes_a_link_when_its_definition_arrives() {
    let text = "[terms][t]\n\nb\n\nc\n\n[T]: /terms\n";
    let html = "<p><a href=\"/terms\">terms</a></p><p>b</p><p>c</p>";
    check(text, html);
    assert_eq!(in_pieces(text, &[1]).html(), html);
    check(
        "[t]: /first\n\na\n\nb\n\n[t]\n\n[t]: /second",
        "<p>a</p><p>b</p><p><a href=\"/first\">t</a></p>",
    );
}

#[test]
fn nesting_past_the_limit_is_text() {
    for (marker, tag) in [("> ", "<blockquote>"), ("- ", "<ul>")] {
        assert_eq!(whole(&(marker.repeat(64) + "a")).matches(tag).count(), 64);
        let html = without_runs(&whole(&(marker.repeat(100_000) + "a")));
        assert_eq!(html.matches(tag).count(), 64);
        assert!(html.contains(marker.repeat(100_000 - 64).trim_end()));
    }
    let html = whole(&format!("{0}a{0}", "**".repeat(70)));
    assert_eq!(html.matches("<strong>").count(), 64);
    assert!(html.contains(&format!(">{0}a{0}<", "**".repeat(6))));
}

#[test]
fn text_past_the_limit_is_cut_off() {
    let mut page = Page::default();
    page.document.push(&"a".repeat(sago_markdown::MAX_BYTES));
    assert!(!page.document.is_truncated());
    page.push("b");
    assert!(page.document.is_truncated() && page.document.is_finished());
    assert_eq!(
        without_runs(&page.finish()).len(),
        sago_markdown::MAX_BYTES + "<p></p>".len()
    );
}

#[test]
fn a_definition_past_the_limit_makes_no_link() {
    let links = |bytes: usize| whole(&format!("[a]\n\n[a]: {}", "/".repeat(bytes))).contains("<a ");
    assert_eq!([links(2048), links(2049)], [true, false]);
}

#[test]
fn a_short_row_is_filled_up_to_the_limit() {
    let cells = |columns: usize| {
        let text = format!("{}\n{}\n|a|", "|h".repeat(columns), "|-".repeat(columns));
        whole(&text).matches("<td>").count()
    };
    assert_eq!([cells(16), cells(17)], [16, 16]);
}

#[test]
fn no_run_ends_inside_a_link() {
    let address = |bytes: usize| format!("https://e.com/{}", "a_b&".repeat(bytes / 4)) + "c";
    for (before, address) in [(0, address(20_000)), (8180, address(40))] {
        let html = whole(&format!("# {} {address} b", "x".repeat(before)));
        assert!(
            html.contains(&format!("<a href=\"{address}\">")),
            "{before}"
        );
    }
    assert!(!whole(&address(40_000)).contains("<a "));
}

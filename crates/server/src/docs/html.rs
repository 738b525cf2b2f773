//! Converts an HTML page to Markdown, without navigation, footers and scripts.

use std::io;

use html5ever::tendril::TendrilSink;
use scraper::{Html, HtmlTreeSink, Selector};

use super::depth::{MAX_DEPTH, create_depth_error};

const SKIPPED_TAGS: [&str; 7] = [
    "head", "script", "style", "nav", "footer", "template", "svg",
];

pub struct HtmlPage {
    pub title: String,
    /// The canonical URL.
    pub url: Option<String>,
    pub markdown: String,
}

pub fn read(text: &str) -> io::Result<HtmlPage> {
    let document = parse(text).ok_or_else(create_depth_error)?;
    let find = |selector| document.select(&Selector::parse(selector).ok()?).next();
    let title = find("title").map(|title| title.text().collect::<String>());
    let canonical = find("link[rel=canonical]").and_then(|link| link.attr("href"));
    let content = find("main").unwrap_or(document.root_element());
    let converter = htmd::HtmlToMarkdown::builder().skip_tags(SKIPPED_TAGS.into());
    Ok(HtmlPage {
        title: crate::text::summarize(&title.unwrap_or_default(), 200),
        url: canonical.map(str::to_owned),
        markdown: converter.build().convert(&*content.html())?,
    })
}

/// `None` if it nests too deep. Parsing takes time in the square of the depth, so it stops early.
fn parse(text: &str) -> Option<Html> {
    let sink = HtmlTreeSink::new(Html::new_document());
    let mut parser = html5ever::parse_document(sink, Default::default());
    for tag in text.split_inclusive('>') {
        parser.process(tag.into());
        let so_far = parser.tokenizer.sink.sink.0.borrow();
        let newest = so_far.tree.nodes().next_back()?;
        if newest.ancestors().nth(MAX_DEPTH).is_some() {
            return None;
        }
    }
    let document = parser.finish();
    // Mending misnested tags moves nodes that were added earlier.
    let is_deep = document
        .tree
        .nodes()
        .any(|node| node.ancestors().nth(MAX_DEPTH).is_some());
    (!is_deep).then_some(document)
}

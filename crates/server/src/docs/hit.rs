//! What a search gives an agent.

use pulldown_cmark::Event;
use sago_core::model::Source;

use super::format::Format;
use super::links::Site;
use super::markdown::write;
use super::search::SearchMatch;

/// Only a huge table cell, link or image makes a longer passage.
const MAX_QUOTE_CHARS: usize = 10_000;

/// A passage that answers a question.
pub struct Hit {
    pub source: Source,
    /// The page's title, and the headings above the passage.
    pub label: String,
    /// Its links are absolute, so they work on any page.
    pub markdown: String,
}

impl Hit {
    pub(super) fn new(site: Site, found: SearchMatch) -> Self {
        let location = site.locate_page(&found.path, found.url);
        // Chat shows every line break.
        let preserves_line_breaks = Format::preserves_line_breaks(&found.path);
        let quote = crate::text::take_prefix(&found.markdown, MAX_QUOTE_CHARS);
        let markdown = write(location.parse_with_links(quote).map(|event| match event {
            Event::SoftBreak if !preserves_line_breaks => Event::Text(" ".into()),
            event => event,
        }));
        let (label, url) = match found.heading.is_empty() || found.heading == found.title {
            true => (found.title.clone(), location.url()),
            false => (
                format!("{} › {}{}", found.title, found.trail, found.heading),
                location.url_of_heading(&found.heading),
            ),
        };
        let source = Source {
            id: found.path,
            title: found.title,
            url: Some(url),
        };
        Self {
            source,
            label,
            markdown,
        }
    }
}

/// One source for each page among `hits`.
pub fn sources(hits: &[Hit]) -> Vec<Source> {
    let mut sources: Vec<Source> = Vec::new();
    for hit in hits {
        if sources.iter().all(|known| known.id != hit.source.id) {
            sources.push(hit.source.clone());
        }
    }
    sources
}

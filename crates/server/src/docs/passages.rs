//! Splits a page into passages that are short enough to quote, each valid Markdown on its own.

use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::markdown::{nesting, parser, plain, write};

/// A passage ends at the first split point after this many bytes of text.
const TARGET_BYTES: usize = 700;
/// Past this many bytes of text and URLs, any position is a split point.
const MAX_BYTES: usize = 4000;

pub struct Passage {
    /// The headings above its own, less the page's title. Each ends in ` › `.
    pub trail: String,
    pub heading: String,
    pub markdown: String,
    pub text: String,
}

#[derive(Default)]
struct Splitter<'a> {
    passages: Vec<Passage>,
    title: &'a str,
    /// Those in force, outermost first.
    headings: Vec<(HeadingLevel, String)>,
    events: Vec<Event<'a>>,
    bytes: usize,
    address_bytes: usize,
}

pub fn cut(markdown: &str, title: &str) -> Vec<Passage> {
    let mut cutter = Splitter {
        title,
        ..Splitter::default()
    };
    let mut block = Vec::new();
    let mut depth = 0;
    for event in parser(markdown) {
        depth += nesting(&event);
        block.push(self_contained(event));
        if depth == 0 {
            cutter.add_block(std::mem::take(&mut block));
        }
    }
    cutter.end_passage();
    cutter.passages
}

impl<'a> Splitter<'a> {
    fn add_block(&mut self, block: Vec<Event<'a>>) {
        match &block[0] {
            Event::Start(Tag::Heading { level, .. }) => {
                self.end_passage();
                self.headings.retain(|(outer, _)| outer < level);
                // Every passage under it holds a copy.
                let heading = crate::text::take_prefix(&plain(&block), 300).to_owned();
                self.headings.push((*level, heading));
            }
            _ => {
                // Code stays with the sentence that leads into it.
                let is_code = matches!(block[0], Event::Start(Tag::CodeBlock(_)));
                if self.bytes > TARGET_BYTES * if is_code { 3 } else { 1 } {
                    self.end_passage();
                }
                self.add_in_parts(&block);
            }
        }
    }

    /// A long block is closed after a row, item, line or sentence, and opened again.
    fn add_in_parts(&mut self, block: &[Event<'a>]) {
        let mut open = Vec::new();
        // Of the table that is open, which each of its parts repeats.
        let mut head = 0..0;
        for (index, event) in block.iter().enumerate() {
            match event {
                Event::Text(text) => self.add_text(text, Event::Text, &open),
                Event::Html(text) => self.add_text(text, Event::Html, &open),
                _ => self.events.push(event.clone()),
            }
            match event {
                Event::Start(tag) => {
                    if let Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } = tag {
                        self.address_bytes += dest_url.len();
                    }
                    open.push(tag.clone());
                }
                Event::End(_) => {
                    open.pop();
                    if let Some(Tag::List(Some(number))) = open.last_mut() {
                        *number += 1;
                    }
                }
                Event::Code(text) => self.bytes += text.len(),
                _ => {}
            }
            match event {
                Event::Start(Tag::TableHead) => head.start = index,
                Event::End(TagEnd::TableHead) => head.end = index + 1,
                Event::End(TagEnd::Table) => head = 0..0,
                _ => {}
            }
            let ends_part = match event {
                Event::End(TagEnd::TableRow) => true,
                Event::End(TagEnd::Item) | Event::SoftBreak => open.len() == 1,
                _ => false,
            };
            let is_long = self.bytes > 2 * TARGET_BYTES || self.is_full();
            if ends_part && is_long && !matches!(block[index + 1], Event::End(_)) {
                self.split(&open);
                self.events.extend_from_slice(&block[head.clone()]);
            }
        }
    }

    fn add_text(&mut self, text: &str, event: fn(CowStr<'a>) -> Event<'a>, open: &[Tag<'a>]) {
        let is_prose = matches!(open.last(), Some(Tag::Paragraph | Tag::Item));
        let is_source = matches!(open.last(), Some(Tag::CodeBlock(_) | Tag::HtmlBlock));
        for (index, chunk) in split_into_chunks(text).enumerate() {
            let is_split_point = is_prose && index > 0 && self.bytes > TARGET_BYTES;
            if is_split_point || (is_prose || is_source) && self.is_full() {
                self.split(open);
            }
            self.bytes += chunk.len();
            self.events.push(event(chunk.to_owned().into()));
        }
    }

    fn is_full(&self) -> bool {
        self.bytes + self.address_bytes > MAX_BYTES
    }

    /// Ends the passage inside the tags that are `open`, and starts the next inside them.
    fn split(&mut self, open: &[Tag<'a>]) {
        self.events
            .extend(open.iter().rev().map(|tag| Event::End(tag.to_end())));
        self.end_passage();
        self.events.extend(open.iter().cloned().map(Event::Start));
    }

    fn end_passage(&mut self) {
        let events = std::mem::take(&mut self.events);
        (self.bytes, self.address_bytes) = (0, 0);
        let text = plain(&events);
        if !text.trim().is_empty() {
            let mut headings = self.headings.iter().map(|(_, heading)| heading);
            let heading = headings.next_back().cloned().unwrap_or_default();
            let above = headings.filter(|heading| *heading != self.title);
            self.passages.push(Passage {
                trail: above.map(|heading| format!("{heading} › ")).collect(),
                heading,
                markdown: write(events),
                text,
            });
        }
    }
}

/// Splits a long text into chunks that end with a line, else a sentence, else a word.
fn split_into_chunks(mut rest: &str) -> impl Iterator<Item = &str> {
    const ENDS: [&[&str]; 3] = [&["\n"], &[". ", "? ", "! ", "。", "？", "！"], &[" "]];
    std::iter::from_fn(move || {
        let most = crate::text::take_prefix(rest, 2 * TARGET_BYTES);
        let after = |end: &&str| Some(most.rfind(end)? + end.len());
        let end = match most.len() < rest.len() {
            true => ENDS
                .iter()
                .find_map(|ends| ends.iter().filter_map(after).max()),
            false => None,
        };
        let chunk;
        (chunk, rest) = rest.split_at(end.unwrap_or(most.len()));
        (!chunk.is_empty()).then_some(chunk)
    })
}

/// A reference link would lose its definition, which is elsewhere on the page.
fn self_contained(mut event: Event) -> Event {
    if let Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. }) = &mut event
        && !matches!(link_type, LinkType::Autolink | LinkType::Email)
    {
        *link_type = LinkType::Inline;
    }
    event
}

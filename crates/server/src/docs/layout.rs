//! Where a page's source has code and HTML.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag};

use super::markdown::parser;

/// Each list is in order.
#[derive(Default)]
pub struct Layout {
    pub fenced: Vec<Range<usize>>,
    pub html: Vec<Range<usize>>,
    in_backticks: Vec<Range<usize>>,
}

impl Layout {
    pub fn of(markdown: &str) -> Self {
        let mut layout = Self::default();
        for (event, range) in parser(markdown).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => layout.fenced.push(range),
                // MDX and MkDocs indent prose, so that alone makes no code.
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                    layout.add_marked(&markdown[range.clone()], range.start);
                }
                Event::Code(_) => layout.in_backticks.push(range),
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => layout.html.push(range),
                _ => {}
            }
        }
        layout
    }

    /// Whether the byte `at` is in code.
    pub fn is_in_code(&self, at: usize) -> bool {
        contains_offset(&self.fenced, at) || contains_offset(&self.in_backticks, at)
    }

    /// Adds what stands between two equal runs of backticks or tildes.
    fn add_marked(&mut self, text: &str, mut at: usize) {
        let mut open = None;
        for run in text.as_bytes().chunk_by(PartialEq::eq) {
            match open {
                None if run.starts_with(b"`") || run.starts_with(b"~~~") => open = Some((at, run)),
                Some((start, mark)) if mark == run => {
                    self.in_backticks.push(start..at);
                    open = None;
                }
                _ => {}
            }
            at += run.len();
        }
    }
}

pub fn contains_offset(ranges: &[Range<usize>], at: usize) -> bool {
    let next = ranges.partition_point(|range| range.end <= at);
    ranges.get(next).is_some_and(|range| range.contains(&at))
}

//! A place in the text from which parsing can start again.
//!
//! Inside a list, quote, table, code block or paragraph, the parser is first fed a prelude: a few short lines that
//! open the same blocks. What it reports of those lines is thrown away.

use crate::source::{line_start, next_line};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Quote,
    List,
    Item,
    Paragraph,
    Heading,
    Code,
    Html,
    Table,
    Row,
    Cell,
    Inline,
    Link,
}

/// An open block or span.
#[derive(Clone, Copy)]
pub struct Frame {
    pub kind: Kind,
    pub start: usize,
    /// Where its first child begins.
    pub content: Option<usize>,
    /// How many open elements stand for it.
    pub elements: u8,
    /// Whether the last of them is a run.
    pub in_run: bool,
}

#[derive(Default)]
pub struct Checkpoint {
    pub offset: usize,
    pub prelude: String,
    pub frames: Vec<Frame>,
}

/// A possible checkpoint, in the terms of one parse.
pub struct Mark {
    pub offset: usize,
    /// How many of the tokens come before it.
    pub tokens: usize,
    pub frames: Vec<Frame>,
}

impl Checkpoint {
    /// The offset in the whole text of one in the prelude and what follows it.
    pub fn absolute(&self, offset: usize) -> usize {
        self.offset + offset.saturating_sub(self.prelude.len())
    }

    /// The checkpoint at `mark`, which was found in `window`, the text parsed from this one.
    pub fn advanced(&self, window: &str, mark: Mark) -> Self {
        let mut prelude = String::new();
        // A list has no syntax apart from that of its items.
        let mut frames = mark
            .frames
            .iter()
            .filter(|frame| frame.kind != Kind::List)
            .peekable();
        let mut line = None;
        while let Some(frame) = frames.next() {
            let from = *line.get_or_insert(line_start(window, frame.start));
            let after_line = |offset| next_line(window, offset).unwrap_or(offset);
            let (to, filling) = match frame.kind {
                Kind::Code => (after_line(frame.start), ""),
                Kind::Table => (after_line(after_line(frame.start)), ""),
                Kind::Paragraph if window[..mark.offset].ends_with('\n') => (frame.start, "`x`\n"),
                Kind::Paragraph => (frame.start, "`x`"),
                _ => (frame.content.unwrap_or(frame.start), "#\n"),
            };
            if frames
                .peek()
                .is_none_or(|next| line_start(window, next.start) > to)
            {
                prelude.push_str(window.get(from..to).unwrap_or_default());
                prelude.push_str(filling);
                line = None;
            }
        }
        Self {
            offset: self.absolute(mark.offset),
            prelude,
            frames: mark.frames,
        }
    }
}

//! Where long text is cut into runs.
//!
//! A run ends at a place that depends only on the text, so the tree is the same however that text arrived.

use std::ops::Range;

use crate::build::Builder;
use crate::checkpoint::Kind;
use crate::source::{line_start, restore};
use crate::token::{Element, Token, class};

/// A run ends with the first line that takes it past this many bytes.
const RUN_BYTES: usize = 512;
/// Past this many it ends between two words, which shows as a line that is not full.
const LONG_RUN_BYTES: usize = 4096;
/// Past this many it ends at any space, since a browser's time for one block grows faster than its length.
const OVERLONG_RUN_BYTES: usize = 8192;
/// Past this many it ends anywhere.
const LONGEST_RUN_BYTES: usize = 32768;

impl Builder<'_> {
    pub fn at_line(&mut self, offset: usize) {
        let line = line_start(self.input.window, offset);
        if line >= self.run_start + RUN_BYTES {
            self.begin_run(line);
            // A line that begins with a pipe may turn out to be a table's header.
            if offset < self.complete_lines
                && self.openers.is_empty()
                && !self.input.window[offset..].starts_with('|')
            {
                self.mark(line);
            }
        }
    }

    pub fn text_in_runs(&mut self, text: &str, range: Range<usize>) {
        let window = self.input.window;
        let is_verbatim = window.get(range.clone()) == Some(text);
        if self.kind() == Some(Kind::Code) {
            let mut offset = range.start;
            for line in text.split_inclusive('\n') {
                if self.text.ends_with('\n') {
                    self.at_line(offset);
                }
                restore(line, &mut self.text);
                offset += if is_verbatim { line.len() } else { 0 };
            }
            return;
        }
        if !is_verbatim {
            return restore(text, &mut self.text);
        }
        let mut start = range.start;
        loop {
            let [overlong, longest] = [OVERLONG_RUN_BYTES, LONGEST_RUN_BYTES]
                .map(|bytes| self.run_end(bytes).clamp(start, range.end));
            let any_space = || (overlong..longest).find(|&at| window.as_bytes()[at] == b' ');
            let space = self.gap(start..overlong).or_else(any_space);
            let cut =
                space.or_else(|| (longest..range.end).find(|&at| window.is_char_boundary(at)));
            let end = cut.unwrap_or(range.end);
            self.openers.scan(window, start..end);
            restore(&window[start..end], &mut self.text);
            match (cut, space) {
                (None, _) => return,
                (_, None) => self.cut_word(end),
                _ => self.begin_run(end),
            }
            let is_decided = self.input.intact.is_some_and(|intact| end + 8 < intact);
            let in_paragraph = self.kind() == Some(Kind::Paragraph);
            if space.is_some() && in_paragraph && is_decided && self.openers.is_empty() {
                self.mark(end);
            }
            start = end;
        }
    }

    pub fn is_past_longest_run(&self, offset: usize) -> bool {
        use Kind::{Cell, Heading, Inline, Link, Paragraph};
        matches!(
            self.kind(),
            Some(Paragraph | Heading | Cell | Inline | Link)
        ) && offset >= self.run_end(LONGEST_RUN_BYTES)
    }

    /// Emphasis or a link is cut only if it is itself that long.
    fn run_end(&self, bytes: usize) -> usize {
        let element_start = self.frames.last().map_or(0, |frame| frame.start);
        self.run_start.max(element_start) + bytes
    }

    /// The first place in `range` where an overlong run can end: one that no word or address spans.
    fn gap(&self, range: Range<usize>) -> Option<usize> {
        let window = self.input.window;
        let from = range.start.max(self.run_start + LONG_RUN_BYTES);
        (from..range.end)
            .filter(|_| self.kind() == Some(Kind::Paragraph))
            .find(|&at| {
                window.is_char_boundary(at)
                    && (window[..at].ends_with('。') || window[at..].starts_with(' '))
                    && window[at..]
                        .strip_prefix(' ')
                        .unwrap_or(&window[at..])
                        .starts_with(char::is_alphanumeric)
            })
    }

    /// The word may be an address, and half of one must not be a link.
    pub fn cut_word(&mut self, offset: usize) {
        let word = self.text.split_off(self.text.rfind(' ').unwrap_or(0));
        self.end_text();
        self.push_text(&word);
        self.begin_run(offset);
    }

    fn begin_run(&mut self, offset: usize) {
        self.end_text();
        let Some(frame) = self.frames.last_mut() else {
            return;
        };
        if std::mem::replace(&mut frame.in_run, true) {
            frame.elements -= 1;
            self.out.tokens.push(Token::Close);
        }
        self.open(Element::new("span").with("class", class::RUN));
        self.run_start = offset;
    }
}

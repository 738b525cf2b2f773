//! Where a parse resumes, and where the next one could.

use pulldown_cmark::{Event, Tag};

use crate::build::Builder;
use crate::checkpoint::{Frame, Kind, Mark};
use crate::source::{line_start, next_line};

impl Builder<'_> {
    /// Called before each event that adds something.
    pub fn arrive(&mut self, event: &Event, offset: usize) {
        let after_break = std::mem::take(&mut self.after_break);
        if !self.resumed {
            self.try_resume(offset);
        } else if after_break && self.kind() == Some(Kind::Paragraph) {
            self.at_line(offset);
        } else if self.is_past_longest_run(offset) {
            self.cut_word(offset);
        } else if let Event::Start(tag) = event {
            self.at_block(tag, offset);
        }
        if let Some(parent) = self.frames.last_mut() {
            parent.content.get_or_insert(offset);
        }
    }

    fn try_resume(&mut self, offset: usize) {
        let checkpoint = self.input.checkpoint;
        let same_blocks = self
            .frames
            .iter()
            .map(|frame| frame.kind)
            .eq(checkpoint.frames.iter().map(|frame| frame.kind));
        let from_prelude =
            |frame: &Frame| frame.kind == Kind::List || frame.start < checkpoint.prelude.len();
        if offset >= checkpoint.prelude.len() && same_blocks && self.frames.iter().all(from_prelude)
        {
            for (frame, earlier) in self.frames.iter_mut().zip(&checkpoint.frames) {
                (frame.elements, frame.in_run) = (earlier.elements, earlier.in_run);
            }
            self.resumed = true;
            self.run_start = checkpoint.prelude.len();
            self.text.clear();
            self.out.tokens.clear();
        }
    }

    fn at_block(&mut self, tag: &Tag, offset: usize) {
        let window = self.input.window;
        if self.may_be_title(offset) {
            return;
        }
        let starts_line = match self.frames.last() {
            None => true,
            Some(parent)
                if matches!(
                    parent.kind,
                    Kind::Quote | Kind::List | Kind::Item | Kind::Table
                ) =>
            {
                // A paragraph that begins with a bracket may turn out to be a definition, and vanish.
                parent
                    .content
                    .is_some_and(|first| first < line_start(window, offset))
                    && !window[offset..].starts_with('[')
            }
            Some(_) => false,
        };
        // What looks like a table's header depends on the line under it.
        let decided_at = match tag {
            Tag::Table(_) => next_line(window, offset),
            Tag::Paragraph if window[offset..].starts_with('|') => next_line(window, offset),
            _ => None,
        };
        let decided_at = decided_at.unwrap_or(offset);
        if starts_line && decided_at < self.complete_lines {
            self.mark(line_start(window, offset));
        }
    }

    /// Whether a block could turn out to be the title of a link definition on the line above.
    fn may_be_title(&self, offset: usize) -> bool {
        let window = self.input.window;
        window[offset..].starts_with(['"', '\'', '(']) && {
            let above = &window[..line_start(window, offset)];
            !above.is_empty() && !above.ends_with("\n\n")
        }
    }

    pub fn mark(&mut self, offset: usize) {
        let in_definition = self.frames.last().is_some_and(|frame| {
            let so_far = self
                .input
                .window
                .get(frame.start..offset)
                .unwrap_or_default();
            // Its title may have no end yet.
            let has_label = so_far.starts_with('[') && so_far.contains("]:");
            has_label || self.may_be_title(frame.start)
        });
        if self.resumed
            && !in_definition
            && offset > self.input.checkpoint.prelude.len()
            && self.text.is_empty()
        {
            self.out.mark = Some(Mark {
                offset,
                tokens: self.out.tokens.len(),
                frames: self.frames.clone(),
            });
        }
    }
}

//! One Markdown text as it arrives.

use std::cell::{Cell, RefCell};

use crate::checkpoint::Checkpoint;
use crate::parse::{Input, Obstacle, Parsed, parse};
use crate::preview::{decided, mend};
use crate::references::References;
use crate::source::Source;
use crate::steps;
use crate::token::Token;
use crate::tree::{Edit, Tree};

/// One flush takes on this much new text, so that a large piece does not block its caller.
const SLICE_BYTES: usize = 8 * 1024;
/// Or this part of what is shown, if that is more: a browser's frame costs in proportion to all that the page holds.
const SLICE_DIVISOR: usize = 16;

/// Text with no checkpoint in it, such as a paragraph with an unclosed `[`, is parsed again and again. Each byte and
/// each flush earns this many bytes of parsing, and a flush that cannot pay waits, which keeps the total linear.
const CREDIT_PER_BYTE: usize = 16;
const CREDIT_PER_FLUSH: usize = 2048;

/// Takes whole blocks as [`steps`], and gives them back with their raw HTML made safe. Without an answer the raw
/// HTML is left out.
pub type Sanitizer = Box<dyn Fn(&str) -> Option<String>>;

/// Call [`push`](Self::push) with each piece and [`finish`](Self::finish) after the last. Call
/// [`flush`](Self::flush) whenever the tree should catch up, and again for as long as it returns `true`.
#[derive(Default)]
pub struct Document {
    source: Source,
    sanitizer: Option<Sanitizer>,
    references: RefCell<References>,
    checkpoint: Checkpoint,
    tree: Tree,
    /// How much of the text the tree stands for.
    shown: usize,
    credit: usize,
    bytes_parsed: Cell<u64>,
    finished: bool,
}

impl Document {
    /// A document whose raw HTML goes through `sanitizer`. By default it shows as text.
    pub fn with_html(sanitizer: Sanitizer) -> Self {
        let mut document = Self {
            sanitizer: Some(sanitizer),
            ..Self::default()
        };
        document.source.allow_html = true;
        document
    }

    /// Adds text, unless the document is finished.
    pub fn push(&mut self, piece: &str) {
        if self.finished {
            return;
        }
        self.source.push(piece);
        self.credit += piece.len().min(crate::MAX_BYTES) * CREDIT_PER_BYTE;
        if self.source.truncated {
            self.finish();
        }
    }

    /// Ends the text: nothing is held back or closed on a guess any more.
    pub fn finish(&mut self) {
        self.source.finish();
        self.finished = true;
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Whether the text went past [`MAX_BYTES`](crate::MAX_BYTES), which finishes the document.
    pub fn is_truncated(&self) -> bool {
        self.source.truncated
    }

    /// How many bytes have gone through the parser: the cost so far, in a unit that no clock disturbs.
    pub fn bytes_parsed(&self) -> u64 {
        self.bytes_parsed.get()
    }

    /// Reports the edits for the text pushed since the last flush. Returns whether some is left for the next.
    pub fn flush(&mut self, apply: &mut dyn FnMut(Edit)) -> bool {
        let text = &self.source.text;
        let unsettled = self.shown - self.checkpoint.offset;
        let slice = SLICE_BYTES.max(self.shown / SLICE_DIVISOR).max(unsettled);
        let mut end = text.len().min(self.shown + slice);
        while !text.is_char_boundary(end) {
            end += 1;
        }
        let is_behind = end < text.len();
        self.credit = self.credit.saturating_add(CREDIT_PER_FLUSH);
        match self
            .credit
            .checked_sub(unsettled + self.checkpoint.prelude.len())
        {
            Some(left) => self.credit = left,
            None if self.finished || is_behind => {}
            None => return true,
        }

        let Some((mut parsed, window)) = self.parse_up_to(end, self.finished && !is_behind) else {
            self.checkpoint = Checkpoint::default();
            self.tree.unsettle();
            return self.flush(apply);
        };
        let mut next = self.next_checkpoint(&mut parsed, &window);
        let has_html = parsed.tokens.iter().any(Token::is_html);
        if let Some(sanitizer) = self.sanitizer.as_ref().filter(|_| has_html) {
            let raw = steps::encode(&parsed.tokens, next.as_ref().map(|next| next.1));
            let mut cut = None;
            match sanitizer(&raw) {
                Some(safe) => (parsed.tokens, cut) = steps::decode(&safe),
                None => parsed.tokens.retain(|token| !token.is_html()),
            }
            next = next
                .zip(cut)
                .map(|((checkpoint, _), cut)| (checkpoint, cut));
        }
        self.tree.update(parsed.tokens, apply);
        self.shown = end;
        if let Some((checkpoint, tokens)) = next {
            self.tree.settle(tokens);
            self.checkpoint = checkpoint;
        }
        is_behind
    }

    /// Parses from the checkpoint, and also gives the text that was parsed. `None` if the checkpoint has to go.
    fn parse_up_to(&self, end: usize, is_last: bool) -> Option<(Parsed, Window)> {
        let prelude = &self.checkpoint.prelude;
        let mut text = prelude.clone() + &self.source.text[self.checkpoint.offset..end];
        if !is_last {
            text.truncate(decided(&text).len());
        }
        let mut window = Window {
            intact: (!is_last).then_some(text.len()),
            is_trial: false,
            text,
        };
        loop {
            match self.parse(&self.checkpoint, &window) {
                // Raw HTML can only be sanitized in whole blocks.
                Ok(parsed) if !prelude.is_empty() && parsed.tokens.iter().any(Token::is_html) => {
                    return None;
                }
                Ok(parsed) => {
                    let block = parsed
                        .open_block
                        .as_ref()
                        .filter(|_| !is_last && !window.is_trial);
                    match block.and_then(|block| mend(&window.text, block, self.source.allow_html))
                    {
                        Some(mended) => {
                            window = Window {
                                text: mended.text,
                                intact: Some(mended.intact),
                                is_trial: true,
                            }
                        }
                        None => return Some((parsed, window)),
                    }
                }
                Err(Obstacle::HalfDefinition(start)) => {
                    window.text.truncate(start);
                    window.intact = window.intact.map(|intact| intact.min(start));
                }
                Err(Obstacle::ReachesBack) => return None,
            }
        }
    }

    /// The checkpoint at the parse's mark and the number of tokens before it, if parsing from there gives the same.
    fn next_checkpoint(&self, parsed: &mut Parsed, window: &Window) -> Option<(Checkpoint, usize)> {
        let mark = parsed.mark.take()?;
        let (offset, tokens) = (mark.offset, mark.tokens);
        let next = self.checkpoint.advanced(&window.text, mark);
        let rest = Window {
            text: next.prelude.clone() + &window.text[offset..],
            is_trial: true,
            intact: window
                .intact
                .map(|intact| intact - offset + next.prelude.len()),
        };
        (self.parse(&next, &rest).ok()?.tokens == parsed.tokens[tokens..]).then_some((next, tokens))
    }

    fn parse(&self, checkpoint: &Checkpoint, window: &Window) -> Result<Parsed, Obstacle> {
        self.bytes_parsed
            .update(|bytes| bytes + window.text.len() as u64);
        let (references, allow_html) = (&self.references, self.source.allow_html);
        parse(&Input {
            window: &window.text,
            intact: window.intact,
            is_trial: window.is_trial,
            checkpoint,
            references,
            allow_html,
        })
    }
}

/// The text of one parse: see [`Input`].
struct Window {
    text: String,
    is_trial: bool,
    intact: Option<usize>,
}

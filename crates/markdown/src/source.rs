//! The text so far, adjusted where chat needs another reading than CommonMark's.
//!
//! The adjustments are made with two Unicode noncharacters, which [`restore`] undoes after parsing.

use crate::{MAX_BYTES, MAX_COLUMNS, MAX_DEPTH};

/// Shows as nothing, and counts as a letter to the parser.
pub const FILLER: char = '\u{FDD0}';
/// Shows as `~`, and strikes nothing through.
const LONE_TILDE: char = '\u{FDD1}';

#[derive(Default)]
pub struct Source {
    pub text: String,
    pub truncated: bool,
    pub allow_html: bool,
    received: usize,
    after_return: bool,
    escaped: bool,
    /// A run of `*` or `~` and its length, held until the character after it is known.
    held: Option<(char, usize)>,
    /// Whether this line has had more than quote and list markers, and how many of those.
    past_markers: bool,
    markers: usize,
    /// Whether this line has had a character that a table's delimiter row cannot have.
    past_delimiters: bool,
    /// The runs of `-` before that character.
    column_count: usize,
}

impl Source {
    pub fn push(&mut self, piece: &str) {
        for c in piece.chars() {
            self.received += c.len_utf8();
            if self.received > MAX_BYTES {
                self.truncated = true;
                return;
            }
            let after_return = std::mem::replace(&mut self.after_return, c == '\r');
            match c {
                '\n' if after_return => {}
                '\u{FEFF}' if self.received == c.len_utf8() => {}
                '\r' => self.accept('\n'),
                '\0' | FILLER | LONE_TILDE => self.accept(char::REPLACEMENT_CHARACTER),
                _ => self.accept(c),
            }
        }
    }

    pub fn finish(&mut self) {
        self.release('\n');
    }

    fn accept(&mut self, c: char) {
        match &mut self.held {
            Some((marker, length)) if *marker == c => return *length += 1,
            Some(_) => self.release(c),
            None => {}
        }
        if matches!(c, '*' | '~') && !self.escaped {
            self.held = Some((c, 1));
        } else {
            self.write(c);
        }
    }

    /// CommonMark reads `：**返` as no end of bold, since it expects a space after punctuation. CJK text has none.
    fn release(&mut self, next: char) {
        let Some((marker, length)) = self.held.take() else {
            return;
        };
        if (marker, length) == ('~', 1) {
            return self.write(LONE_TILDE);
        }
        let previous = self.previous();
        let in_cjk = (is_cjk(previous) || is_cjk(next))
            && !previous.is_whitespace()
            && !next.is_whitespace();
        if in_cjk && !previous.is_alphanumeric() && next.is_alphanumeric() {
            self.write(FILLER);
        }
        (0..length).for_each(|_| self.write(marker));
        if in_cjk && previous.is_alphanumeric() && !next.is_alphanumeric() {
            self.write(FILLER);
        }
    }

    fn write(&mut self, c: char) {
        if c == '\n' {
            (self.past_markers, self.markers) = (false, 0);
            (self.past_delimiters, self.column_count) = (false, 0);
        } else {
            if !self.past_markers {
                self.watch_line_start(c);
            }
            if !self.past_delimiters {
                self.limit_columns(c);
            }
        }
        self.escaped = c == '\\' && !self.escaped;
        self.text.push(c);
    }

    /// Keeps a line from opening a raw HTML block, or more containers than the limit.
    fn watch_line_start(&mut self, c: char) {
        let previous = self.previous();
        if matches!(c, ' ' | '\t') {
            self.markers += usize::from(matches!(previous, '-' | '+' | '*' | '.' | ')'));
            return;
        }
        let opens_html =
            c == '<' && !self.allow_html && matches!(previous, '\n' | ' ' | '\t' | '>');
        let as_text = opens_html || self.markers >= MAX_DEPTH;
        if as_text {
            self.text.push(FILLER);
        }
        self.markers += usize::from(c == '>');
        self.past_markers = as_text || !matches!(c, '>' | '-' | '+' | '*' | '.' | ')' | '0'..='9');
    }

    /// Keeps a line with more than [`MAX_COLUMNS`] cells from being a table's delimiter row.
    fn limit_columns(&mut self, c: char) {
        self.past_delimiters = !matches!(c, '|' | '-' | ':' | ' ' | '\t' | '>');
        self.column_count += usize::from(c == '-' && self.previous() != '-');
        if self.column_count > MAX_COLUMNS {
            self.text.push(FILLER);
            self.past_delimiters = true;
        }
    }

    fn previous(&self) -> char {
        self.text.chars().next_back().unwrap_or('\n')
    }
}

/// Appends parsed text as it was written.
pub fn restore(parsed: &str, out: &mut String) {
    // Both noncharacters begin with this byte.
    if !parsed.as_bytes().contains(&0xEF) {
        return out.push_str(parsed);
    }
    for c in parsed.chars().filter(|&c| c != FILLER) {
        out.push(if c == LONE_TILDE { '~' } else { c });
    }
}

pub fn restored(parsed: &str) -> String {
    let mut out = String::new();
    restore(parsed, &mut out);
    out
}

/// Han, kana, Hangul, and their punctuation.
pub fn is_cjk(c: char) -> bool {
    matches!(c as u32, 0x1100..=0x11FF | 0x2E80..=0xA4CF | 0xAC00..=0xD7FF | 0xF900..=0xFAFF | 0xFE30..=0xFE6F
        | 0xFF00..=0xFFEF | 0x20000..=0x3FFFF)
}

/// Where the line that holds `offset` begins.
pub fn line_start(text: &str, offset: usize) -> usize {
    let newline = text.as_bytes()[..offset]
        .iter()
        .rposition(|&byte| byte == b'\n');
    newline.map_or(0, |at| at + 1)
}

/// Where the line after the one that holds `offset` begins, if that one is complete.
pub fn next_line(text: &str, offset: usize) -> Option<usize> {
    let newline = text.as_bytes()[offset..]
        .iter()
        .position(|&byte| byte == b'\n');
    newline.map(|at| offset + at + 1)
}

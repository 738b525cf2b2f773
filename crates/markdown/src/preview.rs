//! How unfinished text is shown: what may yet become syntax is held back, and open emphasis is closed.

use crate::links::find_bare;
use crate::openers::Openers;
use crate::source::{FILLER, line_start};

/// Text that stays undecided for longer than this is shown as it is.
const PATIENCE: usize = 1024;
const MAX_CLOSERS: usize = 8;

/// The last block of text, while more may be added to it.
pub struct OpenBlock {
    pub start: usize,
    pub is_paragraph: bool,
    pub openers: Openers,
}

pub struct Mended {
    pub text: String,
    /// The length of the part that is as it was written.
    pub intact: usize,
}

/// Drops an end whose meaning depends on the next character.
pub fn decided(text: &str) -> &str {
    let (lines, last) = text.split_at(line_start(text, text.len()));
    if last.len() < PATIENCE && (is_only_markers(last) || is_definition(last)) {
        return lines;
    }
    let name = last
        .bytes()
        .rev()
        .take(9)
        .take_while(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'#'));
    let before_entity = text[..text.len() - name.count()].strip_suffix('&');
    before_entity
        .unwrap_or(text)
        .trim_end_matches(['_', '`', '\\'])
}

fn is_only_markers(line: &str) -> bool {
    let is_marker = |byte: u8| byte.is_ascii_digit() || b" \t>-+*_=#`~|:.)".contains(&byte);
    let task = line
        .bytes()
        .position(|byte| !is_marker(byte))
        .map_or("", |at| &line[at..]);
    // A longer number is more likely an answer than the number of an item.
    line.bytes().filter(u8::is_ascii_digit).count() <= 3
        && matches!(task, "" | "[" | "[ " | "[x" | "[ ]" | "[x]")
}

fn is_definition(line: &str) -> bool {
    let label = content(line).split_once(']');
    label.is_some_and(|(label, rest)| label.starts_with('[') && rest.starts_with(':'))
}

fn content(line: &str) -> &str {
    &line[line
        .bytes()
        .take_while(|byte| b" \t>".contains(byte))
        .count()..]
}

/// Rewrites the end of `text` as it will most likely turn out, if that differs from how it reads now.
pub fn mend(text: &str, block: &OpenBlock, allow_html: bool) -> Option<Mended> {
    let Openers {
        emphasis,
        brackets,
        code,
        ..
    } = &block.openers;
    let mut end = shown_length(text, block, allow_html);
    let code = code.clone().filter(|run| run.end < end);
    let reach = code.as_ref().map_or(end, |run| run.start);

    let mut closers = code.map_or("", |run| &text[run]).to_owned();
    for run in emphasis
        .iter()
        .rev()
        .filter(|run| run.start < reach)
        .take(MAX_CLOSERS)
    {
        if run.end >= end {
            end = run.start;
        } else if looks_like_emphasis(text, run.start, run.len()) {
            closers.push_str(&text[run.clone()]);
        }
    }

    let mut mended = Mended {
        text: String::new(),
        intact: end,
    };
    let mut copied = 0;
    let label_end = block.openers.label_end.unwrap_or(0);
    for &at in brackets
        .iter()
        .filter(|&&at| at < reach.min(end) && end - at < PATIENCE)
    {
        let is_index = text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ']');
        if (at > label_end || label_end >= end) && !is_index || label_end == end {
            let before = &text[copied..at];
            mended
                .text
                .push_str(before.strip_suffix('!').unwrap_or(before));
            mended.intact = mended.intact.min(at.saturating_sub(1));
            mended.text.push(FILLER);
            copied = at + 1;
        }
    }
    if end == text.len() && copied == 0 && closers.is_empty() {
        return None;
    }
    mended.text.push_str(&text[copied..end]);
    if !closers.is_empty() {
        mended.text.truncate(mended.text.trim_end().len());
        mended.intact = mended.intact.min(mended.text.len());
        mended.text.push_str(&closers);
    }
    Some(mended)
}

/// Leaves out a table's header that has no rule under it yet, and half an address or tag.
fn shown_length(text: &str, block: &OpenBlock, allow_html: bool) -> usize {
    let Openers {
        brackets,
        label_end,
        code,
        angle,
        ..
    } = &block.openers;
    let line = line_start(text, text.trim_end().len());
    let recent = |at: &usize| *at >= line && text.len() - at < PATIENCE;
    if block.is_paragraph && recent(&line) && content(&text[line..]).starts_with('|') {
        return line;
    }
    let address = label_end.filter(|&at| {
        let count = |wanted: u8| text[at..].bytes().filter(|&byte| byte == wanted).count();
        !brackets.is_empty()
            && !text.ends_with('\n')
            && at >= line
            && (at + 1 == text.len() || count(b'(') > count(b')'))
    });
    let tag = angle.filter(recent).filter(|&at| {
        let name = &text[at + 1..];
        let is_break = name.trim_end_matches([' ', '/']).eq_ignore_ascii_case("br");
        name.is_empty()
            || name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
                && (allow_html
                    || is_break
                    || !name.bytes().any(|byte| byte <= b' ' || byte == b'>'))
    });
    let word = text.len() - text.bytes().rev().take_while(|&byte| byte > b' ').count();
    let mut bare = find_bare(text, word.max(block.start));
    while let Some(link) = bare.take_if(|link| !link.open_ended) {
        bare = find_bare(text, link.range.end);
    }
    let cuts = [
        address,
        tag,
        bare.map(|link| link.range.start).filter(recent),
    ];
    let outside_code = |at: &usize| code.as_ref().is_none_or(|run| *at < run.start);
    cuts.into_iter()
        .flatten()
        .filter(outside_code)
        .min()
        .unwrap_or(text.len())
}

/// `2*3` and `*.txt` could open emphasis, but seldom do.
fn looks_like_emphasis(text: &str, at: usize, length: usize) -> bool {
    length <= 3
        && (length > 1
            || !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric())
                && !text[at + 1..].starts_with(['.', ',', '/', ')']))
}

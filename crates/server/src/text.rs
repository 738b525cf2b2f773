//! Small helpers for text.

use std::io;
use std::path::Path;

pub fn read(path: &Path) -> io::Result<String> {
    let text = decode(&std::fs::read(path)?);
    text.ok_or_else(|| io::Error::other("it is not UTF-8 text; save it as UTF-8"))
}

/// Bytes as UTF-8, or as the UTF-16 that their byte order mark names. Its lines end in LF.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed && !text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// The first `max` characters.
pub fn take_prefix(text: &str, max: usize) -> &str {
    let end = text.char_indices().nth(max);
    end.map_or(text, |(end, _)| &text[..end])
}

/// One line of at most `max` characters, and an ellipsis if that is not all.
pub fn summarize(text: &str, max: usize) -> String {
    let words: Vec<_> = text.split_whitespace().take(max).collect();
    let line = words.join(" ");
    match take_prefix(&line, max) {
        start if start.len() < line.len() => format!("{}…", start.trim_end()),
        _ => line,
    }
}

pub fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

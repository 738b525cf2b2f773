//! Which addresses may be links, and where a bare one ends.

use std::ops::Range;

use crate::source::is_cjk;

/// Whether an address is relative, or `http`, `https`, `mailto` or `tel`.
pub fn is_safe_link(address: &str) -> bool {
    // Browsers skip control characters and spaces that could hide a scheme.
    let mut scheme = Vec::new();
    for byte in address.bytes().filter(|&byte| byte > b' ') {
        match byte {
            b':' => return matches!(&scheme[..], b"http" | b"https" | b"mailto" | b"tel"),
            b'/' | b'?' | b'#' => break,
            _ => scheme.push(byte.to_ascii_lowercase()),
        }
    }
    true
}

/// A web or mail address in plain text.
pub struct BareLink {
    pub range: Range<usize>,
    /// What makes the text an absolute address.
    pub prefix: &'static str,
    /// Whether more text could lengthen it.
    pub open_ended: bool,
}

/// The first bare address at or after `from`.
pub fn find_bare(text: &str, from: usize) -> Option<BareLink> {
    let bytes = text.as_bytes();
    let mut at = from;
    while at < bytes.len() {
        let starts = |prefix: &str| {
            let head = bytes.get(at..at + prefix.len());
            head.is_some_and(|head| head.eq_ignore_ascii_case(prefix.as_bytes()))
                && (at == 0 || !bytes[at - 1].is_ascii_alphanumeric())
        };
        let found = match bytes[at] {
            b'h' | b'H' if starts("https://") => web(text, at, 8, ""),
            b'h' | b'H' if starts("http://") => web(text, at, 7, ""),
            b'w' | b'W' if starts("www.") => web(text, at, 4, "https://"),
            b'@' => mail(text, from, at),
            _ => None,
        };
        if found.is_some() {
            return found;
        }
        at += 1;
    }
    None
}

fn web(text: &str, start: usize, lead: usize, prefix: &'static str) -> Option<BareLink> {
    let host = start + lead;
    if !text[host..].starts_with(char::is_alphanumeric) {
        return None;
    }
    let (mut end, mut brackets, mut previous, mut open_ended) = (host, 0, '/', true);
    for (at, c) in text[host..].char_indices() {
        let belongs = match c {
            '(' | '[' => {
                brackets += 1;
                true
            }
            ')' | ']' => {
                brackets -= 1;
                brackets >= 0
            }
            '<' | '>' | '"' | '`' => false,
            _ if c.is_ascii() => c.is_ascii_graphic(),
            // In `/wiki/東京` the letters are a path. In `/faqをご覧` the sentence goes on.
            _ => c.is_alphanumeric() && !(is_cjk(c) && previous.is_ascii_alphanumeric()),
        };
        if !belongs {
            open_ended = false;
            break;
        }
        if !matches!(
            c,
            '.' | ',' | ':' | ';' | '!' | '?' | '\'' | '*' | '_' | '~' | '(' | '['
        ) {
            end = host + at + c.len_utf8();
        }
        previous = c;
    }
    Some(BareLink {
        range: start..end,
        prefix,
        open_ended,
    })
}

fn mail(text: &str, from: usize, sign: usize) -> Option<BareLink> {
    let in_domain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-');
    let in_name = |byte: &u8| in_domain(byte) || matches!(byte, b'_' | b'+');
    let name = text.as_bytes()[from..sign]
        .iter()
        .rev()
        .take_while(|byte| in_name(byte))
        .count();
    let reach = sign
        + 1
        + text.as_bytes()[sign + 1..]
            .iter()
            .take_while(|byte| in_domain(byte))
            .count();
    let domain = text[sign + 1..reach].trim_end_matches(['.', '-']);
    // `react@18.2` is a version.
    let (_, ending) = domain.rsplit_once('.')?;
    (name > 0 && ending.bytes().all(|byte| byte.is_ascii_alphabetic())).then(|| BareLink {
        range: sign - name..sign + 1 + domain.len(),
        prefix: "mailto:",
        open_ended: reach == text.len(),
    })
}

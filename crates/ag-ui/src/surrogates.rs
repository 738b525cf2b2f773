//! Half an emoji: servers that count in UTF-16 can cut a surrogate pair between two events.
//!
//! ```
//! use sago_ag_ui::surrogates::{Joiner, parse};
//! use serde_json::Value;
//!
//! let mut joiner = Joiner::default();
//! let mut answer = String::new();
//! for json in [r#"{"delta":"Hi \ud83d"}"#, r#"{"delta":"\ude00"}"#] {
//!     let (event, cut) = parse(json, "delta", |json| serde_json::from_str::<Value>(json))?;
//!     let mut piece = event["delta"].as_str().unwrap().to_owned();
//!     joiner.join(&mut piece, cut);
//!     answer += &piece;
//! }
//! answer.extend(joiner.finish());
//! assert_eq!(answer, "Hi 😀");
//! # Ok::<(), serde_json::Error>(())
//! ```

use std::char::REPLACEMENT_CHARACTER;
use std::ops::Range;

const HIGH: Range<u16> = 0xd800..0xdc00;
const LOW: Range<u16> = 0xdc00..0xe000;
const ESCAPE_BYTES: usize = r"\ud83d".len();

/// The lone halves at the two ends of a streamed piece of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cut {
    leading_low: Option<u16>,
    trailing_high: Option<u16>,
}

/// Parses `json` with `parser`, reading each lone half as U+FFFD. Also tells how the string under
/// the top-level key `field` was cut. JSON that parses at the first try costs nothing extra.
pub fn parse<T, E>(
    json: &str,
    field: &str,
    parser: impl Fn(&str) -> Result<T, E>,
) -> Result<(T, Cut), E> {
    match parser(json) {
        Ok(value) => Ok((value, Cut::default())),
        Err(error) => {
            let (mended, cut) = mend(json, field).ok_or(error)?;
            Ok((parser(&mended)?, cut))
        }
    }
}

/// Puts cut pairs together again, across the pieces of one text.
#[derive(Debug, Default)]
pub struct Joiner {
    high: Option<u16>,
}

impl Joiner {
    /// Completes the half held from the piece before, and holds back a half that ends this one.
    pub fn join(&mut self, piece: &mut String, cut: Cut) {
        if piece.is_empty() {
            return;
        }
        if cut.trailing_high.is_some() {
            piece.pop();
        }
        let Some(high) = std::mem::replace(&mut self.high, cut.trailing_high) else {
            return;
        };
        let whole = cut.leading_low.and_then(|low| {
            *piece = piece.strip_prefix(REPLACEMENT_CHARACTER)?.to_owned();
            char::decode_utf16([high, low]).next()?.ok()
        });
        piece.insert(0, whole.unwrap_or(REPLACEMENT_CHARACTER));
    }

    /// Whether a half is waiting for the next piece.
    pub fn is_holding(&self) -> bool {
        self.high.is_some()
    }

    /// Ends the text: U+FFFD if a half was never completed.
    pub fn finish(&mut self) -> Option<char> {
        self.high.take().map(|_| REPLACEMENT_CHARACTER)
    }
}

/// Swaps each lone half for an escape of the same length, so that error positions still hold.
fn mend(json: &str, field: &str) -> Option<(String, Cut)> {
    let bytes = json.as_bytes();
    let (mut mended, mut cut) = (String::new(), Cut::default());
    let (mut at, mut depth, mut in_field) = (0, 0, false);
    let (mut string_start, mut last_string) = (None, "");
    while let Some(&byte) = bytes.get(at) {
        match (byte, string_start) {
            (b'"', None) => string_start = Some(at + 1),
            (b'"', Some(start)) => (string_start, last_string) = (None, &json[start..at]),
            (b'{' | b'[', None) => (depth, in_field) = (depth + 1, false),
            (b'}' | b']', None) => depth -= 1,
            (b':', None) => {
                in_field = depth == 1 && last_string == field;
                // Of a repeated key, the last value counts.
                cut = if in_field { Cut::default() } else { cut };
            }
            (b',', None) => in_field = false,
            (b'\\', Some(start)) => {
                let end = at + ESCAPE_BYTES;
                match half(json, at, HIGH).or(half(json, at, LOW)) {
                    Some(unit) if HIGH.contains(&unit) && half(json, end, LOW).is_some() => {
                        at = end;
                    }
                    Some(unit) => {
                        mended.push_str(&json[mended.len()..at]);
                        mended.push_str(r"\ufffd");
                        if in_field && LOW.contains(&unit) && at == start {
                            cut.leading_low = Some(unit);
                        }
                        if in_field && HIGH.contains(&unit) && bytes.get(end) == Some(&b'"') {
                            cut.trailing_high = Some(unit);
                        }
                    }
                    None => {}
                }
                at += 1;
            }
            _ => {}
        }
        at += 1;
    }
    if mended.is_empty() {
        return None;
    }
    mended.push_str(&json[mended.len()..]);
    Some((mended, cut))
}

/// The code unit escaped at `at`, if it lies in `range`.
fn half(json: &str, at: usize, range: Range<u16>) -> Option<u16> {
    let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(r"\u")?;
    let unit = u16::from_str_radix(digits, 16).ok()?;
    range.contains(&unit).then_some(unit)
}

use std::borrow::Cow;
use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Fields, Record};
use crate::{Error, ErrorKind, Object, surrogates};

/// How many levels of lists and objects any JSON may have.
pub const MAX_DEPTH: usize = 128;

/// Picks the keys whose values are checked but not built. They read as null.
pub(crate) type Skip<'a> = &'a dyn Fn(&str) -> bool;

/// Reads one JSON object as a `T`.
pub(crate) fn decode<T: Record>(json: &[u8], is_skipped: Skip) -> Result<T, Error> {
    let read = |json: &str| parse_object(json, is_skipped)?.into_record();
    Ok(surrogates::parse(utf8(json)?, "", read)?.0)
}

pub(crate) fn utf8(bytes: &[u8]) -> Result<&str, Error> {
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}')),
        Err(cause) => Err(Error::new(ErrorKind::Unmarshal, &[&cause.to_string()])),
    }
}

pub(crate) fn parse_object<'a>(json: &'a str, is_skipped: Skip) -> Result<Fields<'a>, Error> {
    if is_too_deep(json.as_bytes()) {
        let message = "the JSON is nested deeper than 128 levels";
        return Err(Error::new(ErrorKind::TooDeep, &[message]));
    }
    let mut parser = serde_json::Deserializer::from_str(json);
    parser.disable_recursion_limit();
    let fields = parser.deserialize_map(ObjectVisitor { is_skipped })?;
    parser.end()?;
    Ok(fields)
}

/// Parses one JSON object and keeps every field.
pub(crate) fn parse_whole(json: &str) -> Result<Object, Error> {
    let read = |json: &str| parse_object(json, &|_| false).map(|mut fields| fields.rest(&[]));
    Ok(surrogates::parse(json, "", read)?.0)
}

/// serde_json's own limit does not cover skipped values, and has no error kind of its own.
fn is_too_deep(json: &[u8]) -> bool {
    let mut openers = memchr::memchr2_iter(b'{', b'[', json);
    if json.len() <= MAX_DEPTH || openers.nth(MAX_DEPTH).is_none() {
        return false;
    }
    let (mut depth, mut in_string) = (0_usize, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'{' | b'[', false) if depth == MAX_DEPTH => return true,
            (b'{' | b'[', false) => depth += 1,
            (b'}' | b']', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

struct ObjectVisitor<'a> {
    is_skipped: Skip<'a>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for ObjectVisitor<'_> {
    type Value = Fields<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Fields::default();
        while let Some(Key(key)) = map.next_key()? {
            let value = match (self.is_skipped)(&key) {
                true => map.next_value().map(|IgnoredAny| serde_json::Value::Null)?,
                false => map.next_value()?,
            };
            fields.entries.push((key, value));
        }
        Ok(fields)
    }
}

//! Reading JSON that other programs wrote.

mod lenient;

use sago_ag_ui::surrogates;
use serde_json::Value;

pub use lenient::lenient;

/// A JSON object that keeps its keys in the order written.
pub type Object = serde_json::Map<String, Value>;

/// Half a surrogate pair, which JavaScript allows in a string, reads as U+FFFD.
pub fn parse(text: &str) -> Option<Value> {
    parse_cut(text, "").map(|(value, _)| value)
}

/// `None` for half a surrogate pair too.
pub(crate) fn parse_exact(text: &str) -> Option<Value> {
    read(text, true)
}

/// Also tells how the string under the key `field` was cut.
pub(crate) fn parse_cut(text: &str, field: &str) -> Option<(Value, surrogates::Cut)> {
    surrogates::parse(text, field, |text| parse_exact(text).ok_or(())).ok()
}

/// Reads a body as `Response.json()` does.
pub fn parse_bytes(bytes: &[u8]) -> Option<Value> {
    parse(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}'))
}

/// The JSON text of one of our own types.
pub fn text(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// As [`text`], for one that is known to be large.
pub(crate) fn text_with_capacity(value: &impl serde::Serialize, bytes: usize) -> String {
    let mut buffer = Vec::with_capacity(bytes);
    _ = serde_json::to_writer(&mut buffer, value);
    String::from_utf8(buffer).unwrap_or_default()
}

/// One of our own types as a value. By way of text, it needs no second serializer in the wasm.
pub fn value(value: &impl serde::Serialize) -> Value {
    parse_own(&text(value)).unwrap_or_default()
}

/// Reads text that this crate wrote. It wraps values that may already nest as deep as [`parse`] allows.
pub(crate) fn parse_own(text: &str) -> Option<Value> {
    read(text, false)
}

/// The one place that parses, so that the wasm holds one parser.
#[inline(never)]
fn read(text: &str, limits_depth: bool) -> Option<Value> {
    let mut parser = serde_json::Deserializer::from_str(text);
    if !limits_depth {
        parser.disable_recursion_limit();
    }
    let value = serde::Deserialize::deserialize(&mut parser).ok()?;
    parser.end().ok().map(|()| value)
}

/// A string as it is, and any other value as JSON text.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => text(other),
    }
}

/// Smaller in the wasm than `serde_json::json!`, which serializes each value again.
pub fn object<const N: usize>(entries: [(&str, Value); N]) -> Value {
    fn collect(entries: &mut dyn Iterator<Item = (&str, Value)>) -> Value {
        let mut object = Object::new();
        for (key, value) in entries {
            object.insert(key.into(), value);
        }
        Value::Object(object)
    }
    collect(&mut entries.into_iter())
}

/// A set of strings, as the one kind of map that the wasm holds anyway.
pub(crate) fn set(members: impl Iterator<Item = String>) -> Object {
    let mut set = Object::new();
    for member in members {
        set.insert(member, true.into());
    }
    set
}

/// The entries of an object, or none.
pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The items of an array, or none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string, or `""`.
pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Deep equality as JavaScript sees it, where `1` is `1.0`.
pub fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.as_f64() == right.as_f64(),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len()
                && left
                    .iter()
                    .zip(right)
                    .all(|(left, right)| same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            let is_in_right = |(key, value)| {
                right
                    .get::<String>(key)
                    .is_some_and(|other| same(value, other))
            };
            left.len() == right.len() && left.iter().all(is_in_right)
        }
        _ => left == right,
    }
}

/// For `skip_serializing_if`.
pub(crate) fn is_false(flag: &bool) -> bool {
    !flag
}

/// An object, or an empty one.
pub fn into_object(value: Value) -> Object {
    match value {
        Value::Object(object) => object,
        _ => Object::new(),
    }
}

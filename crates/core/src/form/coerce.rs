//! JavaScript's `String()` and `Number()`, in which forms' conditions are defined.

use serde_json::Value;

use crate::json;

pub(super) fn string(value: &Value) -> String {
    match value {
        Value::Number(_) => json::text(value).trim_end_matches(".0").into(),
        Value::Array(items) => {
            let item = |item: &Value| {
                if item.is_null() {
                    String::new()
                } else {
                    string(item)
                }
            };
            items.iter().map(item).collect::<Vec<_>>().join(",")
        }
        Value::Object(_) => "[object Object]".into(),
        other => json::as_text(other),
    }
}

pub(super) fn number(value: &Value) -> f64 {
    match value {
        Value::Null => 0.0,
        Value::Bool(flag) => u8::from(*flag).into(),
        Value::Number(number) => number.as_f64().unwrap_or(f64::NAN),
        other => parse(&string(other)).unwrap_or(f64::NAN),
    }
}

/// `text` as a number that JSON can hold.
pub(crate) fn json_number(text: &str) -> Option<Value> {
    if let Ok(exact) = text.trim().parse::<i64>() {
        return Some(exact.into());
    }
    let number = parse(text).filter(|number| number.is_finite())?;
    let whole = number as i64;
    Some(if whole as f64 == number {
        whole.into()
    } else {
        number.into()
    })
}

/// `text` as a number, unless JavaScript would change the digits before its point.
pub(super) fn page_number(text: &str) -> Option<Value> {
    const MAX_SAFE_INTEGER: f64 = ((1_u64 << 53) - 1) as f64;
    let is_exact = |value: &Value| number(value).abs() <= MAX_SAFE_INTEGER;
    json_number(text).filter(|value| is_exact(value) || text.contains(['e', 'E']))
}

/// Respells a JavaScript numeral for the JSON parser, which is in the wasm anyway.
fn parse(text: &str) -> Option<f64> {
    let is_space =
        |letter: char| letter == '\u{feff}' || (letter.is_whitespace() && letter != '\u{85}');
    let text = text.trim_matches(is_space);
    let radix = match text.as_bytes() {
        [] => return Some(0.0),
        [b'0', b'x' | b'X', _, ..] => 16,
        [b'0', b'o' | b'O', _, ..] => 8,
        [b'0', b'b' | b'B', _, ..] => 2,
        _ => 10,
    };
    if radix != 10 {
        let add = |sum: f64, digit: char| {
            Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?))
        };
        return text[2..].chars().try_fold(0.0, add);
    }
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if unsigned == "Infinity" {
        return Some(sign * f64::INFINITY);
    }
    let (mantissa, exponent) =
        unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut digits = whole.bytes().chain(fraction.bytes()).peekable();
    if digits.peek().is_none() || !digits.all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let whole = match whole.trim_start_matches('0') {
        "" => "0",
        significant => significant,
    };
    let point = if fraction.is_empty() { "" } else { "." };
    // Once its exponent is known to be well formed, a numeral can only fail by being too large.
    json::parse(&format!("0{exponent}"))?;
    let number = json::parse(&format!("{whole}{point}{fraction}{exponent}"));
    Some(sign * number.and_then(|it| it.as_f64()).unwrap_or(f64::INFINITY))
}

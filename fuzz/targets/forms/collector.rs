//! `requiredWhen` against JavaScript's rules written plainly, and a form's values against its history.

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use sago_core::form::{Form, status};
use sago_core::json::{self, Object};
use sago_core::model::ToolCall;
use serde_json::{Value, json};

use crate::{NAMES, list, scalar};

pub fn check(input: &mut Unstructured) -> Result<()> {
    let mut properties = Object::new();
    for name in &NAMES[..4] {
        let kind = input.choose(&["string", "number", "integer", "boolean", ""])?;
        let mut field = json!({"type": kind, "requiredWhen": condition(input, 3)?});
        if input.ratio(1, 4)? {
            field["enum"] = list(input, 3, scalar)?.into();
        }
        properties.insert((*name).into(), field);
    }
    let form = Form {
        name: "form".into(),
        schema: json!({"properties": properties}),
        ..Form::default()
    };
    let (mut values, mut calls) = (Object::new(), Vec::new());
    while !input.is_empty() {
        let patch = json!({*input.choose(&NAMES[..5])?: scalar(input)?});
        values = form.patch(values, &patch).values;
        let again = form.patch(Object::new(), &values.clone().into());
        assert_eq!((&again.values, again.rejected.len()), (&values, 0));

        let is_missing = |name: &&String| {
            holds(&properties[*name]["requiredWhen"], &values) && answer(&values, name).is_none()
        };
        let missing: Vec<String> = properties.keys().filter(is_missing).cloned().collect();
        assert_eq!(status(&form.schema, &values).missing, missing);
        calls.push(ToolCall {
            tool_name: "update_form".into(),
            arguments: Some(patch),
            ..ToolCall::default()
        });
    }
    assert_eq!(form.replay(&calls, None).values, values);
    Ok(())
}

fn condition(input: &mut Unstructured, depth: usize) -> Result<Value> {
    if depth > 0 && input.ratio(1, 3)? {
        let parts = list(input, 3, |input| condition(input, depth - 1))?;
        return Ok(json!({*input.choose(&["anyOf", "allOf"])?: parts}));
    }
    let value = match input.ratio(1, 5)? {
        true => list(input, 3, scalar)?.into(),
        false => scalar(input)?,
    };
    let op = input.choose(&["", ">=", "<=", ">", "<", "!="])?;
    Ok(json!({"property": input.choose(&NAMES[..4])?, "op": op, "value": value}))
}

fn answer<'a>(values: &'a Object, name: &str) -> Option<&'a Value> {
    values
        .get(name)
        .filter(|value| !value.is_null() && *value != "")
}

fn holds(condition: &Value, values: &Object) -> bool {
    let mut parts = ["anyOf", "allOf"].map(|key| json::items(&condition[key]).iter());
    if condition.get("anyOf").is_some() {
        return parts[0].any(|part| holds(part, values));
    } else if condition.get("allOf").is_some() {
        return parts[1].all(|part| holds(part, values));
    }
    let Some(actual) = answer(values, json::string(&condition["property"])) else {
        return false;
    };
    match (json::string(&condition["op"]), &condition["value"]) {
        (_, Value::Array(choices)) => choices.iter().any(|it| string(it) == string(actual)),
        ("", expected) => string(actual) == string(expected),
        (">=", bound) => number(actual) >= number(bound),
        ("<=", bound) => number(actual) <= number(bound),
        (">", bound) => number(actual) > number(bound),
        ("<", bound) => number(actual) < number(bound),
        _ => false,
    }
}

fn string(value: &Value) -> String {
    match value.as_f64() {
        Some(number) => number.to_string(),
        None => json::as_text(value),
    }
}

fn number(value: &Value) -> f64 {
    let Value::String(text) = value else {
        return value.as_f64().unwrap_or(f64::from(*value == true));
    };
    let is_space =
        |letter: char| letter == '\u{feff}' || (letter.is_whitespace() && letter != '\u{85}');
    let text = text.trim_matches(is_space);
    let lower = text.to_ascii_lowercase();
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = lower.strip_prefix(prefix).filter(|it| !it.is_empty()) {
            let add = |sum: f64, digit: char| {
                Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?))
            };
            return digits.chars().try_fold(0.0, add).unwrap_or(f64::NAN);
        }
    }
    match text {
        "" => 0.0,
        _ if lower.contains("inf") && !text.ends_with("Infinity") => f64::NAN,
        _ => text.parse().unwrap_or(f64::NAN),
    }
}

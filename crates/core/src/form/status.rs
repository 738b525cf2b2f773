//! Which fields a form still needs.

use serde::Serialize;
use serde_json::Value;

use super::coerce;
use crate::json::{self, Object};

#[derive(Debug, PartialEq, Serialize)]
pub struct FormStatus {
    pub missing: Vec<String>,
    pub complete: bool,
}

/// `missing` follows `required`, then the order of the properties.
pub fn status(schema: &Value, values: &Object) -> FormStatus {
    let properties = &schema["properties"];
    let listed = json::items(&schema["required"])
        .iter()
        .filter_map(Value::as_str);
    let conditional = json::entries(properties)
        .filter(|(_, field)| !field["requiredWhen"].is_null())
        .map(|(name, _)| name.as_str());
    let mut missing = Object::new();
    for name in listed.chain(conditional) {
        let condition = &properties[name]["requiredWhen"];
        if (condition.is_null() || holds(condition, values))
            && values.get(name).is_none_or(is_empty)
        {
            missing.insert(name.into(), Value::Null);
        }
    }
    FormStatus {
        complete: missing.is_empty(),
        missing: missing.keys().cloned().collect(),
    }
}

/// `0`, `false` and `[]` are answers.
pub(super) fn is_empty(value: &Value) -> bool {
    value.is_null() || value == ""
}

fn holds(condition: &Value, values: &Object) -> bool {
    if let Value::Array(any) = &condition["anyOf"] {
        return any.iter().any(|condition| holds(condition, values));
    }
    if let Value::Array(all) = &condition["allOf"] {
        return all.iter().all(|condition| holds(condition, values));
    }
    let Some(actual) = values
        .get(json::string(&condition["property"]))
        .filter(|value| !is_empty(value))
    else {
        return false;
    };
    let equals = |expected: &Value| coerce::string(actual) == coerce::string(expected);
    let Some(expected) = condition.get("value") else {
        return false;
    };
    if let Value::Array(choices) = expected {
        return choices.iter().any(equals);
    }
    let (left, right) = (coerce::number(actual), coerce::number(expected));
    match json::string(&condition["op"]) {
        "" => equals(expected),
        ">=" => left >= right,
        "<=" => left <= right,
        ">" => left > right,
        "<" => left < right,
        _ => false,
    }
}

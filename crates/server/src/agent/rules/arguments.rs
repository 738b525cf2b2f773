//! Extracts a function's arguments from the visitor's message, by the type of each.

use sago_core::json::{self, Object};
use serde_json::Value;

use super::numbers::{self, is_number};
use super::words::{Words, spaced};

/// The arguments that `input_words` gives, less any number that is outside its field's range.
pub fn find(properties: &Value, input_words: &Words) -> Object {
    let mut found = find_unchecked(properties, input_words);
    found.retain(|name, value| numbers::check_range(&properties[name], value).is_ok());
    found
}

/// Each field for which `input_words` gives a number outside its range, with the limit, such as "at most 12".
pub fn find_range_errors(properties: &Value, input_words: &Words) -> Vec<(String, String)> {
    let found = find_unchecked(properties, input_words).into_iter();
    found
        .filter_map(|(name, value)| {
            let limit = numbers::check_range(&properties[&name], &value).err()?;
            Some((name, limit))
        })
        .collect()
}

fn find_unchecked(properties: &Value, input_words: &Words) -> Object {
    let value = |name: &str, field: &Value| {
        let given = match json::string(&field["type"]) {
            _ if field["enum"].is_array() => {
                find_choice(field, input_words).map(|(_, choice)| choice)
            }
            _ if is_number(field) => numbers::find_number(properties, name, input_words)
                .or_else(|| find_single_quantity(properties, name, input_words)),
            "boolean" => input_words
                .find(name)
                .map(|at| (!input_words.is_negated(at.start)).into()),
            "string" if field["format"] == "email" => email(input_words),
            "string" => input_words
                .clause_from(input_words.find(name)?.end)
                .map(Value::from),
            _ => None,
        };
        given.or_else(|| reset(name, field, input_words))
    };
    json::entries(properties)
        .filter_map(|(name, field)| Some((name.clone(), value(name, field)?)))
        .collect()
}

pub fn is_free_text(field: &Value) -> bool {
    field["type"] == "string" && field["enum"].is_null() && field["format"].is_null()
}

/// The choice that was named last, and of those the longest, with the index of its first word.
fn find_choice(field: &Value, input_words: &Words) -> Option<(usize, Value)> {
    let named = json::items(&field["enum"]).iter().filter_map(|choice| {
        let at = input_words.find(choice.as_str()?)?;
        (!input_words.is_negated(at.start)).then_some((at, choice))
    });
    named
        .max_by_key(|(at, _)| (at.end, at.len()))
        .map(|(at, choice)| (at.start, choice.clone()))
}

/// "A rust jug" sets a quantity to 1. What is counted is the schema's first `enum`.
fn find_single_quantity(properties: &Value, name: &str, input_words: &Words) -> Option<Value> {
    if !Words::new(&spaced(name)).affirms("quantity count") {
        return None;
    }
    let (_, item) = json::entries(properties).find(|(_, field)| field["enum"].is_array())?;
    let (index, _) = find_choice(item, input_words)?;
    input_words.0[..index]
        .last()?
        .is_in("a an one another")
        .then(|| 1.into())
}

fn email(input_words: &Words) -> Option<Value> {
    let mut texts = input_words.0.iter().map(|word| word.text);
    texts
        .find(|text| sago_core::ticket::is_email(text))
        .map(Value::from)
}

/// "Any colour" puts one field back to its default, and "everything" puts all.
fn reset(name: &str, field: &Value, input_words: &Words) -> Option<Value> {
    let is_meant = input_words.affirms("everything reset clear")
        || input_words.find(&format!("any {name}")).is_some();
    field.get("default").filter(|_| is_meant).cloned()
}

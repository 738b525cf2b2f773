//! Any schema, references in cycles too, gives a bounded form whose data keeps the schema's rules.

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use sago_core::json::{self, Object};
use sago_core::schema::{Kind, MAX_FIELDS, SchemaForm};
use serde_json::{Value, json};

use crate::{NAMES, list, scalar, text};

const TYPES: &[&str] = &[
    "string", "number", "integer", "boolean", "array", "object", "null",
];
const REFERENCES: &[&str] = &[
    "#",
    "#/properties/a",
    "#/properties/b/items",
    "#/anyOf/0",
    "#/none",
];
const SCALAR_KEYWORDS: &[&str] = &[
    "title",
    "default",
    "const",
    "format",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
];

pub fn check(input: &mut Unstructured) -> Result<()> {
    let root = json!({"properties": properties(input, 4)?, "required": ["a"]});
    let Some(mut form) = SchemaForm::read(&root) else {
        return Ok(());
    };
    assert!(form.fields.len() <= MAX_FIELDS);
    for field in &mut form.fields {
        match field.kind {
            Kind::Select => field.text = input.choose(&field.choices)?.key(),
            Kind::Several => field.choices[0].is_ticked = input.arbitrary()?,
            _ => field.text = text(input)?,
        }
    }
    let (faults, data) = (form.faults(|_, _| None), form.data());
    for (field, fault) in form.fields.iter().zip(&faults) {
        assert!(
            field.kind != Kind::Select || fault.is_none(),
            "a choice was refused"
        );
    }
    for (key, rules) in json::entries(&root["properties"]) {
        let is_plain = json::entries(rules).all(|(keyword, _)| {
            keyword == "type" || (keyword != "const" && SCALAR_KEYWORDS.contains(&keyword.as_str()))
        });
        match data.get(key) {
            Some(value) if is_plain => check_value(rules, value),
            None if is_plain && key == "a" => assert!(faults.iter().any(Option::is_some)),
            _ => {}
        }
    }
    Ok(())
}

fn check_value(rules: &Value, value: &Value) {
    let is_within = |amount: f64, low: &str, high: &str| {
        rules[low].as_f64().is_none_or(|low| amount >= low)
            && rules[high].as_f64().is_none_or(|high| amount <= high)
    };
    match json::string(&rules["type"]) {
        "string" => {
            let length = value.as_str().unwrap().chars().count();
            assert!(is_within(length as f64, "minLength", "maxLength"));
        }
        kind @ ("number" | "integer") => {
            let number = value.as_f64().unwrap();
            assert!(is_within(number, "minimum", "maximum"));
            assert!(kind == "number" || number.fract() == 0.0);
        }
        "boolean" => assert!(value.is_boolean()),
        "array" => assert!(is_within(
            value.as_array().unwrap().len() as f64,
            "minItems",
            "maxItems"
        )),
        _ => {}
    }
}

fn properties(input: &mut Unstructured, depth: usize) -> Result<Value> {
    let property =
        |input: &mut Unstructured| Ok(((*input.choose(NAMES)?).into(), schema(input, depth)?));
    Ok(Object::from_iter(list(input, NAMES.len(), property)?).into())
}

fn schema(input: &mut Unstructured, depth: usize) -> Result<Value> {
    let name = |input: &mut Unstructured| input.choose(NAMES).copied();
    let kind = |input: &mut Unstructured| input.choose(TYPES).copied();
    let inner = |input: &mut Unstructured| schema(input, depth - 1);
    let keyword = |input: &mut Unstructured| {
        let (keyword, value): (&str, Value) = match input.int_in_range(0..=11)? {
            0 | 1 => ("type", kind(input)?.into()),
            2 => ("type", list(input, 2, kind)?.into()),
            3 => ("$ref", (*input.choose(REFERENCES)?).into()),
            4 => (
                input.choose(&["enum", "enumNames", "default"])?,
                list(input, 3, scalar)?.into(),
            ),
            5 => ("required", list(input, 3, name)?.into()),
            6 if depth > 0 => ("properties", properties(input, depth - 1)?),
            7 if depth > 0 => ("items", inner(input)?),
            8 if depth > 0 => (
                input.choose(&["anyOf", "oneOf", "allOf"])?,
                list(input, 3, inner)?.into(),
            ),
            _ => (input.choose(SCALAR_KEYWORDS)?, scalar(input)?),
        };
        Ok((keyword.into(), value))
    };
    Ok(Object::from_iter(list(input, 5, keyword)?).into())
}

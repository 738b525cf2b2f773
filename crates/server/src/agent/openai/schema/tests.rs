use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// A schema, and a value that satisfies it.
fn generate_instance() -> impl Strategy<Value = (Value, Value)> {
    let choice =
        vec("|a|\\(empty\\)2?", 1..4).prop_map(|all| (json!({ "enum": all }), json!(all[0])));
    let text = "|\\(empty\\)".prop_map(|text| (json!({ "type": ["string", "null"] }), json!(text)));
    let free_form = Just((
        json!({ "type": "object" }),
        json!({ "e": "(empty)", "é": "" }),
    ));
    prop_oneof![choice, text, free_form].prop_recursive(4, 32, 5, |inner| {
        let array = inner
            .clone()
            .prop_map(|(schema, value)| (json!({ "items": schema }), json!([value])));
        let optional = inner
            .clone()
            .prop_map(|(schema, value)| (json!({ "oneOf": [schema, { "type": "null" }] }), value));
        let object = btree_map("[eé_.語]{0,2}", inner, 1..5).prop_map(|fields| {
            let properties: Value = fields.iter().map(|(key, it)| (key, it.0.clone())).collect();
            let required: Vec<_> = fields.keys().collect();
            let value = fields.iter().map(|(key, it)| (key, it.1.clone())).collect();
            (
                json!({ "properties": properties, "required": required }),
                value,
            )
        });
        prop_oneof![array, optional, object]
    })
}

/// Checks `anyOf`, `type`, `enum`, `items`, `properties` and `required`.
fn satisfies_schema(schema: &Value, value: &Value) -> bool {
    if let Some(variants) = schema["anyOf"].as_array() {
        return variants
            .iter()
            .any(|variant| satisfies_schema(variant, value));
    }
    match (schema["type"].as_str(), value) {
        (Some("string"), Value::String(_)) => (schema["enum"].as_array())
            .is_none_or(|choices| choices.contains(value) && !choices.contains(&json!(""))),
        (Some("array"), Value::Array(items)) => items
            .iter()
            .all(|item| satisfies_schema(&schema["items"], item)),
        (Some("object"), Value::Object(_)) => {
            let mut required = schema["required"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str);
            required.all(|key| {
                key.is_ascii() && satisfies_schema(&schema["properties"][key], &value[key])
            })
        }
        _ => false,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn translated_arguments_satisfy_the_reduced_schema_and_map_back((schema, value) in generate_instance()) {
        let (reduced, map) = reduce_parameters(&json!({ "properties": { "clé": schema }, "required": ["clé"] }));
        let arguments = json!({ "clé": value });
        let translated = map.translate_value(arguments.clone(), Direction::ToModel);
        prop_assert!(satisfies_schema(&reduced, &translated), "{reduced} rejects {translated}");
        prop_assert_eq!(map.translate_value(translated, Direction::FromModel), arguments);
    }
}

#[test]
fn a_schema_within_the_subset_is_unchanged() {
    let schema = json!({ "type": "object", "required": ["size"], "properties": {
        "size": { "type": "string", "enum": ["S", "M"], "description": "The size" },
        "counts": { "type": "array", "maxItems": 3, "items": { "type": "integer", "minimum": 1 } },
    }});
    assert_eq!(reduce_parameters(&schema).0, schema);
}

#[test]
fn other_constraints_move_into_the_description() {
    let (reduced, _) = reduce_parameters(
        &json!({ "additionalProperties": false, "required": ["absent"], "properties": {
            "day": { "type": "string", "format": "date", "description": "When" },
            "seats": { "type": "integer", "enum": [1, 2] },
        }}),
    );
    let expected = json!({ "type": "object", "properties": {
        "day": { "type": "string", "description": "When\nformat: \"date\"" },
        "seats": { "type": "integer", "description": "enum: [1,2]" },
    }});
    assert_eq!(reduced, expected);
}

#[test]
fn references_are_inlined_until_they_recur() {
    let node = json!({ "type": "object", "properties": { "next": { "$ref": "#/$defs/node" } } });
    let reference = json!({ "$ref": "#/$defs/node" });
    let (reduced, _) = reduce_parameters(
        &json!({ "$defs": { "node": node }, "properties": { "a": reference, "b": reference } }),
    );
    let expected = json!({ "type": "object", "properties": { "next": { "description": "$ref: \"#/$defs/node\"" } } });
    assert_eq!(
        reduced["properties"],
        json!({ "a": expected, "b": expected })
    );
}

#[test]
fn references_cannot_expand_exponentially() {
    let define_level = |level: usize| {
        let next = json!({ "$ref": format!("#/$defs/{}", level + 1) });
        (
            level.to_string(),
            json!({ "properties": { "a": next, "b": next } }),
        )
    };
    let definitions: Value = (0..60).map(define_level).collect();
    let (reduced, _) = reduce_parameters(&json!({ "$defs": definitions, "$ref": "#/$defs/0" }));
    assert!(reduced.to_string().len() < 2 * MAX_INLINED_BYTES);
}

#[test]
fn top_level_alternatives_become_optional_properties() {
    let form =
        |key: &str| json!({ "properties": { key: { "type": "string" } }, "required": [key] });
    let (reduced, _) = reduce_parameters(&json!({ "oneOf": [form("id"), form("sku")] }));
    let text = json!({ "type": "string" });
    assert_eq!(reduced["properties"], json!({ "id": text, "sku": text }));
    assert!(reduced.get("required").is_none() && reduced.get("anyOf").is_none());
}

#[test]
fn a_property_that_several_schemas_declare_keeps_all_of_its_values() {
    let variants =
        ["add", "remove"].map(|name| json!({ "properties": { "action": { "const": name } } }));
    let reduce_action = |schema: Value| reduce_parameters(&schema).0["properties"]["action"].take();
    let to_choices = |names: &[&str]| json!({ "type": "string", "enum": names });

    assert_eq!(
        reduce_action(json!({ "oneOf": variants })),
        json!({ "anyOf": [to_choices(&["add"]), to_choices(&["remove"])] })
    );
    let base = json!({ "action": to_choices(&["add", "remove"]) });
    assert_eq!(
        reduce_action(json!({ "properties": base, "oneOf": variants })),
        base["action"]
    );
    let bound = json!({ "properties": { "action": { "maxLength": 6 } } });
    assert_eq!(
        reduce_action(json!({ "properties": base, "allOf": [bound] })),
        json!({ "type": "string", "enum": ["add", "remove"], "maxLength": 6 })
    );
}

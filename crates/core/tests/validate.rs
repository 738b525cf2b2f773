use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sago_core::functions::find_argument_error;
use sago_core::schema::{Rule, validate};
use serde_json::{Value, json};

/// Treats a pattern as a literal substring. The browser tests cover real regular expressions.
fn match_substring(pattern: &str, text: &str) -> Option<bool> {
    Some(text.contains(pattern))
}

fn is_valid(schema: &Value, value: &Value) -> bool {
    validate(schema, value, match_substring).is_empty()
}

#[test]
fn each_keyword_accepts_and_rejects() {
    // Each case is a schema, a valid value and an invalid value.
    let cases = json!([
        [{ "type": "integer" }, 2.0, 2.5],
        [{ "type": ["string", "null"] }, null, 0],
        [{ "type": "string", "nullable": true }, null, 0],
        [{ "enum": [1, "a"] }, 1.0, "1"],
        [{ "const": null }, null, false],
        [{ "minimum": 1, "maximum": 2 }, "text", 3],
        [{ "multipleOf": 0.01 }, 19.99, 19.995],
        [{ "maxLength": 1 }, "😀", "ab"],
        [{ "pattern": "b" }, "abc", "ac"],
        [{ "format": "email" }, "a@b.co", "a@b"],
        [{ "items": { "type": "number" }, "minItems": 1 }, [1], [1, "2"]],
        [{ "prefixItems": [{ "type": "string" }], "items": false }, ["a"], ["a", "b"]],
        [{ "items": [{ "type": "string" }], "additionalItems": { "type": "null" } }, ["a", null], ["a", 1]],
        [{ "contains": { "const": 1 } }, [0, 1], [0]],
        [{ "uniqueItems": true }, [1, "1", [1]], [{ "a": 1, "b": 2 }, { "b": 2.0, "a": 1 }]],
        [{ "required": ["a"] }, { "a": null }, { "b": 1 }],
        [{ "properties": { "a": {} }, "additionalProperties": false }, { "a": 1 }, { "b": 1 }],
        [{ "patternProperties": { "x": { "type": "null" } }, "additionalProperties": false }, { "x1": null }, { "x1": 1 }],
        [{ "propertyNames": { "maxLength": 1 } }, { "a": 1 }, { "ab": 1 }],
        [{ "minProperties": 1 }, { "a": 1 }, {}],
        [{ "maxProperties": 0 }, {}, { "a": 1 }],
        [{ "dependentRequired": { "a": ["b"] } }, { "b": 1 }, { "a": 1 }],
        [{ "allOf": [{ "minimum": 1 }, { "maximum": 2 }] }, 2, 3],
        [{ "anyOf": [{ "type": "string" }, { "type": "null" }] }, null, 1],
        [{ "oneOf": [{ "minimum": 1 }, { "maximum": 2 }] }, 3, 2],
        [{ "not": { "const": 1 } }, 2, 1],
        [{ "if": { "minimum": 5 }, "then": { "multipleOf": 5 }, "else": { "const": 1 } }, 10, 2],
        [{ "properties": { "next": { "$ref": "#" } }, "type": "object" }, { "next": { "next": {} } }, { "next": { "next": 1 } }],
        [{ "$ref": "https://example.com/schema", "x-unknown": 1, "type": "null" }, null, 1],
    ]);
    for case in cases.as_array().unwrap() {
        assert!(is_valid(&case[0], &case[1]), "{case}");
        assert!(!is_valid(&case[0], &case[2]), "{case}");
    }
}

#[test]
fn the_error_names_each_invalid_argument() {
    let parameters = json!({
        "$defs": { "Line": { "properties": { "count": { "anyOf": [{ "type": "integer", "minimum": 1 }, { "type": "null" }] } } } },
        "properties": { "lines": { "items": { "$ref": "#/$defs/Line" } }, "tip": { "multipleOf": 5 } },
        "required": ["id"],
        "additionalProperties": false,
    });
    let arguments = json!({ "lines": [{ "count": 1 }, { "count": 0 }], "tip": 7, "admin": true });
    let expected = concat!(
        r#"The function did not run, because its arguments are invalid. "id" is required. "#,
        r#""lines.1.count" must be at least 1. "tip" must satisfy "multipleOf": 5. "admin" is not allowed."#,
    );
    let error = find_argument_error(&parameters, &arguments, match_substring);
    assert_eq!(error.as_deref(), Some(expected));
    assert_eq!(
        find_argument_error(&json!({}), &arguments, match_substring),
        None
    );
}

#[test]
fn a_schema_that_never_terminates_rejects_the_value() {
    let cycle = json!({ "$ref": "#" });
    let mut definitions = vec![json!({})];
    for index in 0..60 {
        let previous = json!({ "$ref": format!("#/$defs/{index}") });
        definitions.push(json!({ "allOf": [previous, previous] }));
    }
    let exponential = json!({ "$defs": definitions, "$ref": "#/$defs/60" });
    for schema in [json!({ "not": cycle }), cycle, exponential] {
        let violations = validate(&schema, &json!(1), match_substring);
        assert_eq!(violations[0].fault.rule, Rule::TooComplex);
    }
}

#[test]
fn a_recursive_schema_accepts_the_deepest_value_that_parses() {
    let schema =
        json!({ "anyOf": [{ "type": "null" }, { "type": "array", "items": { "$ref": "#" } }] });
    let value = (0..127).fold(Value::Null, |inner, _| json!([inner]));
    assert!(is_valid(&schema, &value));
}

fn generate_json() -> impl Strategy<Value = Value> {
    const KEYS: &str = "type|properties|items|enum|anyOf|oneOf|allOf|not|if|then|const|required|minimum|multipleOf|uniqueItems|additionalProperties|a";
    let leaf = prop_oneof![
        "string|integer|array|object|null|a".prop_map(Value::from),
        (0..3).prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 48, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((KEYS, inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn combinators_follow_boolean_logic(left in generate_json(), right in generate_json(), value in generate_json()) {
        let (is_left, is_right) = (is_valid(&left, &value), is_valid(&right, &value));
        for (schema, expected) in [
            (json!({ "not": left }), !is_left),
            (json!({ "allOf": [left, right] }), is_left && is_right),
            (json!({ "anyOf": [left, right] }), is_left || is_right),
            (json!({ "oneOf": [left, right] }), is_left != is_right),
            (json!({ "$ref": "#/$defs/a", "$defs": { "a": left } }), is_left),
            (json!({ "const": value }), true),
        ] {
            prop_assert_eq!(is_valid(&schema, &value), expected, "{}", schema);
        }
    }
}

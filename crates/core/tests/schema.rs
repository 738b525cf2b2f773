use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sago_core::schema::{Kind, MAX_FIELDS, Rule, SchemaForm, title_from};
use serde_json::{Map, Value, json};

fn single(property: Value) -> SchemaForm {
    SchemaForm::read(&json!({ "properties": { "it": property }, "required": ["it"] })).unwrap()
}

fn answer(property: Value, text: &str) -> Result<Value, Rule> {
    let mut form = single(property);
    form.fields[0].text = text.into();
    match &form.faults(|_, _| None)[0] {
        Some(fault) => Err(fault.rule),
        None => Ok(form.data()["it"].clone()),
    }
}

#[test]
fn an_optional_object_is_omitted_until_one_of_its_fields_changes() {
    let properties = json!({ "street": { "type": "string" }, "isBusiness": { "type": "boolean" } });
    let billing = json!({ "required": ["street"], "properties": properties });
    let mut form = SchemaForm::read(&json!({ "properties": { "billing": billing } })).unwrap();
    assert_eq!(
        (form.data(), form.faults(|_, _| None)),
        (json!({}), vec![None, None])
    );

    form.fields[1].text = "true".into();
    assert!(form.faults(|_, _| None)[0].is_some());
    form.fields[0].text = "Mill Road".into();
    assert_eq!(
        form.data(),
        json!({ "billing": { "street": "Mill Road", "isBusiness": true } })
    );
}

#[test]
fn answers_take_the_schemas_type_and_keep_its_bounds() {
    let integer = json!({ "type": "integer", "minimum": 1, "exclusiveMaximum": 10 });
    let word = json!({ "type": ["null", "string"], "minLength": 2, "maxLength": 3 });
    let numbers = json!({ "type": "array", "items": { "type": "number" }, "maxItems": 2 });
    let cases = [
        (&integer, "07", Ok(json!(7))),
        (&integer, " ", Err(Rule::Required)),
        (&integer, "x", Err(Rule::Number)),
        (&integer, "1.5", Err(Rule::Integer)),
        (&integer, "0", Err(Rule::Minimum)),
        (&integer, "10", Err(Rule::ExclusiveMaximum)),
        (&word, " été ", Ok(json!("été"))),
        (&word, "a", Err(Rule::MinLength)),
        (&word, "abcd", Err(Rule::MaxLength)),
        (&numbers, ".5\r\n\r\n2\r\n", Ok(json!([0.5, 2]))),
        (&numbers, "1\n2\n3", Err(Rule::MaxItems)),
        (&numbers, "", Err(Rule::Required)),
        (&json!({ "items": {}, "minItems": 0 }), "", Ok(json!([]))),
        (&json!({ "type": "boolean" }), "", Ok(json!(false))),
        (&json!({ "enum": [1, 2] }), "2", Ok(json!(2))),
        (&json!({ "enum": [1, 2] }), "3", Err(Rule::Required)),
        (&json!({ "format": "email" }), "a@b", Err(Rule::Email)),
        (&json!({ "format": "uri" }), "shop.test", Err(Rule::Url)),
        (&json!({ "type": "object" }), "{", Err(Rule::Json)),
        (&json!({ "format": "password" }), " a ", Ok(json!(" a "))),
        (
            &json!({ "type": "integer" }),
            "123456789012345678",
            Ok(json!(123456789012345678_i64)),
        ),
    ];
    for (property, text, expected) in cases {
        assert_eq!(
            answer(property.clone(), text),
            expected,
            "{property} {text:?}"
        );
    }
}

#[test]
fn references_nullable_wrappers_and_nested_objects_become_plain_fields() {
    let form = SchemaForm::read(&json!({
        "$defs": {
            "Size": { "enum": ["S", "M"], "type": "string" },
            "Address": { "properties": { "zipCode": { "default": "1000" } }, "required": ["zipCode"] },
        },
        "properties": {
            "size": { "anyOf": [{ "$ref": "#/$defs/Size" }, { "type": "null" }], "default": "M" },
            "ship_to": { "$ref": "#/$defs/Address" },
            "speed": { "oneOf": [{ "const": 1, "title": "Slow" }, { "const": 2, "title": "Fast" }] },
            "sizes": { "type": "array", "items": { "$ref": "#/$defs/Size" }, "default": ["S"] },
        },
        "required": ["ship_to"],
    }))
    .unwrap();
    let fields = form.fields.iter();
    let shape: Vec<_> = fields
        .map(|it| (&*it.title, it.kind, it.required))
        .collect();
    let expected = [
        ("Size", Kind::Select, false),
        ("Ship to · Zip code", Kind::Text, true),
        ("Speed", Kind::Select, false),
        ("Sizes", Kind::Several, false),
    ];
    assert_eq!(shape, expected);
    assert_eq!(form.fields[2].choices[1].name, "Fast");
    let data = json!({ "size": "M", "ship_to": { "zipCode": "1000" }, "sizes": ["S"] });
    assert_eq!(form.data(), data);
}

#[test]
fn a_schema_that_contains_itself_ends_and_a_huge_one_is_refused() {
    let of = |count: usize, property: Value| {
        let properties: Map<_, _> = (0..count)
            .map(|key| (key.to_string(), property.clone()))
            .collect();
        SchemaForm::read(&json!({ "properties": properties }))
    };
    assert_eq!(
        of(1, json!({ "$ref": "#" })).unwrap().fields[0].kind,
        Kind::Json
    );
    assert!(of(1, json!({ "$ref": "#/properties/0" })).is_some());
    assert!(of(MAX_FIELDS, json!({})).is_some());
    let wordy = json!({ "description": "x".repeat(1 << 20) });
    assert!(of(1, wordy.clone()).is_some() && of(2, wordy).is_none());
    let titled = |bytes| json!({ "title": "x".repeat(bytes), "properties": { "a": {}, "b": {} } });
    assert!(of(1, titled(500_000)).is_some() && of(1, titled(600_000)).is_none());
    assert!(of(MAX_FIELDS + 1, json!({})).is_none());
    assert!(of(100, json!({ "$ref": "#" })).is_none());
}

#[test]
fn keys_read_as_titles() {
    let titles = ["order_id", "shipTo", "trackingURL", "_été"].map(title_from);
    assert_eq!(titles, ["Order id", "Ship to", "Tracking URL", "été"]);
}

fn schemas() -> impl Strategy<Value = Value> {
    const KEYS: &str = "type|properties|items|enum|anyOf|const|default|required|minimum|\\$ref|a";
    let word = "string|integer|boolean|array|object|null|a|#|#/properties/a|";
    let leaf = prop_oneof![word.prop_map(Value::from), (0..3).prop_map(Value::from)];
    leaf.prop_recursive(5, 64, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((KEYS, inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..ProptestConfig::default() })]

    #[test]
    fn any_schema_gives_a_form_whose_required_answers_are_sent(property in schemas(), text in "[0-9a{}\n]{0,3}") {
        let schema = json!({ "properties": { "a": property }, "required": ["a"] });
        let mut form = SchemaForm::read(&schema).unwrap();
        form.fields.iter_mut().for_each(|field| field.text.clone_from(&text));
        let is_valid = form.faults(|_, _| None).iter().all(Option::is_none);
        let is_needed = form.fields.iter().any(|field| field.required);
        prop_assert!(!(is_valid && is_needed) || form.data().get("a").is_some());
    }
}

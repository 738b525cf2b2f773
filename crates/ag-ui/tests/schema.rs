//! The JSON Schemas describe what the codec writes.

mod support;

use sago_ag_ui::{Codec, Event, Role, schema};

#[test]
fn each_event_has_a_definition_with_its_fields() {
    let events = schema::events();
    assert_eq!(events["anyOf"].as_array().unwrap().len(), 31);
    for sample in support::samples() {
        let name = Event::from_value(sample.clone()).unwrap().type_name();
        let definition = &events["definitions"][&name];
        assert_eq!(definition["properties"]["type"]["const"], sample["type"]);
        for key in sample.as_object().unwrap().keys() {
            assert!(
                definition["properties"].get(key).is_some(),
                "{name} lacks {key}"
            );
        }
        for key in definition["required"].as_array().unwrap() {
            assert!(
                sample.get(key.as_str().unwrap()).is_some(),
                "{name} requires {key}"
            );
        }
    }
}

#[test]
fn every_reference_resolves_within_its_schema() {
    assert_eq!(
        schema::messages()["anyOf"].as_array().unwrap().len(),
        Role::ALL.len()
    );
    for schema in [
        schema::enums(),
        schema::core_types(),
        schema::messages(),
        schema::events(),
        schema::complete(),
    ] {
        assert_eq!(schema["$schema"], "http://json-schema.org/draft-07/schema#");
        for rest in schema.to_string().split(r##""$ref":"#"##).skip(1) {
            let pointer = rest.split('"').next().unwrap();
            assert!(schema.pointer(pointer).is_some(), "{pointer}");
        }
    }
}

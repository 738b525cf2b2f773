//! JSON Schemas (draft 7) of the protocol, made from this crate's types.
//!
//! ```
//! let schema = sago_ag_ui::schema::events();
//! assert!(schema["definitions"]["RunStartedEvent"].is_object());
//! ```

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use crate::{Event, EventType, Message, Object, Role, RunAgentInput, ToolCallType};

const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

/// `EventType`, `Role` and `ToolCallType`.
pub fn enums() -> Value {
    let mut generator = generator();
    let roots = [
        generator.subschema_for::<EventType>(),
        generator.subschema_for::<Role>(),
        generator.subschema_for::<ToolCallType>(),
    ];
    document(
        "AG-UI enums",
        json!(roots),
        generator.take_definitions(true),
    )
}

/// A `RunAgentInput`, with definitions of its tools, context and calls.
pub fn core_types() -> Value {
    let mut generator = generator();
    let root = generator.subschema_for::<RunAgentInput>();
    document(
        "AG-UI core types",
        json!([root]),
        generator.take_definitions(true),
    )
}

/// Any message, with a definition for each role, such as `UserMessage`.
pub fn messages() -> Value {
    by_tag::<Message>("AG-UI messages", "role", |tag| {
        Some(format!("{:?}Message", Role::parse(tag)?))
    })
}

/// Any known event, with a definition for each type, such as `RunStartedEvent`.
pub fn events() -> Value {
    by_tag::<Event>("AG-UI events", "type", |tag| {
        Some(EventType::parse(tag)?.type_name())
    })
}

/// Any value of the other four schemas. It holds all their definitions.
pub fn complete() -> Value {
    let (mut roots, mut definitions) = (Vec::new(), Object::new());
    let parts = [
        ("Enums", enums()),
        ("CoreTypes", core_types()),
        ("Messages", messages()),
        ("Events", events()),
    ];
    for (name, mut part) in parts {
        if let Value::Object(own) = part["definitions"].take() {
            definitions.extend(own);
        }
        roots.push(define(
            &mut definitions,
            name,
            json!({ "anyOf": part["anyOf"] }),
        ));
    }
    document("AG-UI", roots.into(), definitions)
}

fn generator() -> SchemaGenerator {
    SchemaSettings::draft07().into_generator()
}

/// Gives each variant of `T` a definition of its own, with the common fields added.
fn by_tag<T: JsonSchema>(title: &str, tag: &str, name_of: fn(&str) -> Option<String>) -> Value {
    let whole = generator().into_root_schema_for::<T>().to_value();
    let mut definitions = whole["definitions"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    let variants = ["oneOf", "anyOf"]
        .iter()
        .filter_map(|key| whole[key].as_array());
    let mut roots = Vec::new();
    for mut variant in variants.flatten().cloned() {
        let Some(name) = variant["properties"][tag]["const"]
            .as_str()
            .and_then(name_of)
        else {
            continue;
        };
        for (key, common) in whole["properties"].as_object().into_iter().flatten() {
            variant["properties"][key] = common.clone();
        }
        if let (Some(own), Some(common)) = (
            variant["required"].as_array_mut(),
            whole["required"].as_array(),
        ) {
            own.extend_from_slice(common);
        }
        roots.push(define(&mut definitions, &name, variant));
    }
    document(title, roots.into(), definitions)
}

/// Adds a definition, and returns a reference to it.
fn define(definitions: &mut Object, name: &str, schema: Value) -> Value {
    definitions.insert(name.into(), schema);
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn document(title: &str, roots: Value, definitions: Object) -> Value {
    json!({ "$schema": DRAFT, "title": title, "anyOf": roots, "definitions": definitions })
}

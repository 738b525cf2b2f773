//! A tool's JSON Schema, reduced to the subset that every provider accepts.
//!
//! A constraint outside the subset moves into the description, where the model still reads it.

mod value_map;

use std::collections::{HashMap, HashSet};

use sago_ag_ui::Object;
use serde_json::{Value, json};

pub use value_map::{Direction, ValueMap};

/// Stands for `""` in an `enum`, where Gemini rejects an empty string.
const EMPTY_ALIAS: &str = "(empty)";
/// The total size of the definitions that `$ref` may inline into one schema.
const MAX_INLINED_BYTES: usize = 64 << 10;
const MAX_INLINING_DEPTH: usize = 32;

/// Returns an object schema with no alternatives at its top level, as OpenAI and Anthropic require.
pub fn reduce_parameters(parameters: &Value) -> (Value, ValueMap) {
    let mut reducer = Reducer {
        root: parameters,
        active_references: vec!["#"],
        remaining_bytes: MAX_INLINED_BYTES,
        depth: 0,
    };
    let mut keywords = Keywords::default();
    reducer.collect_keywords(parameters, &mut keywords);
    keywords
        .entries
        .retain(|(keyword, _)| !matches!(*keyword, "type" | "enum" | "const"));
    // The properties of every alternative become optional properties.
    for alternative in std::mem::take(&mut keywords.alternatives) {
        let mut inner = Keywords::default();
        reducer.collect_keywords(alternative, &mut inner);
        keywords
            .alternative_properties
            .append(&mut inner.properties);
        keywords
            .notes
            .push(format!("One accepted form: {alternative}"));
    }
    let mut map = ValueMap::default();
    let schema = reducer.reduce_keywords(keywords, Some("object"), &mut map);
    (schema.into(), map)
}

/// The keywords of a schema, merged with those of its `$ref` and `allOf`.
#[derive(Clone, Default)]
struct Keywords<'a> {
    properties: Vec<(&'a String, &'a Value)>,
    /// The properties of a top-level union's alternatives.
    alternative_properties: Vec<(&'a String, &'a Value)>,
    required: Vec<&'a str>,
    alternatives: Vec<&'a Value>,
    entries: Vec<(&'a str, &'a Value)>,
    /// Sentences for the description.
    notes: Vec<String>,
}

/// Every schema that one property has.
#[derive(Default)]
struct PropertySchemas<'a> {
    all_of: Vec<&'a Value>,
    /// Empty beside `all_of`, which holds for every alternative.
    any_of: Vec<&'a Value>,
}

impl<'a> Keywords<'a> {
    /// In the order of first appearance.
    fn group_properties(&self) -> Vec<(&'a String, PropertySchemas<'a>)> {
        let mut groups: Vec<(_, PropertySchemas)> = Vec::new();
        let mut index_by_key = HashMap::new();
        let all = self.properties.iter().chain(&self.alternative_properties);
        for (position, &(key, schema)) in all.enumerate() {
            let index = *index_by_key.entry(key).or_insert_with(|| {
                groups.push((key, PropertySchemas::default()));
                groups.len() - 1
            });
            let schemas = &mut groups[index].1;
            if position < self.properties.len() {
                schemas.all_of.push(schema);
            } else if schemas.all_of.is_empty() && schemas.any_of.last() != Some(&schema) {
                schemas.any_of.push(schema);
            }
        }
        groups
    }
}

struct Reducer<'a> {
    root: &'a Value,
    /// The references that are being inlined. A recursive one is not inlined again.
    active_references: Vec<&'a str>,
    remaining_bytes: usize,
    depth: usize,
}

impl<'a> Reducer<'a> {
    fn reduce_schema(&mut self, schema: &'a Value, map: &mut ValueMap) -> Object {
        self.reduce_schemas(&[schema], Vec::new(), map)
    }

    fn reduce_schemas(
        &mut self,
        all_of: &[&'a Value],
        any_of: Vec<&'a Value>,
        map: &mut ValueMap,
    ) -> Object {
        let (reference_count, depth) = (self.active_references.len(), self.depth);
        self.depth += 1;
        let mut keywords = Keywords {
            alternatives: any_of,
            ..Keywords::default()
        };
        for schema in all_of {
            self.collect_keywords(schema, &mut keywords);
        }
        let reduced = self.reduce_keywords(keywords, None, map);
        self.active_references.truncate(reference_count);
        self.depth = depth;
        reduced
    }

    fn collect_keywords(&mut self, schema: &'a Value, keywords: &mut Keywords<'a>) {
        let mut queue = vec![schema];
        while let Some(schema) = queue.pop() {
            for (keyword, value) in schema.as_object().into_iter().flatten() {
                match (keyword.as_str(), value) {
                    ("properties", Value::Object(properties)) => {
                        keywords.properties.extend(properties)
                    }
                    ("required", Value::Array(names)) => keywords
                        .required
                        .extend(names.iter().filter_map(Value::as_str)),
                    ("anyOf" | "oneOf", Value::Array(schemas)) => {
                        keywords.alternatives.extend(schemas)
                    }
                    ("allOf", Value::Array(schemas)) => queue.extend(schemas.iter().rev()),
                    ("$ref", Value::String(reference))
                        if let Some(target) = self.resolve_reference(reference) =>
                    {
                        queue.push(target)
                    }
                    ("$schema" | "$id" | "$comment" | "$defs" | "definitions", _)
                    | ("additionalProperties", Value::Bool(_)) => {}
                    entry => keywords.entries.push(entry),
                }
            }
        }
    }

    fn resolve_reference(&mut self, reference: &'a str) -> Option<&'a Value> {
        if self.remaining_bytes == 0
            || self.depth > MAX_INLINING_DEPTH
            || self.active_references.contains(&reference)
        {
            return None;
        }
        let target = self.root.pointer(reference.strip_prefix('#')?)?;
        self.remaining_bytes = self
            .remaining_bytes
            .saturating_sub(target.to_string().len());
        self.active_references.push(reference);
        Some(target)
    }

    /// `forced_type` overrides the schema's own.
    fn reduce_keywords(
        &mut self,
        mut keywords: Keywords<'a>,
        forced_type: Option<&'a str>,
        map: &mut ValueMap,
    ) -> Object {
        let types = forced_type.map_or_else(|| list_types(&keywords), |name| vec![name]);
        let mut variants: Vec<Object> = (types.iter())
            .map(|name| Object::from_iter([("type".into(), (*name).into())]))
            .collect();
        let mut description = Vec::new();
        for (keyword, value) in std::mem::take(&mut keywords.entries) {
            let variant = (types.iter()).position(|name| is_supported(name, keyword, value));
            match (keyword, value, variant) {
                ("type", ..) => {}
                ("description", Value::String(text), _) => description.push(text.clone()),
                ("enum" | "const", _, Some(index)) => {
                    let choices = reduce_choices(value, map, &mut keywords.notes);
                    variants[index].insert("enum".into(), choices);
                }
                ("items", _, Some(index)) => {
                    let items = self.reduce_schema(value, map.items.get_or_insert_default());
                    variants[index].insert("items".into(), items.into());
                }
                (_, _, Some(index)) => _ = variants[index].insert(keyword.into(), value.clone()),
                _ => keywords.notes.push(format!("{keyword}: {value}")),
            }
        }
        for (name, variant) in types.iter().zip(&mut variants) {
            match *name {
                "object" => self.reduce_properties(&keywords, map, variant),
                // OpenAI and Gemini reject an array without `items`.
                "array" if variant.get("items").is_none_or(|items| *items == json!({})) => {
                    variant.insert("items".into(), json!({ "description": "Any value." }));
                }
                _ => {}
            }
        }
        let constrains_type = variants.iter().any(|variant| variant.len() > 1);
        match keywords.alternatives.as_slice() {
            [] => {}
            schemas if constrains_type => keywords.notes.push(format!("anyOf: {}", json!(schemas))),
            schemas => {
                variants = schemas
                    .iter()
                    .map(|it| self.reduce_schema(it, map))
                    .collect()
            }
        }
        let mut reduced = match variants.len() {
            0 | 1 => variants.pop().unwrap_or_default(),
            _ => Object::from_iter([("anyOf".into(), json!(variants))]),
        };
        for text in description.iter().chain(&keywords.notes) {
            append_description(&mut reduced, text);
        }
        reduced
    }

    fn reduce_properties(
        &mut self,
        keywords: &Keywords<'a>,
        map: &mut ValueMap,
        reduced: &mut Object,
    ) {
        let groups = keywords.group_properties();
        map.keys.add_names(groups.iter().map(|(key, _)| *key));
        let mut properties = Object::new();
        for (key, PropertySchemas { all_of, any_of }) in groups {
            let property_map = map.properties.entry(key.clone()).or_default();
            let mut property = self.reduce_schemas(&all_of, any_of, property_map);
            let alias = map.keys.get_alias(key).unwrap_or(key);
            if alias != key {
                append_description(&mut property, &format!("This is the field {}.", json!(key)));
            }
            properties.insert(alias.into(), property.into());
        }
        // Gemini rejects a required key that is not a property.
        let aliases = keywords
            .required
            .iter()
            .filter_map(|key| map.keys.get_alias(key));
        let mut required: Vec<_> = aliases
            .filter(|alias| properties.contains_key(*alias))
            .collect();
        let mut seen = HashSet::new();
        required.retain(|alias| seen.insert(*alias));
        reduced.insert("properties".into(), properties.into());
        if !required.is_empty() {
            reduced.insert("required".into(), required.into());
        }
    }
}

/// The types that the schema states, or else the one that its keywords imply.
fn list_types(keywords: &Keywords) -> Vec<&'static str> {
    const TYPES: [&str; 7] = [
        "string", "number", "integer", "boolean", "array", "object", "null",
    ];
    let find_value = |name| {
        keywords
            .entries
            .iter()
            .find(|(keyword, _)| *keyword == name)
            .map(|it| it.1)
    };
    let is_string =
        |name| find_value(name).is_some_and(|value| list_items(value).iter().all(Value::is_string));
    match find_value("type") {
        Some(stated) => {
            let is_stated = |name: &&str| list_items(stated).iter().any(|it| it == name);
            TYPES.into_iter().filter(is_stated).collect()
        }
        None if !keywords.properties.is_empty() => vec!["object"],
        None if find_value("items").is_some() => vec!["array"],
        None if is_string("enum") || is_string("const") => vec!["string"],
        None => Vec::new(),
    }
}

/// Whether the subset has `keyword` for a schema of the type `type_name`.
fn is_supported(type_name: &str, keyword: &str, value: &Value) -> bool {
    match (type_name, keyword) {
        ("string", "enum" | "const") => list_items(value).iter().any(Value::is_string),
        ("string", "minLength" | "maxLength") | ("array", "minItems" | "maxItems") => {
            value.is_u64()
        }
        ("number" | "integer", "minimum" | "maximum") => value.is_number(),
        ("array", "items") => value.is_object(),
        _ => false,
    }
}

/// The strings of an `enum` or a `const`, with an alias in place of the empty one.
fn reduce_choices(value: &Value, map: &mut ValueMap, notes: &mut Vec<String>) -> Value {
    let mut choices: Vec<_> = list_items(value).iter().filter_map(Value::as_str).collect();
    if choices.contains(&"") {
        let alias = map.empty_alias.get_or_insert_with(|| {
            let taken: HashSet<_> = choices.iter().copied().collect();
            let numbered = (2..).map(|number| format!("{EMPTY_ALIAS}{number}"));
            let mut candidates = std::iter::once(EMPTY_ALIAS.to_owned()).chain(numbered);
            candidates
                .find(|alias| !taken.contains(alias.as_str()))
                .unwrap_or_default()
        });
        notes.push(format!("Write \"{alias}\" for an empty string."));
        choices.retain(|choice| !choice.is_empty());
        choices.push(alias);
    }
    choices.into()
}

/// The items of an array, or any other value as a single item.
fn list_items(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn append_description(schema: &mut Object, text: &str) {
    match schema.get_mut("description") {
        Some(Value::String(description)) => description.extend(["\n", text]),
        _ => _ = schema.insert("description".into(), text.into()),
    }
}

#[cfg(test)]
mod tests;

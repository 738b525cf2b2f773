//! Translates arguments between a schema and its reduced form.

use std::collections::HashMap;

use serde_json::Value;

use crate::agent::openai::names::NameMap;

/// The aliases of one value. It nests as the arguments do.
#[derive(Default)]
pub struct ValueMap {
    pub(super) keys: NameMap,
    /// By original key.
    pub(super) properties: HashMap<String, ValueMap>,
    pub(super) items: Option<Box<ValueMap>>,
    /// What the model writes for `""`.
    pub(super) empty_alias: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Direction {
    ToModel,
    FromModel,
}

impl ValueMap {
    /// Keys and values that the schema does not mention stay as they are.
    pub fn translate_value(&self, value: Value, direction: Direction) -> Value {
        match (value, direction) {
            (Value::Object(object), _) => {
                let entries = object.into_iter();
                entries
                    .map(|(key, value)| self.translate_entry(&key, value, direction))
                    .collect()
            }
            (Value::Array(items), _) if let Some(map) = &self.items => {
                let items = items.into_iter();
                items
                    .map(|item| map.translate_value(item, direction))
                    .collect()
            }
            (value, Direction::ToModel) if value == "" => {
                self.empty_alias.as_deref().unwrap_or_default().into()
            }
            (Value::String(text), Direction::FromModel)
                if self.empty_alias.as_ref() == Some(&text) =>
            {
                "".into()
            }
            (value, _) => value,
        }
    }

    fn translate_entry(&self, key: &str, value: Value, direction: Direction) -> (String, Value) {
        let (original, translated) = match direction {
            Direction::ToModel => (key, self.keys.get_alias(key).unwrap_or(key)),
            Direction::FromModel => {
                let original = self.keys.get_original(key).unwrap_or(key);
                (original, original)
            }
        };
        let value = match self.properties.get(original) {
            Some(map) => map.translate_value(value, direction),
            None => value,
        };
        (translated.to_owned(), value)
    }
}

//! A run's tools as the model sees them, and the translation of calls in both directions.

use std::collections::HashMap;

use sago_ag_ui::{FunctionCall, Tool};
use serde_json::{Value, json};

use super::names::{NameMap, to_identifier};
use super::schema::{Direction, ValueMap, reduce_parameters};

#[derive(Default)]
pub struct Tools {
    /// The `tools` of the request.
    pub definitions: Vec<Value>,
    names: NameMap,
    /// By original tool name.
    arguments: HashMap<String, ValueMap>,
}

impl Tools {
    pub fn new(tools: &[Tool]) -> Self {
        let mut this = Self::default();
        this.names.add_names(tools.iter().map(|tool| &tool.name));
        for tool in tools {
            // Anthropic and Gemini reject a repeated name.
            if this.arguments.contains_key(&tool.name) {
                continue;
            }
            let (parameters, map) = reduce_parameters(tool.parameters.as_ref().unwrap_or_default());
            let name = this.get_alias(&tool.name);
            let description = match name == tool.name {
                true => tool.description.clone(),
                false => format!(
                    "{}\nThis is the function {}.",
                    tool.description,
                    json!(tool.name)
                ),
            };
            let function =
                json!({ "name": name, "description": description, "parameters": parameters });
            this.definitions
                .push(json!({ "type": "function", "function": function }));
            this.arguments.insert(tool.name.clone(), map);
        }
        this
    }

    /// The `function` of a call in the history.
    pub fn encode_call(&self, call: &FunctionCall) -> Value {
        // Providers reject a history with malformed arguments, even their own.
        let mut arguments = Value::from(call.parse_arguments().unwrap_or_default());
        if let Some(map) = self.arguments.get(&call.name) {
            arguments = map.translate_value(arguments, Direction::ToModel);
        }
        json!({ "name": self.get_alias(&call.name), "arguments": arguments.to_string() })
    }

    /// Restores the original names in a call that the model made.
    pub fn decode_call(&self, call: &mut FunctionCall) {
        if let Some(name) = self.names.get_original(&call.name) {
            call.name = name.to_owned();
        }
        if let (Some(map), Ok(arguments)) = (self.arguments.get(&call.name), call.parse_arguments())
        {
            let arguments = Value::from(arguments);
            let decoded = map.translate_value(arguments.clone(), Direction::FromModel);
            if decoded != arguments {
                call.arguments = decoded.to_string();
            }
        }
    }

    /// The history may name a tool that is no longer offered.
    fn get_alias(&self, name: &str) -> String {
        self.names
            .get_alias(name)
            .map_or_else(|| to_identifier(name), str::to_owned)
    }
}

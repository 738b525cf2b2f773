use serde::Serialize;

use crate::json::parse_whole;
use crate::{Error, Object};

named_enum! {
    /// What a call calls.
    pub enum ToolCallType, or InvalidStructure {
        /// The only kind.
        Function = "function",
    }
}

/// The assistant's request to run a tool.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    /// What the result names.
    pub id: String,
    /// Always `function`.
    #[serde(rename = "type")]
    pub kind: ToolCallType,
    /// The tool and its arguments.
    pub function: FunctionCall,
    /// Opaque reasoning, to send back and never show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encrypted_value: Option<String>,
    /// Anything else.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Object>,
}

/// A tool's name and arguments.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FunctionCall {
    /// The tool's name.
    pub name: String,
    /// JSON text, which a model may leave empty or broken.
    pub arguments: String,
}

impl ToolCall {
    /// A call whose `arguments` are JSON text.
    pub fn new(
        id: impl Into<String>,
        name: impl Into<String>,
        arguments: impl Into<String>,
    ) -> Self {
        Self {
            id: id.into(),
            kind: ToolCallType::Function,
            function: FunctionCall {
                name: name.into(),
                arguments: arguments.into(),
            },
            encrypted_value: None,
            metadata: None,
        }
    }
}

impl FunctionCall {
    /// The arguments as a JSON object. Empty text reads as `{}`.
    pub fn parse_arguments(&self) -> Result<Object, Error> {
        match self.arguments.trim_ascii() {
            "" => Ok(Object::new()),
            json => parse_whole(json),
        }
    }
}

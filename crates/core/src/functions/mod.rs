//! The rules of the functions that a page offers an agent.

pub mod navigation;
pub mod page_state;
pub mod result;

use serde_json::Value;

use crate::json::{self, object};
use crate::schema::{PatternMatcher, Violation, check_type_and_enum, validate};
use crate::wire::ago::FunctionSchema;

pub const NAVIGATE: &str = "navigateToPage";
pub const SET_PAGE_STATE: &str = "setPageState";

const MAX_REPORTED_VIOLATIONS: usize = 10;

/// A function whose parameters are `properties`. With none, it takes no arguments.
pub(crate) fn schema(
    name: &str,
    description: String,
    properties: Option<(Value, &[&str])>,
) -> FunctionSchema {
    let mut parameters = object([("type", "object".into()), ("properties", object([]))]);
    if let Some((properties, required)) = properties {
        parameters["properties"] = properties;
        parameters["required"] = required.into();
    }
    FunctionSchema {
        name: name.into(),
        description,
        parameters,
    }
}

/// Why `value` breaks the `type`, `enum` or `items` of a JSON Schema, as the end of a sentence.
/// The built-in functions check only these keywords, one argument at a time.
pub(crate) fn violation(schema: &Value, value: &Value) -> Option<String> {
    if let Err(fault) = check_type_and_enum(value, schema) {
        return Some(fault.describe());
    }
    let of_item = json::items(value)
        .iter()
        .find_map(|item| violation(&schema["items"], item))?;
    Some(format!("has an item that {of_item}"))
}

/// The error for a model whose `arguments` violate the function's `parameters` schema, if they do.
pub fn find_argument_error(
    parameters: &Value,
    arguments: &Value,
    matcher: PatternMatcher,
) -> Option<String> {
    let violations = validate(parameters, arguments, matcher);
    let mut message = String::from("The function did not run, because its arguments are invalid.");
    for Violation { path, fault } in violations.iter().take(MAX_REPORTED_VIOLATIONS) {
        message += &match path.is_empty() {
            true => format!(" The arguments object {}.", fault.describe()),
            false => format!(" \"{}\" {}.", path.join("."), fault.describe()),
        };
    }
    (!violations.is_empty()).then_some(message)
}

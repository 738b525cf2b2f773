//! Forms that an agent fills in over the course of a conversation.

mod coerce;
mod describe;
mod status;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use coerce::json_number;
pub use status::{FormStatus, status};

use crate::error::Error;
use crate::functions::violation;
use crate::json::{self, Object};
use crate::model::ToolCall;
use crate::schema::types;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Form {
    pub name: String,
    pub description: String,
    /// `{properties, required?}`, where a field may have `requiredWhen`.
    pub schema: Value,
    pub has_target: bool,
    pub auto_submit: Option<bool>,
    pub initial_values: Object,
}

/// The values after a patch, and why any of its fields was left out.
#[derive(Debug, PartialEq, Serialize)]
pub struct Patched {
    pub values: Object,
    pub rejected: Object,
}

/// A form as a thread's history leaves it.
#[derive(Debug, PartialEq, Serialize)]
pub struct Replayed {
    pub values: Object,
    pub submitted: bool,
}

impl Form {
    pub fn check(&self) -> Result<(), Error> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        if !(1..=40).contains(&self.name.len()) || !self.name.bytes().all(is_allowed) {
            return Err(Error::argument(
                "name",
                "1 to 40 letters, digits, `_` or `-`",
            ));
        }
        match self.schema["properties"].is_object() {
            true => Ok(()),
            false => Err(Error::argument("schema", "an object with `properties`")),
        }
    }

    pub fn submits_itself(&self) -> bool {
        self.has_target && self.auto_submit != Some(false)
    }

    /// Whether a change that leaves these values is to be submitted.
    pub fn is_due(&self, values: &Object, submitted: bool) -> bool {
        self.submits_itself() && !submitted && status(&self.schema, values).complete
    }

    /// Merges `patch` into `values`. Unknown fields are dropped, and null clears a field.
    pub fn patch(&self, mut values: Object, patch: &Value) -> Patched {
        let mut rejected = Object::new();
        for (name, value) in json::entries(patch) {
            let Some(field) = self.schema["properties"].get(name) else {
                continue;
            };
            match accept(field, value) {
                Ok(value) => values.insert(name.clone(), value),
                Err(violation) => {
                    rejected.insert(name.clone(), format!("\"{name}\" {violation}.").into())
                }
            };
        }
        Patched { values, rejected }
    }

    /// `failed_with` holds the values of the last attempt to submit, if it is known to have failed.
    pub fn replay(&self, calls: &[ToolCall], failed_with: Option<&Object>) -> Replayed {
        let (update, submit) = (self.update_name(), self.submit_name());
        let mut values = self.initial_values.clone();
        let mut submitted = false;
        for call in calls {
            let data = call.data.as_ref().unwrap_or(&Value::Null);
            let result = data.get("result").unwrap_or(data);
            if call.was_dropped() || result["approved"] == false {
                continue;
            }
            let failed = call.has_failed()
                || result["ok"] == false
                || result["submitted"] == false
                || data["error"].is_string();
            if call.bare_function_name() == update {
                values = self
                    .patch(values, call.arguments.as_ref().unwrap_or(&Value::Null))
                    .values;
                // A call that is still waiting has not run, so it has submitted nothing.
                let has_run = call.status != ToolCall::WAITING_INPUT;
                submitted |= has_run && !failed && self.is_due(&values, false);
            } else if call.bare_function_name() == submit {
                submitted |= call.has_succeeded() && !failed;
            }
        }
        submitted &= failed_with != Some(&values);
        Replayed { values, submitted }
    }

    /// Adds to `values` what the calls whose ids are not `known` have changed, and gives whether they submitted.
    pub fn catch_up(&self, mut values: Object, calls: &[ToolCall], known: Vec<String>) -> Replayed {
        let known = json::set(known.into_iter());
        let mut earlier = calls.to_vec();
        earlier.retain(|call| known.contains_key(&call.id));
        let (before, after) = (self.replay(&earlier, None), self.replay(calls, None));
        for (name, value) in after.values {
            if !before
                .values
                .get(&name)
                .is_some_and(|old| json::same(old, &value))
            {
                values.insert(name, value);
            }
        }
        let submitted = after.submitted && !before.submitted;
        Replayed { values, submitted }
    }

    fn update_name(&self) -> String {
        format!("update_{}", self.name)
    }

    fn submit_name(&self) -> String {
        format!("submit_{}", self.name)
    }
}

/// The value to store for a field, converted where its meaning is plain.
fn accept(field: &Value, value: &Value) -> Result<Value, String> {
    if status::is_empty(value) {
        return Ok(value.clone());
    }
    if field["type"].is_array() && violation(field, value).is_none() {
        return Ok(value.clone());
    }
    let kind = types(field)
        .iter()
        .map(json::string)
        .find(|kind| *kind != "null")
        .unwrap_or_default();
    let value = match (kind, value) {
        ("number" | "integer", Value::String(text)) if text.trim().is_empty() => {
            return Ok("".into());
        }
        ("number" | "integer", Value::String(text)) => match coerce::page_number(text) {
            Some(number) => number,
            // "About ten" is still an answer, and so is a long account number.
            None if field["enum"].is_null() => return Ok(value.clone()),
            None => value.clone(),
        },
        ("boolean", Value::String(text)) if text == "true" || text == "false" => {
            (text == "true").into()
        }
        ("string", Value::Number(_) | Value::Bool(_)) => coerce::string(value).into(),
        _ => value.clone(),
    };
    // Schemas in use list a number field's choices as text.
    let spelled = coerce::string(&value);
    let is_choice = |choice: &Value| coerce::string(choice) == spelled;
    if matches!(kind, "number" | "integer" | "boolean")
        && json::items(&field["enum"]).iter().any(is_choice)
    {
        return Ok(value);
    }
    violation(field, &value).map_or(Ok(value), Err)
}

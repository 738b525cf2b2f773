//! JSON Schema: validation of a value, and a form made from a schema.

mod check;
mod read;
mod rules;
mod validate;

use serde_json::Value;

pub use read::{MAX_FIELDS, title_from};
pub use rules::{Fault, Rule};
pub(crate) use rules::{check_type_and_enum, types};
pub use validate::{PatternMatcher, Violation, validate};

use crate::json::{self, Object};

/// A form being filled in. Fields keep their index for its whole life.
#[derive(Clone, Debug, PartialEq)]
pub struct SchemaForm {
    pub fields: Vec<Field>,
    schema: Value,
    /// For each optional object that has required properties, the index and the initial state of its fields.
    optional_groups: Vec<(usize, Vec<Field>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Number,
    Checkbox,
    /// One of the choices.
    Select,
    /// Any of the choices.
    Several,
    /// A list of texts or numbers, one on each line.
    Lines,
    /// Whatever has no control of its own is written as JSON.
    Json,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub title: String,
    pub description: String,
    pub kind: Kind,
    pub required: bool,
    pub choices: Vec<Choice>,
    /// As typed. A checkbox's is `"true"` or `"false"`, and a select's is a choice's [`key`](Choice::key).
    pub text: String,
    /// The keys that lead to it in the data.
    path: Vec<String>,
    /// Its schema, with references followed, and that of its items.
    rules: Value,
    item_rules: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub name: String,
    pub is_ticked: bool,
    value: Value,
}

impl Choice {
    /// Never empty, since that stands for no choice.
    pub fn key(&self) -> String {
        match json::string(&self.value) {
            "" => json::text(&self.value),
            text => text.into(),
        }
    }
}

impl Field {
    /// JSON Schema's `format`, or `""`.
    pub fn format(&self) -> &str {
        json::string(&self.rules["format"])
    }

    /// Whether its text may run to several lines.
    pub fn is_long(&self) -> bool {
        matches!(self.kind, Kind::Lines | Kind::Json)
            || matches!(self.format(), "textarea" | "multiline")
            || self.rules["maxLength"].as_u64() > Some(255)
            || self.text.contains('\n')
    }
}

impl SchemaForm {
    /// For each field, what is wrong with it. A violation that lies in no single field, such as
    /// that of a top-level `oneOf`, is left to the backend: the visitor could not tell what to change.
    pub fn faults(&self, matcher: PatternMatcher) -> Vec<Option<Fault>> {
        let violations = validate(&self.schema, &self.data(), matcher);
        let find_fault = |field: &Field| {
            let is_in_field = |violation: &&Violation| violation.path.starts_with(&field.path);
            let own = field.answer().err();
            own.or_else(|| Some(violations.iter().find(is_in_field)?.fault.clone()))
        };
        self.fields.iter().map(find_fault).collect()
    }

    /// The answers, in the schema's shape and types. Blank and faulty ones are left out, and so is an
    /// untouched optional object, whose defaults alone would lack its required properties.
    pub fn data(&self) -> Value {
        let mut is_omitted = vec![false; self.fields.len()];
        for (start, initial) in &self.optional_groups {
            if self.fields[*start..].starts_with(initial) {
                is_omitted[*start..][..initial.len()].fill(true);
            }
        }
        let mut data = Value::Object(Object::new());
        for (field, is_omitted) in self.fields.iter().zip(is_omitted) {
            if !is_omitted && let Ok(Some(answer)) = field.answer() {
                let path = field.path.iter();
                *path.fold(&mut data, |data, key| &mut data[key]) = answer;
            }
        }
        data
    }
}

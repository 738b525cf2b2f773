//! What the model is told about a form.

use serde_json::Value;

use super::{Form, status};
use crate::functions::schema;
use crate::json::{self, Object, object};
use crate::wire::ago::FunctionSchema;

impl Form {
    /// The function that fills fields, then the one that submits, if the agent is to do that.
    pub fn functions(&self) -> Vec<FunctionSchema> {
        let Self {
            name, description, ..
        } = self;
        let mut properties = object([]);
        for (field_name, field) in json::entries(&self.schema["properties"]) {
            let mut property = object([]);
            // Strict model servers refuse keywords that JSON Schema lacks.
            for (keyword, value) in
                json::entries(field).filter(|(keyword, _)| *keyword != "requiredWhen")
            {
                property[keyword] = value.clone();
            }
            properties[field_name] = property;
        }
        let fills = format!(
            "Stores answers in the form \"{name}\". {description} Pass whichever fields the visitor has given. \
             The result names the required fields that are still missing."
        );
        let mut functions = vec![schema(&self.update_name(), fills, Some((properties, &[])))];
        if self.has_target && !self.submits_itself() {
            let submits = format!(
                "Sends the form \"{name}\". Call it once the visitor has confirmed the answers."
            );
            functions.push(schema(&self.submit_name(), submits, None));
        }
        functions
    }

    /// The context entry that never changes.
    pub fn definition_entry(&self) -> Value {
        let description = format!(
            "{} A field with requiredWhen is required only while that condition holds. The schema: {}",
            self.description,
            json::text(&self.schema)
        );
        object([
            ("name", format!("Form definition: {}", self.name).into()),
            ("description", description.into()),
            ("stable", true.into()),
        ])
    }

    /// The context entry with the answers so far.
    pub fn progress_entry(&self, values: Object, submitted: bool) -> Value {
        let last_step = match (submitted, self.has_target, self.submits_itself()) {
            (true, ..) => " It has been sent already.".into(),
            (_, _, true) => " It is sent by itself once nothing is missing.".into(),
            (_, true, _) => format!(
                " When the visitor confirms them, call {}.",
                self.submit_name()
            ),
            _ => String::new(),
        };
        let description = format!(
            "The answers so far in the form that \"form:{}:definition\" defines. \
             Ask for what is missing, and store answers with {}.{last_step}",
            self.name,
            self.update_name()
        );
        let status = status(&self.schema, &values);
        let data = object([
            ("values", Value::Object(values)),
            ("missing", status.missing.into()),
            ("complete", status.complete.into()),
            ("submitted", submitted.into()),
        ]);
        crate::context::entry(&format!("Form: {}", self.name), &description, data)
    }
}

//! Letting an agent set a page's controls and read its data.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{SET_PAGE_STATE, schema, violation};
use crate::json::{self, object};
use crate::schema::types;
use crate::wire::ago::FunctionSchema;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Control {
    pub name: String,
    pub description: String,
    pub schema: Value,
    pub clearable: bool,
}

/// What to do with one argument.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Models fill the arguments they do not mean with blanks.
    Skip,
    Unchanged,
    Apply,
    Rejected(String),
}

impl Control {
    fn takes_blank(&self) -> bool {
        self.clearable && types(&self.schema).iter().any(|kind| kind == "string")
    }

    fn property(&self) -> Value {
        let mut property = match &self.schema {
            Value::Object(_) => self.schema.clone(),
            _ => object([]),
        };
        let mut description = self.description.clone();
        if self.takes_blank() {
            description += " An empty string clears it.";
            if let Some(Value::Array(allowed)) = property.get_mut("enum")
                && !allowed.iter().any(|item| item == "")
            {
                allowed.push("".into());
            }
        }
        property["description"] = description.into();
        property
    }
}

/// The function that sets `controls`. `data` describes what the page shows, if it can be read.
pub fn setter(name: &str, controls: &[Control], data: Option<&str>) -> FunctionSchema {
    let mut properties = object([]);
    let mut description = String::from(
        "Sets controls of the current page. Pass only those that the visitor asked to change:",
    );
    for control in controls {
        description += &format!("\n- \"{}\": {}", control.name, control.description);
        properties[control.name.as_str()] = control.property();
    }
    if let Some(data) = data {
        description += &format!("\nThe result holds what the page then shows: {data}");
    }
    schema(name, description, Some((properties, &[])))
}

/// The function that goes with the setter `setter_name` and only reads.
pub fn reader(setter_name: &str, data: &str) -> FunctionSchema {
    let mut subject = String::from(if setter_name == SET_PAGE_STATE {
        "Page"
    } else {
        setter_name
    });
    if let Some(first) = subject.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let description = format!("Reads what the current page shows, and changes nothing: {data}");
    schema(&format!("read{subject}Data"), description, None)
}

/// `current` is the control's present value, if it has a getter.
pub fn judge(controls: &[Control], name: &str, value: &Value, current: Option<&Value>) -> Verdict {
    let Some(control) = controls.iter().find(|control| control.name == name) else {
        let names: Value = controls
            .iter()
            .map(|control| control.name.as_str())
            .collect();
        return Verdict::Rejected(format!(
            "\"{name}\" is not a control. The controls are {}.",
            json::text(&names)
        ));
    };
    if value.is_null() || (value == "" && !control.takes_blank()) {
        Verdict::Skip
    } else if let Some(violation) = violation(&control.property(), value) {
        Verdict::Rejected(format!("\"{name}\" {violation}."))
    } else if current.is_some_and(|current| json::same(current, value)) {
        Verdict::Unchanged
    } else {
        Verdict::Apply
    }
}

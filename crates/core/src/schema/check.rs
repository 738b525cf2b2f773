//! From what was typed to a value of the schema's type.

use serde_json::Value;

use super::read::type_of;
use super::rules::{check_item_count, check_number, check_string};
use super::{Fault, Field, Kind, Rule};
use crate::form::json_number;
use crate::json;

impl Field {
    /// `None` is a blank that may stay blank.
    pub(super) fn answer(&self) -> Result<Option<Value>, Fault> {
        let text = match self.rules["format"] == "password" {
            true => &self.text,
            false => self.text.trim(),
        };
        let answer = match self.kind {
            Kind::Checkbox => Some((text == "true").into()),
            Kind::Select => {
                let chosen = self.choices.iter().find(|it| it.key() == self.text);
                chosen.map(|choice| choice.value.clone())
            }
            Kind::Several => {
                let ticked = self.choices.iter().filter(|choice| choice.is_ticked);
                self.list(ticked.map(|choice| choice.value.clone()).collect())?
            }
            Kind::Lines => {
                let mut items = Vec::new();
                for line in text.lines().map(str::trim).filter(|it| !it.is_empty()) {
                    items.push(scalar(line, &self.item_rules)?);
                }
                self.list(items)?
            }
            _ if text.is_empty() => None,
            Kind::Json => Some(json::parse(text).ok_or(Rule::Json)?),
            Kind::Text | Kind::Number => Some(scalar(text, &self.rules)?),
        };
        match answer {
            None if self.required => Err(Rule::Required.into()),
            answer => Ok(answer),
        }
    }

    fn list(&self, items: Vec<Value>) -> Result<Option<Value>, Fault> {
        if items.is_empty() && !(self.required && self.rules["minItems"] == 0) {
            return Ok(None);
        }
        check_item_count(items.len(), &self.rules)?;
        Ok(Some(items.into()))
    }
}

fn scalar(text: &str, rules: &Value) -> Result<Value, Fault> {
    let kind = type_of(rules);
    if kind == "string" {
        check_string(text, rules)?;
        return Ok(text.into());
    }
    let number = json_number(text).ok_or(Rule::Number)?;
    if kind == "integer" && !number.is_i64() {
        return Err(Rule::Integer.into());
    }
    check_number(number.as_f64().unwrap_or_default(), rules)?;
    Ok(number)
}

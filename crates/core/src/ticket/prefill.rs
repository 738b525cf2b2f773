//! What a form starts with.

use serde_json::Value;

use super::{Control, Draft, Field, Slot};
use crate::json::lenient;
use crate::model::{TicketField, TicketForm};

impl Draft {
    /// A form with its defaults, and over them what the agent put in a call's `ticket`.
    pub fn prefilled(form: &TicketForm, ticket: &Value, needs_email: bool) -> Self {
        let mut draft = Self::blank(form, needs_email);
        for field in &mut draft.fields {
            match field.slot {
                Slot::Typology => field.suggest("Question"),
                Slot::Priority => field.suggest("Normal"),
                _ => {}
            }
            match field.source {
                Some(source) => field.prefill_custom(&form.fields[source], ticket),
                // Only the visitor says who they are.
                None if field.slot == Slot::Email => {}
                // An agent quotes the conversation there, and the visitor could not review it.
                None if field.hidden && matches!(field.slot, Slot::Subject | Slot::Body) => {}
                None => field.suggest(&lenient::<String>(&ticket[&field.key])),
            }
        }
        draft
    }
}

impl Field {
    fn prefill_custom(&mut self, definition: &TicketField, ticket: &Value) {
        if let Some(default) = definition.options.iter().position(|option| option.default) {
            self.value = self.choices[default].value.clone();
        }
        if definition.kind.as_deref() == Some("tagger") {
            self.suggest(&lenient::<String>(&ticket["tag"]));
        }
        for key in [slug(&self.title), definition.id.clone(), self.key.clone()] {
            self.suggest(&lenient::<String>(&ticket["custom_fields"][&key]));
        }
    }

    /// Takes a model's value, unless it is blank or a select has no such choice.
    fn suggest(&mut self, value: &str) {
        if self.control == Control::Select {
            let is_meant = |text: &str| text.eq_ignore_ascii_case(value.trim());
            let mut choices = self.choices.iter();
            let exact = choices.clone().find(|choice| choice.value == value);
            let near = || choices.find(|choice| is_meant(&choice.value) || is_meant(&choice.name));
            if let Some(choice) = exact.or_else(near) {
                self.value = choice.value.clone();
            }
        } else if !value.is_empty() {
            self.value = value.into();
        }
    }
}

fn slug(title: &str) -> String {
    let safe = |letter: char| match letter.is_ascii_alphanumeric() {
        true => letter.to_ascii_lowercase(),
        false => '_',
    };
    title.trim().chars().map(safe).collect()
}

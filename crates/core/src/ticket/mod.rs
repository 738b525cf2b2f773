//! The rules of the ticket form: which fields apply and show, what they start with, and what is
//! valid. The widget fills a [`Draft`] in; a server checks what arrives with [`accept`].

mod call;
mod embed;
mod field;
mod prefill;

use serde_json::Value;

pub use call::{completion, filed_ticket, is_sent, named_ticket};
pub use embed::{embed_answers, embed_prefill};
pub use field::{Choice, Control, Fault, Field, MAX_BODY_CHARS, Slot, is_email};

use crate::json::{self, Object};
use crate::model::{CustomField, NewTicket, TicketForm};

/// A form being filled in. Fields keep their index for its whole life.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    form_id: String,
    fields: Vec<Field>,
}

/// Why a ticket was refused.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The part of the request, or the key of the custom field.
    pub key: String,
    pub title: String,
    pub fault: Fault,
}

/// Checks a ticket that arrived. The accepted one has no answer to a field that is unknown or
/// does not apply.
pub fn accept(
    form: &TicketForm,
    ticket: NewTicket,
    needs_email: bool,
) -> Result<NewTicket, Refusal> {
    let mut draft = Draft::blank(form, needs_email);
    let mut answers = Object::new();
    for answer in ticket.custom_fields.iter().rev() {
        answers.insert(answer.id.clone(), answer.value.as_str().into());
    }
    for field in &mut draft.fields {
        let given = match field.slot {
            Slot::Email => &ticket.email,
            Slot::Subject => &ticket.subject,
            Slot::Typology => &ticket.typology,
            Slot::Priority => &ticket.priority,
            Slot::Body => &ticket.body,
            Slot::Custom => answers.get(&field.key).map_or("", json::string),
        };
        field.value = given.into();
    }
    let mut checked = draft.fields.iter().zip(draft.faults());
    match checked.find_map(|(field, fault)| Some((field, fault?))) {
        Some((field, fault)) => Err(Refusal {
            key: field.key.clone(),
            title: field.title.clone(),
            fault,
        }),
        None => Ok(draft.fill(ticket)),
    }
}

impl Draft {
    /// An empty form, with its fields in the order that they show.
    pub fn blank(form: &TicketForm, needs_email: bool) -> Self {
        Self {
            form_id: form.id.clone(),
            fields: field::fields_of(form, needs_email),
        }
    }

    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    pub fn set(&mut self, index: usize, value: String) {
        if let Some(field) = self.fields.get_mut(index) {
            field.value = value;
        }
    }

    /// Puts back what the visitor had entered, by each field's [`Field::lasting_name`].
    pub fn restore(&mut self, entered: &Value) {
        for field in self.fields.iter_mut().filter(|field| !field.hidden) {
            if let Some(value) = entered[field.lasting_name()].as_str() {
                (field.value, field.has_appeared) = (value.into(), true);
            }
        }
    }

    /// For each field, whether its condition holds, and that of its parent, up the chain.
    pub fn applicable(&self) -> Vec<bool> {
        let mut known = vec![None; self.fields.len()];
        let mut chain = Vec::new();
        for start in 0..self.fields.len() {
            let mut index = start;
            let applies = loop {
                if let Some(applies) = known[index] {
                    break applies;
                }
                // Until the walk ends this reads as "no", which also settles a cycle.
                known[index] = Some(false);
                chain.push(index);
                match &self.fields[index].condition {
                    None => break true,
                    Some(condition) if condition.holds(&self.fields) => index = condition.parent,
                    Some(_) => break false,
                }
            };
            for index in chain.drain(..) {
                known[index] = Some(applies);
            }
        }
        known.iter().map(|known| *known == Some(true)).collect()
    }

    /// For each field, whether it shows. Only a blank required field delays those after it, so a
    /// draft with no fault shows every field that applies. A field that has appeared stays for as
    /// long as it applies: to correct an answer does not fold the rest of the form away.
    /// With `everything`, as after a failed submit, none is held back.
    pub fn reveal(&mut self, everything: bool) -> Vec<bool> {
        let (mut built_ins_filled, mut previous_filled) = (true, true);
        let applicable = self.applicable();
        let shows = |(field, applies): (&mut Field, bool)| {
            if field.hidden || !applies {
                return false;
            }
            let is_next = match field.slot {
                Slot::Email | Slot::Body => return true,
                _ if field.condition.is_some() => built_ins_filled,
                _ => previous_filled,
            };
            field.has_appeared |= is_next || everything;
            let delays_next =
                field.required && field.control != Control::Checkbox && !field.is_filled();
            previous_filled = field.has_appeared && !delays_next;
            if field.slot != Slot::Custom {
                built_ins_filled = previous_filled;
            }
            field.has_appeared
        };
        self.fields.iter_mut().zip(applicable).map(shows).collect()
    }

    /// For each field, what is wrong with it. Fields not yet revealed count too.
    pub fn faults(&self) -> Vec<Option<Fault>> {
        let fields = self.fields.iter().zip(self.applicable());
        fields
            .map(|(field, applies)| field.fault().filter(|_| applies))
            .collect()
    }

    /// Writes the answers into `ticket`, but for those in an abandoned branch.
    pub fn fill(&self, mut ticket: NewTicket) -> NewTicket {
        ticket.ticket_form_id = self.form_id.clone();
        ticket.custom_fields.clear();
        for (field, applies) in self.fields.iter().zip(self.applicable()) {
            let value = field.answer().to_owned();
            match field.slot {
                Slot::Email => ticket.email = value,
                Slot::Subject => ticket.subject = value,
                Slot::Typology => ticket.typology = value,
                Slot::Priority => ticket.priority = value,
                Slot::Body => ticket.body = value,
                Slot::Custom if applies && !value.is_empty() => {
                    let id = field.key.clone();
                    ticket.custom_fields.push(CustomField { id, value });
                }
                Slot::Custom => {}
            }
        }
        ticket
    }
}

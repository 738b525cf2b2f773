//! One field of the form. Built-in and custom fields have the same shape.

use crate::json::Object;
use crate::model::{TicketField, TicketFieldOption, TicketForm};

pub const MAX_BODY_CHARS: usize = 65_535;

const TYPOLOGIES: &[&str] = &["Question", "Task", "Incident"];
const PRIORITIES: &[&str] = &["Low", "Normal", "High", "Urgent"];

/// Where in the ticket a field's value goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Email,
    Subject,
    Typology,
    Priority,
    Custom,
    Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Text,
    LongText,
    Select,
    Checkbox,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Missing,
    NotAnEmail,
    NotAChoice,
    TooLong,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    pub value: String,
    pub name: String,
    /// Shown once this is chosen.
    pub note: String,
    /// `info`, `warning` or `danger`.
    pub note_tone: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub slot: Slot,
    /// Its name in the request.
    pub key: String,
    /// A built-in field's title is its key; a UI has a label for it.
    pub title: String,
    pub control: Control,
    pub choices: Vec<Choice>,
    pub required: bool,
    /// Not shown, but sent.
    pub hidden: bool,
    pub value: String,
    pub(super) has_appeared: bool,
    pub(super) condition: Option<Condition>,
    /// Its index among the form's custom fields.
    pub(super) source: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Condition {
    pub parent: usize,
    /// With none, any answer will do.
    value: Option<String>,
}

impl Condition {
    pub fn holds(&self, fields: &[Field]) -> bool {
        let parent = &fields[self.parent];
        match &self.value {
            Some(value) => parent.answer() == value,
            None => parent.is_filled(),
        }
    }
}

impl Field {
    /// Its name in storage, which a later version of the form may put at another index.
    pub fn lasting_name(&self) -> String {
        match self.slot {
            Slot::Custom => ["custom:", &self.key].concat(),
            _ => self.key.clone(),
        }
    }

    /// The value as it is sent.
    pub fn answer(&self) -> &str {
        match self.control {
            Control::Checkbox if self.value == "true" => "true",
            Control::Checkbox => "false",
            Control::Select => &self.value,
            Control::Text | Control::LongText => self.value.trim(),
        }
    }

    pub fn is_filled(&self) -> bool {
        match self.control {
            Control::Checkbox => self.value == "true",
            _ => !self.answer().is_empty(),
        }
    }

    pub fn chosen(&self) -> Option<&Choice> {
        self.choices
            .iter()
            .find(|choice| choice.value == self.value)
    }

    pub(super) fn fault(&self) -> Option<Fault> {
        if !self.is_filled() {
            // Nobody could fill a hidden field, so it never holds a ticket back.
            (self.required && !self.hidden).then_some(Fault::Missing)
        } else if self.answer().chars().nth(MAX_BODY_CHARS).is_some() {
            Some(Fault::TooLong)
        } else if self.slot == Slot::Email && !self.hidden && !is_email(self.answer()) {
            Some(Fault::NotAnEmail)
        } else if self.control == Control::Select && self.chosen().is_none() {
            Some(Fault::NotAChoice)
        } else {
            None
        }
    }

    fn built_in(slot: Slot, key: &str, shown: bool, choices: &[&str]) -> Self {
        let choice = |name: &&str| Choice {
            value: (*name).into(),
            name: (*name).into(),
            ..Choice::default()
        };
        Self {
            slot,
            key: key.into(),
            title: key.into(),
            control: match slot {
                Slot::Body => Control::LongText,
                Slot::Typology | Slot::Priority => Control::Select,
                _ => Control::Text,
            },
            choices: choices.iter().map(choice).collect(),
            required: true,
            hidden: !shown,
            value: String::new(),
            has_appeared: false,
            condition: None,
            source: None,
        }
    }

    fn custom(field: &TicketField, source: usize) -> Self {
        let key = present(&field.external_id).unwrap_or(&field.id);
        Self {
            slot: Slot::Custom,
            key: key.into(),
            title: present(&field.title).unwrap_or(key).into(),
            control: match field.kind.as_deref() {
                Some("checkbox") => Control::Checkbox,
                _ if field.options.is_empty() => Control::Text,
                _ => Control::Select,
            },
            choices: field.options.iter().map(Choice::from).collect(),
            required: field.required,
            hidden: field.hidden,
            value: String::new(),
            has_appeared: false,
            condition: None,
            source: Some(source),
        }
    }
}

impl From<&TicketFieldOption> for Choice {
    fn from(option: &TicketFieldOption) -> Self {
        let value = present(&option.value)
            .or(present(&option.name))
            .unwrap_or(&option.id);
        Self {
            value: value.into(),
            name: present(&option.name).unwrap_or(value).into(),
            note: option.message.clone().unwrap_or_default(),
            note_tone: present(&option.message_type).unwrap_or("info").into(),
        }
    }
}

fn present(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

pub(super) fn fields_of(form: &TicketForm, needs_email: bool) -> Vec<Field> {
    let mut order: Vec<usize> = Vec::new();
    for (source, field) in form.fields.iter().enumerate() {
        let place = order.partition_point(|&other| form.fields[other].position <= field.position);
        order.insert(place, source);
    }

    let mut fields = vec![
        Field::built_in(Slot::Email, "email", needs_email, &[]),
        Field::built_in(Slot::Subject, "subject", form.show_subject, &[]),
        Field::built_in(Slot::Typology, "typology", form.show_typology, TYPOLOGIES),
        Field::built_in(Slot::Priority, "priority", form.show_priority, PRIORITIES),
    ];
    let first_custom = fields.len();
    // Of several fields with one name, the first is the parent.
    let mut places = Object::new();
    for (place, &source) in order.iter().enumerate().rev() {
        let field = &form.fields[source];
        for name in present(&field.external_id).into_iter().chain([&*field.id]) {
            places.insert(name.into(), place.into());
        }
    }
    for &source in &order {
        let custom = &form.fields[source];
        let parent = present(&custom.conditional_field_id).and_then(|it| places.get(it)?.as_u64());
        fields.push(Field {
            condition: parent.map(|parent| Condition {
                parent: first_custom + parent as usize,
                value: present(&custom.conditional_field_value).map(String::from),
            }),
            ..Field::custom(custom, source)
        });
    }
    fields.push(Field::built_in(Slot::Body, "body", form.show_body, &[]));
    fields
}

/// A local part, `@`, and a domain whose last label has two or more letters.
pub fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.split_once('@') else {
        return false;
    };
    let Some((name, ending)) = domain.rsplit_once('.') else {
        return false;
    };
    let is_letter = |letter: char| letter.is_ascii_alphabetic() || !letter.is_ascii();
    !local.is_empty()
        && !domain.contains('@')
        && !text.contains(|letter: char| letter.is_whitespace() || letter.is_ascii_control())
        && name.split('.').all(|label| !label.is_empty())
        && ending.chars().nth(1).is_some()
        && (ending.chars().all(is_letter) || ending.starts_with("xn--"))
}

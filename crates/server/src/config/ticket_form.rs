//! The ticket form, as an operator writes it.

use sago_core::model::{TicketField, TicketFieldOption, TicketForm, TicketMode};
use serde::Deserialize;
use toml::Spanned;

use super::{ConfigError, require};

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TicketFormConfig {
    pub enabled: bool,
    name: String,
    show_subject: bool,
    show_body: bool,
    show_priority: bool,
    show_typology: bool,
    fields: Vec<Spanned<Field>>,
    /// A third party's form, shown in place of ours.
    pub embed_html: Option<String>,
    pub embed_description: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Field {
    id: String,
    title: String,
    #[serde(default, rename = "type")]
    kind: FieldKind,
    #[serde(default)]
    required: bool,
    #[serde(default)]
    hidden: bool,
    #[serde(default)]
    options: Vec<Choice>,
    when: Option<Condition>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum FieldKind {
    #[default]
    Text,
    Checkbox,
    Tagger,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { value = \"a\" }")]
struct Choice {
    value: String,
    name: Option<String>,
    #[serde(default)]
    default: bool,
    message: Option<String>,
    message_type: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Condition {
    field: String,
    is: String,
}

impl Default for TicketFormConfig {
    fn default() -> Self {
        Self {
            enabled: true,
            name: "Contact us".into(),
            show_subject: true,
            show_body: true,
            show_priority: false,
            show_typology: false,
            fields: Vec::new(),
            embed_html: None,
            embed_description: None,
        }
    }
}

impl TicketFormConfig {
    pub const ID: &str = "default";

    pub(super) fn check(&self) -> Result<(), ConfigError> {
        for (index, table) in self.fields.iter().enumerate() {
            let earlier = |id: &str| {
                let mut fields = self.fields[..index].iter().map(Spanned::get_ref);
                fields.find(|other| other.id == id)
            };
            let field = table.get_ref();
            let is_new = !field.id.is_empty() && earlier(&field.id).is_none();
            require(is_new, table, "each field needs an `id` of its own")?;
            if let Some(when) = &field.when {
                let parent = earlier(&when.field);
                require(parent.is_some(), table, "`when` must name an earlier field")?;
                let choices = parent.map_or(&[][..], |parent| &parent.options);
                require(
                    choices.is_empty() || choices.iter().any(|choice| choice.value == when.is),
                    table,
                    "`when.is` must be the `value` of one of that field's options",
                )?;
            }
        }
        Ok(())
    }

    /// The form as clients see it.
    pub fn to_public(&self) -> Option<TicketForm> {
        let fields = self.fields.iter().zip(1u32..);
        self.enabled.then(|| TicketForm {
            id: Self::ID.into(),
            name: Some(self.name.clone()),
            mode: match self.embed_html {
                Some(_) => TicketMode::Embed,
                None => TicketMode::Form,
            },
            show_subject: self.show_subject,
            show_body: self.show_body,
            show_priority: self.show_priority,
            show_typology: self.show_typology,
            fields: fields
                .map(|(field, at)| field.get_ref().to_public(at))
                .collect(),
        })
    }
}

impl Field {
    fn to_public(&self, position: u32) -> TicketField {
        let kind = match self.kind {
            FieldKind::Text => "text",
            FieldKind::Checkbox => "checkbox",
            FieldKind::Tagger => "tagger",
        };
        let option = |choice: &Choice| TicketFieldOption {
            id: format!("{}-{}", self.id, choice.value),
            name: choice.name.clone().or(Some(choice.value.clone())),
            value: Some(choice.value.clone()),
            default: choice.default,
            message: choice.message.clone(),
            message_type: choice.message_type.clone(),
        };
        TicketField {
            id: self.id.clone(),
            external_id: None,
            title: Some(self.title.clone()),
            kind: Some(kind.into()),
            required: self.required,
            hidden: self.hidden,
            position: position.into(),
            options: self.options.iter().map(option).collect(),
            conditional_field_id: self.when.as_ref().map(|when| when.field.clone()),
            conditional_field_value: self.when.as_ref().map(|when| when.is.clone()),
        }
    }
}

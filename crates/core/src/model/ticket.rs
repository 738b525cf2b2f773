use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Upload;
use crate::error::Error;

/// The fields that a site wants in a ticket.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TicketForm {
    pub id: String,
    pub name: Option<String>,
    pub mode: TicketMode,
    pub show_subject: bool,
    pub show_body: bool,
    pub show_priority: bool,
    pub show_typology: bool,
    pub fields: Vec<TicketField>,
}

impl Default for TicketForm {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: None,
            mode: TicketMode::Form,
            show_subject: true,
            show_body: true,
            show_priority: true,
            show_typology: true,
            fields: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TicketMode {
    Embed,
    #[serde(other)]
    Form,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TicketField {
    pub id: String,
    pub external_id: Option<String>,
    pub title: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub required: bool,
    /// Not shown, but sent.
    pub hidden: bool,
    pub position: f64,
    pub options: Vec<TicketFieldOption>,
    pub conditional_field_id: Option<String>,
    pub conditional_field_value: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TicketFieldOption {
    pub id: String,
    pub name: Option<String>,
    pub value: Option<String>,
    pub default: bool,
    /// A note to show once the option is chosen.
    pub message: Option<String>,
    /// `info`, `warning` or `danger`. An absent or null value reads as `info`.
    pub message_type: Option<String>,
}

impl Default for TicketFieldOption {
    fn default() -> Self {
        Self {
            id: String::new(),
            name: None,
            value: None,
            default: false,
            message: None,
            message_type: Some("info".into()),
        }
    }
}

/// A ticket to file. An empty field is left out of the request.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NewTicket {
    pub subject: String,
    pub body: String,
    pub priority: String,
    pub typology: String,
    pub conversation_id: String,
    pub ticket_form_id: String,
    pub email: String,
    pub custom_fields: Vec<CustomField>,
    /// Makes a repeated request count once.
    pub idempotency_key: String,
    #[serde(skip)]
    pub files: Vec<Upload>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CustomField {
    /// The field's `external_id`, else its `id`.
    pub id: String,
    pub value: String,
}

/// A ticket that was filed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ticket {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

impl Ticket {
    /// Reads a server's answer.
    pub fn read(body: &Value) -> Result<Self, Error> {
        let mut ticket: Self = crate::json::lenient(body);
        ticket.url.take_if(|url| url.is_empty());
        match ticket.id.is_empty() {
            true => Err(Error::api(
                200,
                "invalid_response",
                "The server did not name the ticket.",
            )),
            false => Ok(ticket),
        }
    }
}

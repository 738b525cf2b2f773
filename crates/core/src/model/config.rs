use serde::{Deserialize, Serialize};

use super::{Agent, TicketForm};

/// What a server offers its visitors.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServerConfig {
    /// The caller's own permission comes first.
    pub permissions: Vec<Permission>,
    pub proactive: Proactive,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Proactive {
    pub enabled: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Permission {
    pub id: Option<String>,
    pub name: Option<String>,
    pub display_name: Option<String>,
    pub agents: Vec<Agent>,
    pub file_attachments_enabled: bool,
    pub voice_enabled: bool,
    pub ticket_form: Option<TicketForm>,
}

//! Validation, creation and revision of support tickets.

use std::sync::Arc;

use sago_core::model::{CustomField, NewTicket, TicketForm};
use sago_core::ticket::{self, Fault, Refusal};
use serde::Deserialize;

use crate::clock;
use crate::config::Config;
use crate::error::{ApiError, Result};
use crate::guard::{Caller, RateLimits, Visitor};
use crate::store::{File, Store, StoredTicket, Subject};
use crate::webhook::WebhookService;

/// The fields of a request to create a ticket.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TicketRequest {
    subject: String,
    body: String,
    priority: String,
    typology: String,
    conversation_id: String,
    email: String,
    custom_fields: Vec<CustomField>,
    pub idempotency_key: String,
}

pub struct TicketService {
    pub config: Arc<Config>,
    pub store: Store,
    pub rates: Arc<RateLimits>,
    pub webhook: Arc<WebhookService>,
}

impl TicketService {
    /// Stores `ticket` and returns its id. If its owner already has a ticket with
    /// `idempotency_key`, that ticket is revised: the visitor may have edited it after a lost response.
    pub async fn save_ticket(
        self: Arc<Self>,
        caller: Caller,
        ticket: StoredTicket,
        idempotency_key: Option<String>,
        files: Vec<File>,
    ) -> Result<i64> {
        let store = self.store.clone();
        let saved = store.run(move |db| {
            if let Some(key) = &idempotency_key
                && let Some(id) = db.find_ticket_by_key(&ticket.owner, key)?
            {
                let file_limit = self.config.limits.files;
                let max_file_count = file_limit.max(db.list_ticket_files(id)?.len());
                if db.revise_ticket(id, &ticket, &files)? {
                    if db.list_ticket_files(id)?.len() > max_file_count {
                        return Err(ApiError::too_many_files(format!(
                            "This ticket already has the files of an earlier try, \
                             and takes {file_limit} in all."
                        )));
                    }
                    self.rates.tickets.spend(&caller, 1)?;
                    db.set_ticket_closed(id, false)?;
                    self.webhook.queue_event(db, Subject::RevisedTicket(id))?;
                }
                return Ok(id);
            }
            if let Some(conversation_id) = &ticket.conversation_id {
                db.get_conversation(&ticket.owner, conversation_id)?;
            }
            self.rates.tickets.spend(&caller, 1)?;
            let id = db.add_ticket(&ticket, idempotency_key.as_deref(), &files)?;
            self.webhook.queue_event(db, Subject::Ticket(id))?;
            Ok(id)
        });
        saved.await
    }
}

/// Checks `request` against `form`, and fills in defaults and the visitor's email. Fails with 422.
pub fn validate_ticket(
    form: &TicketForm,
    request: TicketRequest,
    visitor: Visitor,
) -> Result<StoredTicket> {
    let or = |given: String, default: &str| {
        if given.is_empty() {
            default.to_owned()
        } else {
            given
        }
    };
    let needs_email = !request.email.is_empty();
    let sent = NewTicket {
        subject: request.subject,
        body: request.body,
        priority: or(request.priority, "Normal"),
        typology: or(request.typology, "Question"),
        email: request.email,
        custom_fields: request.custom_fields,
        ..NewTicket::default()
    };
    let accepted = ticket::accept(form, sent, needs_email).map_err(to_api_error)?;
    let claimed = visitor
        .claimed_email
        .filter(|email| ticket::is_email(email));
    Ok(StoredTicket {
        owner: visitor.id,
        conversation_id: (!request.conversation_id.is_empty()).then_some(request.conversation_id),
        email_verified: visitor.verified_email.is_some(),
        email: visitor
            .verified_email
            .unwrap_or(or(accepted.email, &claimed.unwrap_or_default())),
        subject: accepted.subject,
        body: accepted.body,
        priority: accepted.priority,
        typology: accepted.typology,
        custom_fields: accepted.custom_fields,
        created_at: clock::now(),
        ..StoredTicket::default()
    })
}

fn to_api_error(Refusal { key, title, fault }: Refusal) -> ApiError {
    let name = if title.is_empty() { &key } else { &title };
    let problem = match fault {
        Fault::Missing => "is required",
        Fault::NotAnEmail => "is not a valid address",
        Fault::NotAChoice => "is not one of the choices",
        Fault::TooLong => "is too long",
    };
    ApiError::invalid(&key, format!("The field “{name}” {problem}."))
}

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use sago_core::model::Ticket;

use super::limits::validate_idempotency_key;
use super::request_body::RequestBody;
use crate::error::{ApiError, Result};
use crate::guard::{Caller, Visitor};
use crate::tickets::{TicketRequest, TicketService, validate_ticket};

pub async fn create(
    State(tickets): State<Arc<TicketService>>,
    caller: Caller,
    visitor: Visitor,
    mut request_body: RequestBody,
) -> Result<Json<Ticket>> {
    let form = tickets.config.ticket_form.to_public();
    let form = form.ok_or_else(|| ApiError::forbidden("This site takes no tickets."))?;
    let mut request: TicketRequest = request_body.parse(ApiError::invalid)?;
    let key = validate_idempotency_key(std::mem::take(&mut request.idempotency_key))?;
    let ticket = validate_ticket(&form, request, visitor)?;
    let id = tickets
        .save_ticket(caller, ticket, key, request_body.files)
        .await?;
    Ok(Json(Ticket {
        id: id.to_string(),
        url: None,
    }))
}

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use sago_core::model::{FEEDBACK_REASONS, Feedback, Role};
use sago_core::wire::ago::{ContinueBody, SendBody, StopVerdict};

use super::limits::{check_functions, check_length, validate_idempotency_key};
use super::request_body::RequestBody;
use super::stream::EventStream;
use crate::error::{ApiError, Result};
use crate::guard::{Caller, RateLimits, Visitor};
use crate::store::Store;
use crate::turn::{self, Question, TurnService};

pub async fn send(
    State(turns): State<Arc<TurnService>>,
    State(rates): State<Arc<RateLimits>>,
    caller: Caller,
    visitor: Visitor,
    mut request_body: RequestBody,
) -> Result<EventStream> {
    let mut body: SendBody = request_body.parse(ApiError::malformed)?;
    if body.content.trim().is_empty() && request_body.files.is_empty() {
        return Err(ApiError::bad_request("The message is empty.").param("content"));
    }
    check_length(&turns.config.limits, &body.content)?;
    check_functions(body.client_functions.len())?;
    body.idempotency_key = validate_idempotency_key(body.idempotency_key.unwrap_or_default())?;
    rates.messages.spend(&caller, 1)?;
    let question = Question {
        owner: visitor.id,
        base_url: caller.base_url,
        address: caller.address,
        body,
        files: request_body.files,
    };
    turn::start(&turns, question).await.map(EventStream)
}

pub async fn continue_answer(
    State(turns): State<Arc<TurnService>>,
    Path(id): Path<String>,
    caller: Caller,
    visitor: Visitor,
    mut request_body: RequestBody,
) -> Result<EventStream> {
    let client_state: ContinueBody = request_body.parse(ApiError::malformed)?;
    check_functions(client_state.client_functions.len())?;
    turn::continue_answer(&turns, visitor.id, caller, id, client_state)
        .await
        .map(EventStream)
}

pub async fn rejoin(
    State(turns): State<Arc<TurnService>>,
    Path(id): Path<String>,
    caller: Caller,
    visitor: Visitor,
) -> Result<EventStream> {
    turn::rejoin(&turns, visitor.id, caller.base_url, id)
        .await
        .map(EventStream)
}

pub async fn stop(
    State(turns): State<Arc<TurnService>>,
    Path(id): Path<String>,
    visitor: Visitor,
) -> Result<Json<StopVerdict>> {
    // In a task, since a page that is closing may not wait for the answer.
    let status = tokio::spawn(async move { turn::stop(&turns, visitor.id, id).await }).await??;
    Ok(Json(StopVerdict {
        status: if status.is_final() {
            "not_running"
        } else {
            "stopping"
        }
        .into(),
        message_status: Some(status),
    }))
}

pub async fn save_feedback(
    State(store): State<Store>,
    Path(id): Path<String>,
    visitor: Visitor,
    mut request_body: RequestBody,
) -> Result<StatusCode> {
    let sent: Feedback = request_body.parse(ApiError::invalid)?;
    let is_known = |reason: &String| FEEDBACK_REASONS.contains(&reason.as_str());
    if sent.reasons.len() > FEEDBACK_REASONS.len() || !sent.reasons.iter().all(is_known) {
        let message = format!(
            "The reasons must be among: {}.",
            FEEDBACK_REASONS.join(", ")
        );
        return Err(ApiError::invalid("reasons", message));
    }
    let feedback = Feedback::new(sent.rating, &sent.reasons, &sent.comment);
    let stored = store.run(
        move |db| match db.get_message(&visitor.id, &id)?.message.role {
            Role::Assistant => db.put_feedback(&id, feedback),
            Role::User => Err(ApiError::not_found("answer")),
        },
    );
    stored.await.map(|()| StatusCode::NO_CONTENT)
}

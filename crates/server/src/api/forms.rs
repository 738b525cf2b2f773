//! The endpoints of the form collector.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use sago_core::json::Object;
use serde::Deserialize;
use serde_json::{Value, json};

use super::limits::validate_idempotency_key;
use super::request_body::RequestBody;
use crate::config::Config;
use crate::error::{ApiError, Result};
use crate::forms::{FormService, NewSubmission};
use crate::guard::{Caller, Visitor};

#[derive(Deserialize)]
struct SubmitRequest {
    name: String,
    values: Object,
    #[serde(default)]
    idempotency_key: String,
}

pub async fn show(
    State(config): State<Arc<Config>>,
    Path(name): Path<String>,
) -> Result<Json<Value>> {
    let form = config.get_form(&name)?;
    Ok(Json(json!({
        "name": name,
        "description": form.description,
        "schema": form.schema,
        "submit": { "via": "backend" },
    })))
}

pub async fn submit(
    State(forms): State<Arc<FormService>>,
    caller: Caller,
    visitor: Visitor,
    mut request_body: RequestBody,
) -> Result<Json<Value>> {
    let request: SubmitRequest = request_body.parse(ApiError::malformed)?;
    let submission = NewSubmission {
        owner: visitor.id,
        form_name: request.name,
        values: request.values,
        idempotency_key: validate_idempotency_key(request.idempotency_key)?,
    };
    let result = forms.submit_form(&caller, submission).await?;
    Ok(Json(json!({ "status": "completed", "result": result })))
}

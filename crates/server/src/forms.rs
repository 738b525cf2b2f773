//! Relays the form collector's submissions. Destination URLs and secrets stay on the server.

use std::sync::Arc;

use axum::http::StatusCode;
use sago_core::json::Object;
use serde_json::Value;

use crate::config::{Config, FormConfig};
use crate::error::{ApiError, Result};
use crate::guard::{Caller, RateLimits};
use crate::keys::Keys;
use crate::store::{Store, Subject};
use crate::tasks::Tasks;
use crate::webhook::{self, WebhookService};
use crate::{outbound, text};

pub struct NewSubmission {
    pub owner: String,
    pub form_name: String,
    pub values: Object,
    pub idempotency_key: Option<String>,
}

pub struct FormService {
    pub config: Arc<Config>,
    pub store: Store,
    pub rates: Arc<RateLimits>,
    pub keys: Arc<Keys>,
    pub http: reqwest::Client,
    pub webhook: Arc<WebhookService>,
    pub tasks: Tasks,
}

impl FormService {
    /// Validates, forwards and stores `submission`, and returns the receiver's response. A repeated
    /// idempotency key returns the first result.
    pub async fn submit_form(
        self: Arc<Self>,
        caller: &Caller,
        submission: NewSubmission,
    ) -> Result<Value> {
        check_required(
            self.config.get_form(&submission.form_name)?,
            &submission.values,
        )?;
        let (owner, key) = (submission.owner.clone(), submission.idempotency_key.clone());
        let first_result = self
            .store
            .run(move |db| db.find_submission_result(&owner, key.as_deref()));
        if let Some(result) = first_result.await? {
            return Ok(result);
        }
        self.rates.tickets.spend(caller, 1)?;
        // In a task, so that a forwarded submission is stored even if the visitor disconnects.
        let tracker = self.tasks.tracker.clone();
        tracker.spawn(self.forward_and_store(submission)).await?
    }

    async fn forward_and_store(self: Arc<Self>, submission: NewSubmission) -> Result<Value> {
        // A retry has the same delivery id, so a receiver whose response was lost can deduplicate.
        let delivery_id = match &submission.idempotency_key {
            Some(key) => self.keys.derive_id(&["submission", &submission.owner, key]),
            None => text::new_id(),
        };
        let result = self.forward_values(&submission, &delivery_id).await?;
        let webhook = self.webhook.clone();
        let stored = self.store.run(move |db| {
            let NewSubmission {
                owner,
                form_name,
                values,
                idempotency_key,
            } = &submission;
            let key = idempotency_key.as_deref();
            if let Some(first_result) = db.find_submission_result(owner, key)? {
                return Ok(first_result);
            }
            let id = db.add_submission(owner, form_name, values, key, &result)?;
            webhook.queue_event(db, Subject::Submission(id))?;
            Ok(result)
        });
        stored.await
    }

    /// Returns the response body of the form's `url`, or `null` if the form has no `url`.
    async fn forward_values(&self, submission: &NewSubmission, delivery_id: &str) -> Result<Value> {
        let name = &submission.form_name;
        let form = self.config.get_form(name)?;
        let Some(url) = &form.url else {
            return Ok(Value::Null);
        };
        let body = submission.values.clone().into();
        let response = webhook::post(&self.http, url, form.secret.as_ref(), delivery_id, &body);
        let response = response.await.map_err(|cause| {
            tracing::warn!("the form {name} was not forwarded: {cause}");
            let message = "The form could not be sent. Please try again.";
            ApiError::new(StatusCode::BAD_GATEWAY, "forward_failed", message)
        })?;
        // The receiver has accepted the form, so an error here would cause a duplicate submission.
        Ok(match outbound::read_short_body(response).await {
            Ok(body) => serde_json::from_str(&body).unwrap_or(body.into()),
            Err(cause) => {
                tracing::warn!(
                    "the form {name} was forwarded, but the page gets no result: {cause}"
                );
                Value::Null
            }
        })
    }
}

fn check_required(form: &FormConfig, values: &Object) -> Result<()> {
    match sago_core::form::status(&form.schema, values)
        .missing
        .first()
    {
        Some(key) => Err(ApiError::invalid(
            key,
            format!("The field “{key}” is required."),
        )),
        None => Ok(()),
    }
}

//! Sends signed ticket and form events to the webhook, and retries each until it is accepted.

use std::sync::Arc;
use std::time::Duration;

use reqwest::header::CONTENT_TYPE;
use ring::hmac;
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::config::{HttpUrl, Secret, WebhookConfig};
use crate::error::Result;
use crate::file_links::FileLinks;
use crate::keys::Keys;
use crate::store::{Db, Delivery, Store, Subject};
use crate::{clock, outbound};

const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_RETRY_DELAY_SECONDS: i64 = 60 * 60;
const FILE_LINK_SECONDS: u32 = 7 * 24 * 60 * 60;

pub struct WebhookService {
    config: Option<WebhookConfig>,
    store: Store,
    http: reqwest::Client,
    file_links: FileLinks,
    /// The base of the links in an event: `public_url`, else the listening address.
    base_url: String,
    /// Wakes `deliver_forever` when an event is queued.
    queued: Notify,
}

impl WebhookService {
    pub fn new(
        config: Option<WebhookConfig>,
        store: Store,
        http: reqwest::Client,
        keys: Arc<Keys>,
        base_url: String,
    ) -> Self {
        Self {
            config,
            store,
            http,
            file_links: FileLinks::new(keys, FILE_LINK_SECONDS),
            base_url,
            queued: Notify::new(),
        }
    }

    /// Queues an event in the transaction that stores `subject`, if a webhook is configured.
    pub fn queue_event(&self, db: &Db, subject: Subject) -> Result<()> {
        if self.config.is_some() {
            db.queue_delivery(subject)?;
            self.queued.notify_one();
        }
        Ok(())
    }

    pub async fn deliver_forever(self: Arc<Self>) {
        let Some(config) = &self.config else {
            return;
        };
        loop {
            let delay_ms = match self.store.run(Db::find_next_delivery).await {
                Ok(Some(next)) if next.due_at > clock::now() => next.due_at - clock::now(),
                Ok(Some(next)) => self
                    .attempt_delivery(config, next)
                    .await
                    .map_or(1000, |()| 0),
                Ok(None) | Err(_) => 60_000,
            };
            let delay = Duration::from_millis(delay_ms.try_into().unwrap_or(0));
            let _ = tokio::time::timeout(delay, self.queued.notified()).await;
        }
    }

    async fn attempt_delivery(
        self: &Arc<Self>,
        config: &WebhookConfig,
        delivery: Delivery,
    ) -> Result<()> {
        let Delivery { id, subject, .. } = delivery;
        let service = self.clone();
        let event = self.store.run(move |db| service.build_event(db, subject));
        let event = event.await?;
        match post(&self.http, &config.url, Some(&config.secret), &id, &event).await {
            Ok(_) => self.store.run(move |db| db.finish_delivery(&id)).await,
            Err(cause) => {
                let seconds = (1 << delivery.attempts.min(12)).min(MAX_RETRY_DELAY_SECONDS);
                tracing::warn!("the webhook failed: {cause}. Trying again in {seconds} s");
                let due_at = clock::now() + seconds * 1000;
                let postpone = move |db: &Db| db.postpone_delivery(&id, due_at);
                self.store.run(postpone).await
            }
        }
    }

    fn build_event(&self, db: &Db, subject: Subject) -> Result<Value> {
        Ok(match subject {
            Subject::Ticket(id) | Subject::RevisedTicket(id) => {
                let kind = match subject {
                    Subject::Ticket(_) => "ticket.created",
                    _ => "ticket.updated",
                };
                let ticket = db.get_ticket(id)?;
                let mut files = db.list_ticket_files(id)?;
                self.file_links.sign_all(&self.base_url, &mut files);
                json!({ "type": kind, "ticket": {
                    "id": id.to_string(),
                    "created_at": clock::format_iso(ticket.created_at),
                    "visitor": ticket.owner,
                    "conversation_id": ticket.conversation_id,
                    "email": ticket.email,
                    "email_verified": ticket.email_verified,
                    "subject": ticket.subject,
                    "body": ticket.body,
                    "priority": ticket.priority,
                    "typology": ticket.typology,
                    "custom_fields": ticket.custom_fields,
                    "files": files,
                    "inbox_url": format!("{}/inbox/ticket?id={id}", self.base_url),
                }})
            }
            Subject::Submission(id) => {
                let submission = db.get_submission(id)?;
                json!({ "type": "form.submitted", "form": {
                    "id": id.to_string(),
                    "created_at": clock::format_iso(submission.created_at),
                    "visitor": submission.owner,
                    "name": submission.form,
                    "values": submission.values,
                }})
            }
        })
    }
}

/// Posts signed JSON. Anything but a 2xx is an error, which names its cause.
pub async fn post(
    http: &reqwest::Client,
    url: &HttpUrl,
    secret: Option<&Secret>,
    id: &str,
    body: &Value,
) -> Result<reqwest::Response, String> {
    let body = body.to_string();
    let timestamp = clock::now() / 1000;
    let mut request = (http.post(url.0.clone()).timeout(TIMEOUT))
        .header(CONTENT_TYPE, "application/json")
        .header("Sago-Delivery", id)
        .header("Sago-Timestamp", timestamp);
    if let Some(secret) = secret {
        let key = hmac::Key::new(hmac::HMAC_SHA256, secret.expose().as_bytes());
        let tag = hmac::sign(&key, format!("{id}.{timestamp}.{body}").as_bytes());
        request = request.header("Sago-Signature", format!("sha256={}", hex::encode(tag)));
    }
    let response = request
        .body(body)
        .send()
        .await
        .map_err(outbound::describe_error)?;
    match response.status() {
        status if status.is_success() => Ok(response),
        status => Err(format!("it answered {status}")),
    }
}

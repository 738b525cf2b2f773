//! One streaming request to a model or an upstream agent, bounded in time and size.

use std::time::{Duration, SystemTime};

use axum::body::Bytes;
use headers::{Date, Header, HeaderValue};
use reqwest::Response;
use reqwest::header::{ACCEPT, CONTENT_TYPE, RETRY_AFTER};
use sago_ag_ui::sse::Decoder;
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

use super::Run;
use super::failure::FailureKind::{Broken, TimedOut};
use super::failure::{Failure, Retry};
use crate::clock::IdleTimeout;
use crate::outbound;

const MAX_STREAM_BYTES: usize = 64 << 20;
const MAX_JSON_BODY_BYTES: usize = 64 << 10;
const ERROR_BODY_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Stream {
    response: Response,
    decoder: Decoder,
    idle_timeout: Duration,
    idle_timer: IdleTimeout,
    byte_count: usize,
    /// The body so far, until its first frame. A body with no frame may be a JSON error.
    unframed_body: Option<Vec<u8>>,
    has_ended: bool,
}

impl Stream {
    /// Makes one attempt. The failure says whether another can help.
    pub async fn open(run: &mut Run<'_>, url: &Url, body: Bytes) -> Result<Self, Failure> {
        let idle_timeout = run.config.timeout();
        let request = (run.resources.http.post(url.clone()).body(body))
            .header(CONTENT_TYPE, "application/json")
            .header(ACCEPT, "text/event-stream");
        let request = run.config.add_headers(request);
        match timeout(idle_timeout, request.send()).await {
            Err(_) => Err(describe_timeout(idle_timeout)),
            Ok(Err(error)) => Err(Broken
                .because(outbound::describe_error(error))
                .with_retry(Retry::Backoff)),
            Ok(Ok(response)) if !response.status().is_success() => Err(read_error(response).await),
            Ok(Ok(response)) => Ok(Self {
                response,
                decoder: Decoder::default(),
                idle_timeout,
                idle_timer: IdleTimeout::new(idle_timeout),
                byte_count: 0,
                unframed_body: Some(Vec::new()),
                has_ended: false,
            }),
        }
    }

    /// The data of the next non-blank event, or `None` at the end of the body.
    pub async fn next_frame(&mut self) -> Result<Option<String>, Failure> {
        loop {
            while let Some(data) = self.decoder.next() {
                let data = data.map_err(|error| Broken.because(error))?;
                if !data.trim_ascii().is_empty() {
                    self.unframed_body = None;
                    return Ok(Some(data.into_owned()));
                }
            }
            if self.has_ended {
                let body = self.unframed_body.take();
                return body.and_then(parse_json_error).map_or(Ok(None), Err);
            }
            self.read_chunk().await?;
        }
    }

    async fn read_chunk(&mut self) -> Result<(), Failure> {
        let chunk = self.idle_timer.wait(self.response.chunk()).await;
        let chunk = chunk.ok_or_else(|| describe_timeout(self.idle_timeout))?;
        let Some(bytes) = chunk.map_err(|error| Broken.because(outbound::describe_error(error)))?
        else {
            self.decoder.finish();
            self.has_ended = true;
            return Ok(());
        };
        self.byte_count += bytes.len();
        if self.byte_count > MAX_STREAM_BYTES {
            return Err(Broken.because("the stream is larger than 64 MiB"));
        }
        match &mut self.unframed_body {
            Some(body) if self.byte_count <= MAX_JSON_BODY_BYTES => body.extend_from_slice(&bytes),
            _ => self.unframed_body = None,
        }
        self.decoder.push(&bytes);
        Ok(())
    }
}

fn describe_timeout(idle_timeout: Duration) -> Failure {
    let seconds = idle_timeout.as_secs();
    TimedOut.because(format!("nothing came for {seconds} s (`timeout_seconds`)"))
}

/// `None` if `body` is not JSON. Gemini wraps its error in an array, and Mistral has no `error` key.
fn parse_json_error(body: Vec<u8>) -> Option<Failure> {
    let body: Value = serde_json::from_slice(&body).ok()?;
    let body = body.get(0).unwrap_or(&body);
    let error = body.get("error").unwrap_or(body);
    Some(Failure::from_error_object(error))
}

async fn read_error(response: Response) -> Failure {
    let status = response.status();
    let header = response.headers().get(RETRY_AFTER);
    let delay = header.and_then(parse_retry_after);
    let body = timeout(ERROR_BODY_TIMEOUT, outbound::read_short_body(response)).await;
    let body = body.ok().and_then(Result::ok).unwrap_or_default();
    Failure::from_status(status, &body, delay.map_or(Retry::Backoff, Retry::After))
}

/// `value` is a number of seconds or an HTTP date. A past date gives `None`.
fn parse_retry_after(value: &HeaderValue) -> Option<Duration> {
    match Date::decode(&mut std::iter::once(value)) {
        Ok(date) => SystemTime::from(date)
            .duration_since(SystemTime::now())
            .ok(),
        Err(_) => Duration::try_from_secs_f64(value.to_str().ok()?.parse().ok()?).ok(),
    }
}

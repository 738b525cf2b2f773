//! Why a run failed, and whether another request can help.

use std::time::Duration;

use reqwest::StatusCode;
use sago_ag_ui::Event;
use serde_json::Value;
use tokio::time::sleep;

const MAX_ATTEMPTS: u32 = 3;
const INITIAL_DELAY: Duration = Duration::from_millis(400);
/// With a longer `Retry-After`, the answer fails at once and the visitor can retry.
const MAX_DELAY: Duration = Duration::from_secs(8);

/// The visitor gets a fixed sentence for `kind`, and only the log gets `cause`.
pub struct Failure {
    pub(super) kind: FailureKind,
    pub(super) cause: String,
    pub(super) retry: Retry,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FailureKind {
    Busy,
    TimedOut,
    /// A 4xx about the request's content, so the same request would be rejected again.
    Rejected,
    /// A 500: the provider itself failed on the request, where other errors may be a proxy's.
    Crashed,
    /// A 500 from a local model server that has no vision, or cannot decode an image.
    BadImage,
    /// The last turn alone exceeds the model's context.
    TooLong,
    Broken,
}

#[derive(Clone, Copy)]
pub(super) enum Retry {
    Never,
    Backoff,
    After(Duration),
}

impl FailureKind {
    pub fn because(self, cause: impl ToString) -> Failure {
        Failure {
            kind: self,
            cause: cause.to_string(),
            retry: Retry::Never,
        }
    }
}

impl Failure {
    pub(super) fn with_retry(self, retry: Retry) -> Self {
        Self { retry, ..self }
    }

    /// The failure of a request whose text the visitor has seen. No further request may follow it.
    pub(super) fn after_output(self) -> Self {
        match self.kind {
            FailureKind::Busy | FailureKind::TimedOut => self.kind.because(self.cause),
            _ => FailureKind::Broken.because(self.cause),
        }
    }

    /// Classifies an error response. `retry` applies if `status` is transient.
    pub(super) fn from_status(status: StatusCode, body: &str, retry: Retry) -> Self {
        use FailureKind::*;
        // An HTML error page has images of its own.
        let mentions_image =
            !body.trim_start().starts_with('<') && body.to_lowercase().contains("image");
        let (kind, retry) = match status {
            // The body usually quotes a part of the key.
            StatusCode::UNAUTHORIZED => {
                return Broken.because(format!("it answered {status}: check `key_env`"));
            }
            StatusCode::TOO_MANY_REQUESTS => (Busy, retry),
            StatusCode::FORBIDDEN => (Broken, Retry::Never),
            StatusCode::REQUEST_TIMEOUT => (TimedOut, Retry::Never),
            // Groq's 400 for a malformed tool call. The request is valid, and sampling is random.
            _ if body.contains("\"tool_use_failed\"") => (Broken, retry),
            _ if status.is_client_error() => (Rejected, Retry::Never),
            StatusCode::INTERNAL_SERVER_ERROR if mentions_image => (BadImage, Retry::Never),
            StatusCode::INTERNAL_SERVER_ERROR => (Crashed, retry),
            _ if status.is_server_error() => (Broken, retry),
            _ => (Broken, Retry::Never),
        };
        kind.because(format!("it answered {status}: {body}"))
            .with_retry(retry)
    }

    /// Classifies an error object inside a 200 response like the HTTP status that it stands for.
    pub(super) fn from_error_object(error: &Value) -> Self {
        let status = find_status(error).unwrap_or(StatusCode::OK);
        Self::from_status(status, &error.to_string(), Retry::Backoff)
    }

    pub(super) fn to_event(&self) -> Event {
        let (code, message) = match self.kind {
            FailureKind::Busy => (
                "agent_busy",
                "The assistant is busy. Please try again soon.",
            ),
            FailureKind::TimedOut => ("agent_timeout", "The assistant took too long to answer."),
            FailureKind::TooLong => (
                "context_exceeded",
                "This is too much text for the assistant. Please send a shorter message.",
            ),
            _ => (
                "agent_failed",
                "The assistant could not answer. Please try again.",
            ),
        };
        Event::run_error(message, Some(code.into()))
    }
}

fn find_status(error: &Value) -> Option<StatusCode> {
    let parse_status = |key| {
        let code = match &error[key] {
            Value::String(text) => match text.as_str() {
                "rate_limit_error" | "rate_limit_exceeded" | "too_many_requests" => 429,
                "server_error" | "api_error" => 500,
                "overloaded_error" => 503,
                "invalid_request_error" | "context_length_exceeded" => 400,
                digits => digits.parse().ok()?,
            },
            number => u16::try_from(number.as_u64()?).ok()?,
        };
        let status = StatusCode::from_u16(code).ok()?;
        (status.is_client_error() || status.is_server_error()).then_some(status)
    };
    ["status_code", "status", "code", "type"]
        .into_iter()
        .find_map(parse_status)
}

/// Counts the failed attempts of one request.
#[derive(Default)]
pub(super) struct Backoff {
    failure_count: u32,
}

impl Backoff {
    /// Sleeps until the next attempt is due, or returns `failure` if there is to be none.
    pub async fn wait_for_retry(&mut self, failure: Failure) -> Result<(), Failure> {
        self.failure_count += 1;
        let delay = match failure.retry {
            Retry::Never => return Err(failure),
            Retry::Backoff => INITIAL_DELAY * self.failure_count.pow(2),
            Retry::After(delay) => delay,
        };
        if self.failure_count >= MAX_ATTEMPTS || delay > MAX_DELAY {
            return Err(failure);
        }
        sleep(delay).await;
        Ok(())
    }
}

/// Replaces `key` in `text`, and the masked forms of it that providers quote, such as `sk-ab***yz`.
pub(super) fn redact_key(text: &str, key: &str) -> String {
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && !"-_.*".contains(c);
    let is_masked_key = |word: &str| {
        let mut fragments = word.split(['*', '.']).filter(|it| it.len() >= 4);
        (word.contains('*') || word.contains("..."))
            && fragments.any(|it| key.starts_with(it) || key.ends_with(it))
    };
    let text = text.replace(key, "[key]");
    let redact_word = |word: &str| {
        let bare = word.trim_end_matches(is_separator);
        match is_masked_key(bare) {
            true => word.replace(bare, "[key]"),
            false => word.to_owned(),
        }
    };
    text.split_inclusive(is_separator)
        .map(redact_word)
        .collect()
}

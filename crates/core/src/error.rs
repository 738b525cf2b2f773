//! Why a call failed.

use serde::Serialize;

use crate::Opaque;
use crate::wire::ago::ErrorDetail;

/// A failure, with a `message` that is fit for a visitor to read.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Error {
    pub class: Class,
    pub code: String,
    pub message: String,
    /// The HTTP status, if a server answered.
    pub status: Option<u16>,
    /// What that server said.
    pub detail: Option<Box<ErrorDetail>>,
    /// What the platform threw.
    #[serde(skip)]
    pub cause: Option<Opaque>,
}

/// Which of JavaScript's error classes stands for a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Class {
    /// The caller asked for something that cannot be done.
    Usage,
    Api,
    Network,
    Stream,
}

impl Error {
    pub fn new(class: Class, code: &str, message: &str) -> Self {
        Self {
            class,
            code: code.into(),
            message: message.into(),
            status: None,
            detail: None,
            cause: None,
        }
    }

    /// `name` is the argument or option at fault, and `expected` completes "must be".
    pub fn argument(name: &str, expected: &str) -> Self {
        let message = format!("`{name}` must be {expected}.");
        Self::new(Class::Usage, "invalid_argument", &message)
    }

    pub fn network(message: &str) -> Self {
        Self::new(Class::Network, "network_error", message)
    }

    pub fn stream(message: &str) -> Self {
        Self::new(Class::Stream, "stream_error", message)
    }

    pub(crate) fn unreachable() -> Self {
        Self::network("The server could not be reached. Check your connection and try again.")
    }

    pub fn cut() -> Self {
        Self::stream("The connection was lost before the answer was complete.")
    }

    /// A receipt whose `status` is `error`.
    pub fn refused_form(receipt: &serde_json::Value) -> Self {
        let error = &receipt["error"];
        let said = error.as_str().or(error["message"].as_str());
        let message = said.unwrap_or("The server did not take the form.");
        Self::api(200, "form_refused", message)
    }

    pub(crate) fn api(status: u16, code: &str, message: &str) -> Self {
        Self {
            status: Some(status),
            ..Self::new(Class::Api, code, message)
        }
    }

    /// An answer outside 2xx. A body that is not the wire's own, such as a proxy's page, is not shown.
    pub(crate) fn refusal(status: u16, body: &[u8]) -> Self {
        let body = crate::json::parse_bytes(body).unwrap_or_default();
        let detail: ErrorDetail = crate::json::lenient(&body["error"]);
        if detail.message.is_empty() {
            let message = format!("The server answered with an error (HTTP {status}).");
            return Self::api(status, "http_error", &message);
        }
        let code = match detail.code.as_str() {
            "" => "http_error",
            code => code,
        };
        let mut error = Self::api(status, code, &detail.message);
        if let Some(url) = &detail.doc_url {
            error.message = format!("{} See {url}", error.message);
        }
        error.detail = Some(Box::new(detail));
        error
    }
}

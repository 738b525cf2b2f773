//! API errors, in the AGO protocol's error format. Their messages are shown to visitors.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use sago_core::wire::ago::ErrorDetail;
use serde_json::json;

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct ApiError {
    status: StatusCode,
    pub code: &'static str,
    pub message: String,
    pub param: Option<String>,
    retry_after: Option<u64>,
}

impl ApiError {
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            status,
            code,
            message: message.into(),
            param: None,
            retry_after: None,
        }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", message)
    }

    /// A field that cannot be read.
    pub fn malformed(param: &str, message: String) -> Self {
        Self::bad_request(message).param(param)
    }

    /// A parse error. `cause` is truncated, since it may quote any amount of the request.
    pub fn from_parse_error(what: &str, cause: impl std::fmt::Display) -> Self {
        Self::bad_request(crate::text::summarize(&format!("{what}: {cause}"), 200))
    }

    pub fn unauthorized(message: &str) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthorized", message)
    }

    pub fn forbidden(message: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    pub fn not_found(what: &str) -> Self {
        let message = format!("That {what} was not found.");
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub fn too_large(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, code, message)
    }

    pub fn too_many_files(message: String) -> Self {
        Self::too_large("too_many_files", message).param("files")
    }

    pub fn invalid(param: &str, message: impl Into<String>) -> Self {
        let status = StatusCode::UNPROCESSABLE_ENTITY;
        Self::new(status, "validation_error", message).param(param)
    }

    pub fn rate_limited(code: &'static str, message: impl Into<String>, seconds: u64) -> Self {
        Self {
            retry_after: Some(seconds),
            ..Self::new(StatusCode::TOO_MANY_REQUESTS, code, message)
        }
    }

    pub fn not_waiting() -> Self {
        let message = "This answer is not waiting to go on.";
        Self::new(StatusCode::CONFLICT, "not_waiting", message)
    }

    pub fn conversation_full() -> Self {
        let message = "This conversation has reached its limit. Please start a new one.";
        Self::too_large("thread_too_long", message)
    }

    /// Logs `cause`, and returns a 500 that does not reveal it.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!("{cause}");
        let message = "Something went wrong on our side. Please try again.";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal_error", message)
    }

    pub fn param(mut self, param: &str) -> Self {
        self.param = Some(param.to_owned());
        self
    }
}

impl From<rusqlite::Error> for ApiError {
    fn from(error: rusqlite::Error) -> Self {
        Self::internal(format_args!("database: {error}"))
    }
}

impl From<tokio::task::JoinError> for ApiError {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::internal(error)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let kind = match self.status.as_u16() {
            401 | 403 => "authentication_error",
            429 => "rate_limit_error",
            500.. => "api_error",
            _ => "invalid_request_error",
        };
        let error = ErrorDetail {
            kind: kind.into(),
            code: self.code.into(),
            message: self.message,
            param: self.param,
            doc_url: None,
        };
        let retry_after = self.retry_after.map(|wait| [(header::RETRY_AFTER, wait)]);
        (self.status, retry_after, Json(json!({ "error": error }))).into_response()
    }
}

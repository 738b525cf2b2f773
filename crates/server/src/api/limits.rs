//! The request limits that both protocols share, and their errors.

use axum::http::StatusCode;

use crate::config::Limits;
use crate::error::{ApiError, Result};

const MAX_FUNCTIONS: usize = 30;
const MAX_KEY_BYTES: usize = 200;

pub fn check_length(limits: &Limits, content: &str) -> Result<()> {
    let limit = limits.message_chars;
    if content.chars().nth(limit).is_some() {
        let message = format!("A message may have {limit} characters at most.");
        return Err(ApiError::too_large("message_too_long", message).param("content"));
    }
    Ok(())
}

pub fn check_functions(count: usize) -> Result<()> {
    if count > MAX_FUNCTIONS {
        let message = format!("A page may offer {MAX_FUNCTIONS} functions at most.");
        let error = ApiError::new(StatusCode::BAD_REQUEST, "too_many_functions", message);
        return Err(error.param("client_functions"));
    }
    Ok(())
}

/// Returns `None` for an empty `key`, and fails with 400 if it is too long.
pub fn validate_idempotency_key(key: String) -> Result<Option<String>> {
    if key.len() > MAX_KEY_BYTES {
        let message = format!("The key may have {MAX_KEY_BYTES} bytes at most.");
        return Err(ApiError::malformed("idempotency_key", message));
    }
    Ok((!key.is_empty()).then_some(key))
}

pub fn body_too_large(limit: usize) -> ApiError {
    ApiError::too_large(
        "body_too_large",
        format!("A request may hold {} KiB at most.", limit / 1024),
    )
}

pub fn file_too_large(limits: &Limits) -> ApiError {
    let message = format!("A file may be {} MiB at most.", limits.file_mib);
    ApiError::too_large("file_too_large", message).param("files")
}

pub fn too_many_files(limits: &Limits) -> ApiError {
    ApiError::too_many_files(format!("You can attach {} files at most.", limits.files))
}

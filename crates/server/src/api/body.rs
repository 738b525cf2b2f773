//! Request bodies, read within the limits.

use axum::body::{Body, BodyDataStream};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;

use crate::config::Limits;
use crate::error::{ApiError, Result};
use crate::guard::{Caller, RateLimits};

/// Reads a body that may carry files, and charges the caller for each KiB past `free_kib`.
/// `None` if it is larger than any such request may be.
pub async fn read_upload(
    limits: &Limits,
    rates: &RateLimits,
    caller: &Caller,
    body: Body,
    free_kib: usize,
) -> Result<Option<Vec<u8>>> {
    let mut charged = free_kib;
    let charge = |size: usize| {
        let more = (size / 1024).saturating_sub(charged);
        charged += more;
        rates.upload_kib.spend(caller, more)
    };
    read(body, limits.upload_bytes(), charge).await
}

/// Returns `None` if `body` is larger than `limit`. `charge` gets the byte count after each chunk,
/// and an error from it rejects the request.
pub async fn read(
    body: Body,
    limit: usize,
    mut charge: impl FnMut(usize) -> Result<()>,
) -> Result<Option<Vec<u8>>> {
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    let rejection = loop {
        let Some(chunk) = chunks.next().await else {
            return Ok(Some(bytes));
        };
        let chunk = chunk.map_err(|_| ApiError::bad_request("The request was cut short."))?;
        if bytes.len() + chunk.len() > limit {
            break Ok(None);
        }
        bytes.extend_from_slice(&chunk);
        if let Err(rejection) = charge(bytes.len()) {
            break Err(rejection);
        }
    };
    drop(bytes);
    drain(chunks, limit).await;
    rejection
}

/// Discards a bounded remainder of the body. If the connection closes during an upload, a browser
/// reports a network error instead of the response.
async fn drain(mut chunks: BodyDataStream, limit: usize) {
    let mut remaining_bytes = limit.max(16 << 20);
    while remaining_bytes > 0
        && let Some(Ok(chunk)) = chunks.next().await
    {
        remaining_bytes = remaining_bytes.saturating_sub(chunk.len());
    }
}

/// Text cut in the middle of an emoji, which JavaScript allows, reads as U+FFFD.
pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let text = String::from_utf8_lossy(bytes);
    let parsed = sago_ag_ui::surrogates::parse(&text, "", |text| serde_json::from_str(text));
    let (value, _) = parsed
        .map_err(|error| ApiError::from_parse_error("The request's JSON is not valid", error))?;
    Ok(value)
}

//! `GET /files/{id}`: an upload, for whoever holds its signed link.

use std::collections::HashMap;

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::IntoResponse;
use futures_util::{StreamExt, TryFutureExt, stream};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::uploads::UNKNOWN_TYPE;
use crate::error::{ApiError, Result};
use crate::file_links::FileLinks;
use crate::store::Store;

const CHUNK_BYTES: usize = 512 << 10;

pub async fn download(
    State(store): State<Store>,
    State(file_links): State<FileLinks>,
    Path(id): Path<String>,
    Query(query): Query<HashMap<String, String>>,
) -> Result<impl IntoResponse> {
    let pass = query.get("pass");
    if !pass.is_some_and(|pass| file_links.verify_pass(&id, pass)) {
        return Err(ApiError::forbidden(
            "This link has expired. Reload the page for a new one.",
        ));
    }
    let attachment = store.run(move |db| db.get_attachment(&id)).await?;
    let size = attachment.file_size.unwrap_or_default();
    // Streamed in chunks, so that a slow reader holds little memory.
    let chunks = stream::iter((0..size as usize).step_by(CHUNK_BYTES)).then(move |offset| {
        let id = attachment.id.clone();
        let chunk = store.run(move |db| db.read_file_bytes(&id, offset, CHUNK_BYTES));
        chunk.map_err(|_| "the file cannot be read")
    });
    let (kind, disposition) = match (attachment.is_safe_image, attachment.content_type) {
        (true, Some(kind)) => (kind, "inline"),
        _ => (UNKNOWN_TYPE.into(), "attachment"),
    };
    let name = utf8_percent_encode(&attachment.name, NON_ALPHANUMERIC);
    let about = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_LENGTH, size.to_string()),
        (
            header::CONTENT_DISPOSITION,
            format!("{disposition}; filename*=UTF-8''{name}"),
        ),
    ];
    let rules = [
        ("content-security-policy", "default-src 'none'; sandbox"),
        // A cached copy would outlive the deletion of its visitor.
        ("cache-control", "no-store"),
        ("cross-origin-resource-policy", "cross-origin"),
        ("access-control-allow-origin", "*"),
    ];
    Ok((about, rules, Body::from_stream(chunks)))
}

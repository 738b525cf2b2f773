//! A body of fields and files, read within the limits.

use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use sago_core::json::Object;

use super::limits::{body_too_large, file_too_large, too_many_files};
use super::{body, uploads};
use crate::config::{Config, Limits};
use crate::error::{ApiError, Result};
use crate::guard::{Caller, RateLimits};
use crate::store::File;

const MAX_FIELDS: usize = 100;
/// The parts that hold JSON text.
const JSON_PARTS: [&str; 4] = [
    "client_functions",
    "client_context",
    "custom_fields",
    "hidden",
];

/// Returns the fields and the files of `request`.
pub async fn read(
    request: Request,
    config: &Config,
    rates: &RateLimits,
) -> Result<(Object, Vec<File>)> {
    let limits = &config.limits;
    let (parts, body) = request.into_parts();
    let caller = Caller::from_parts(&parts, config)?;
    // Read first, since the parser would search an endless header again after each chunk.
    let bytes = body::read_upload(limits, rates, &caller, body, 0).await?;
    let bytes = bytes.ok_or_else(|| file_too_large(limits))?;
    let multipart = Multipart::from_request(Request::from_parts(parts, bytes.into()), &()).await;
    let multipart = multipart.map_err(|error| ApiError::bad_request(error.body_text()))?;
    read_parts(multipart, limits).await
}

async fn read_parts(mut multipart: Multipart, limits: &Limits) -> Result<(Object, Vec<File>)> {
    let (mut fields, mut files) = (Object::new(), Vec::new());
    let (mut field_count, mut field_bytes) = (0, 0);
    while let Some(part) = multipart.next_field().await.map_err(to_upload_error)? {
        let name = part.name().unwrap_or_default().to_owned();
        let file_name = part.file_name().unwrap_or_default().to_owned();
        let claimed_type = part.content_type().map(str::to_owned);
        let bytes = part.bytes().await.map_err(to_upload_error)?;
        if name == "files" {
            if files.len() == limits.files {
                return Err(too_many_files(limits));
            }
            if bytes.len() > limits.file_bytes() {
                return Err(file_too_large(limits));
            }
            files.push(uploads::inspect_upload(
                &file_name,
                claimed_type,
                bytes.into(),
            ));
            continue;
        }
        field_count += 1;
        field_bytes += name.len() + bytes.len();
        if field_count > MAX_FIELDS {
            let message = format!("A request may have {MAX_FIELDS} fields at most.");
            return Err(ApiError::bad_request(message));
        }
        if field_bytes > limits.body_bytes() {
            return Err(body_too_large(limits.body_bytes()));
        }
        let value = match JSON_PARTS.contains(&name.as_str()) {
            true => body::parse_json(&bytes).map_err(|error| error.param(&name))?,
            // Browsers turn each line end of a text part into CRLF.
            false => String::from_utf8_lossy(&bytes).replace("\r\n", "\n").into(),
        };
        fields.insert(name, value);
    }
    Ok((fields, files))
}

fn to_upload_error(_: MultipartError) -> ApiError {
    ApiError::bad_request("The upload was cut short or is not valid.")
}

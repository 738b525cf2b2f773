//! The extractor for a request body in either JSON or multipart form.

use std::sync::Arc;

use axum::extract::{FromRef, FromRequest, Request};
use axum::http::header;
use sago_core::json::Object;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::limits::body_too_large;
use super::{body, multipart};
use crate::config::Config;
use crate::error::{ApiError, Result};
use crate::guard::RateLimits;
use crate::store::File;

/// A JSON object, or the same fields and some files as multipart.
pub struct RequestBody {
    pub fields: Object,
    pub files: Vec<File>,
}

impl RequestBody {
    /// Deserializes the fields as `T`. On a mismatch, `to_error` gets the field's path and a
    /// message.
    pub fn parse<T: DeserializeOwned>(
        &mut self,
        to_error: fn(&str, String) -> ApiError,
    ) -> Result<T> {
        let mut fields = std::mem::take(&mut self.fields);
        fields.retain(|_, value| !value.is_null());
        serde_path_to_error::deserialize(Value::from(fields)).map_err(|error| {
            to_error(
                &error.path().to_string(),
                crate::text::summarize(&error.to_string(), 200),
            )
        })
    }
}

impl<S: Send + Sync> FromRequest<S> for RequestBody
where
    Arc<Config>: FromRef<S>,
    Arc<RateLimits>: FromRef<S>,
{
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<Self> {
        let config = Arc::<Config>::from_ref(state);
        let kind = request.headers().get(header::CONTENT_TYPE);
        let kind = kind.map(|kind| kind.as_bytes().to_ascii_lowercase());
        if kind.is_some_and(|kind| kind.starts_with(b"multipart/")) {
            let rates = Arc::<RateLimits>::from_ref(state);
            let (fields, files) = multipart::read(request, &config, &rates).await?;
            return Ok(Self { fields, files });
        }
        let limit = config.limits.body_bytes();
        let bytes = body::read(request.into_body(), limit, |_| Ok(())).await?;
        let fields = match &bytes.ok_or_else(|| body_too_large(limit))?[..] {
            [] => Object::new(),
            bytes => body::parse_json(bytes)?,
        };
        let files = Vec::new();
        Ok(Self { fields, files })
    }
}

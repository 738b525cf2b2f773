//! The widget's files and its demo page, for any origin.

use std::borrow::Cow;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use flate2::{Compression, write::GzEncoder};
use headers::{HeaderMapExt, IfNoneMatch};
use include_dir::{Dir, include_dir};
use ring::digest::{SHA256, digest};

use crate::error::{ApiError, Result};
use crate::guard::Caller;

static EMBEDDED: Dir = include_dir!("$SAGO_EMBEDDED_WIDGET");

/// Content encodings with the suffix of their precompressed file, in order of preference.
const ENCODINGS: [(&str, &str); 2] = [("br", ".br"), ("gzip", ".gz")];

const LOADER: &str = "sago.js";
/// The string literal in js/script.ts that stands for the loader's URL.
const LOADER_URL_PLACEHOLDER: &str = r#""{{original-url}}""#;

/// A file's content encoding, if any, and its encoded bytes.
type EncodedFile = (Option<&'static str>, Cow<'static, [u8]>);

pub enum Widget {
    Embedded,
    Directory(PathBuf),
}

impl Widget {
    pub async fn read(&self, name: &str) -> Option<Cow<'static, [u8]>> {
        // Rejects hidden files and path traversal.
        let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.');
        if !name.split('/').all(is_plain) || name.contains(['\\', ':']) {
            return None;
        }
        match self {
            Self::Embedded => Some(EMBEDDED.get_file(name)?.contents().into()),
            Self::Directory(directory) => {
                Some(tokio::fs::read(directory.join(name)).await.ok()?.into())
            }
        }
    }

    /// Returns the loader with its URL in it, so that a copy on another origin can find the other files.
    async fn read_loader_with_url(&self, base_url: &str, accepted: &str) -> Option<EncodedFile> {
        let script = self.read(LOADER).await?;
        let (before, after) = str::from_utf8(&script)
            .ok()?
            .split_once(LOADER_URL_PLACEHOLDER)?;
        let url = serde_json::Value::from(format!("{base_url}/{LOADER}"));
        let script = format!("{before}{url}{after}").into_bytes();
        if !accepts(accepted, "gzip") {
            return Some((None, script.into()));
        }
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&script).ok()?;
        Some((Some("gzip"), encoder.finish().ok()?.into()))
    }

    async fn read_smallest_encoding(&self, name: &str, accepted: &str) -> Option<EncodedFile> {
        for (encoding, suffix) in ENCODINGS {
            if accepts(accepted, encoding)
                && let Some(bytes) = self.read(&format!("{name}{suffix}")).await
            {
                return Some((Some(encoding), bytes));
            }
        }
        Some((None, self.read(name).await?))
    }
}

pub async fn serve(
    State(widget): State<Arc<Widget>>,
    caller: Caller,
    uri: Uri,
    request: HeaderMap,
) -> Result<Response> {
    let text = |name| request.get(name).and_then(|value| value.to_str().ok());
    let name = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    let accepted = text(header::ACCEPT_ENCODING).unwrap_or_default();
    // A browser that runs the loader knows its URL, and gets the precompressed file.
    let is_script_tag = request
        .get("sec-fetch-dest")
        .is_some_and(|it| it == "script");
    let mut file = None;
    if name == LOADER && !is_script_tag {
        file = widget
            .read_loader_with_url(&caller.base_url, accepted)
            .await;
    }
    if file.is_none() {
        file = widget.read_smallest_encoding(name, accepted).await;
    }
    let vary = match name {
        LOADER => "Accept-Encoding, Sec-Fetch-Dest",
        _ => "Accept-Encoding",
    };
    let (encoding, bytes) = file.ok_or_else(|| ApiError::not_found("page"))?;

    let (cache, etag) = match has_hash(name) {
        true => ("public, max-age=31536000, immutable", None),
        false => {
            let hash = hex::encode(&digest(&SHA256, &bytes).as_ref()[..8]);
            ("no-cache", Some(format!("\"{hash}\"")))
        }
    };
    let known = request.typed_get::<IfNoneMatch>();
    let current = etag.as_ref().and_then(|etag| etag.parse().ok());
    let is_fresh = known
        .zip(current)
        .is_some_and(|(known, etag)| !known.precondition_passes(&etag));
    let headers = (
        [
            ("cache-control", cache),
            ("vary", vary),
            ("access-control-allow-origin", "*"),
            ("cross-origin-resource-policy", "cross-origin"),
        ],
        etag.map(|etag| [(header::ETAG, etag)]),
    );
    if is_fresh {
        return Ok((StatusCode::NOT_MODIFIED, headers, ()).into_response());
    }
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let charset = match kind.type_().as_str() == "text" || kind.subtype() == "javascript" {
        true => "; charset=utf-8",
        false => "",
    };
    let kind = [(header::CONTENT_TYPE, format!("{kind}{charset}"))];
    let encoding = encoding.map(|encoding| [(header::CONTENT_ENCODING, encoding)]);
    Ok((headers, kind, encoding, bytes).into_response())
}

fn accepts(accepted: &str, encoding: &str) -> bool {
    accepted.to_ascii_lowercase().split(',').any(|entry| {
        let (name, weight) = entry.split_once(';').unwrap_or((entry, "q=1"));
        name.trim() == encoding && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}

/// The build names a file `stem-HASH.ext`, in ten hex digits or eight of base 32.
fn has_hash(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    stem.rsplit_once('-').is_some_and(|(_, hash)| {
        let mut digits = hash.bytes();
        match hash.len() {
            8 => digits.all(|digit| matches!(digit, b'A'..=b'Z' | b'2'..=b'7')),
            10 => digits.all(|digit| digit.is_ascii_hexdigit()),
            _ => false,
        }
    })
}

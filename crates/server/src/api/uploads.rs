//! Detects an upload's type from its bytes, and sanitizes its filename.

use std::io::Cursor;

use image::ImageReader;
use sago_core::model::Attachment;

use crate::store::File;
use crate::text;

pub const UNKNOWN_TYPE: &str = "application/octet-stream";
/// A header may be compressed, and grow a thousandfold as it is read.
const HEADER_BYTES: u64 = 16 << 20;

pub fn inspect_upload(name: &str, claimed_type: Option<String>, bytes: Vec<u8>) -> File {
    let image_type = detect_image_type(&bytes);
    let claimed_type = claimed_type.filter(|kind| kind.len() <= 127);
    let attachment = Attachment {
        id: text::new_id(),
        name: sanitize_filename(name),
        content_type: Some(
            image_type
                .or(claimed_type.as_deref())
                .unwrap_or(UNKNOWN_TYPE)
                .into(),
        ),
        file_size: Some(bytes.len() as u64),
        url: None,
        is_safe_image: image_type.is_some(),
    };
    File { attachment, bytes }
}

/// A signature is not enough: the format's decoder must accept the headers.
fn detect_image_type(bytes: &[u8]) -> Option<&'static str> {
    let mut reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .ok()?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(HEADER_BYTES);
    reader.limits(limits);
    let format = reader.format()?;
    let (width, height) = reader.into_dimensions().ok()?;
    (width > 0 && height > 0).then(|| format.to_mime_type())
}

/// Removes directories, control characters, and the bidirectional marks that display `exe.txt` as
/// `txt.exe`.
fn sanitize_filename(name: &str) -> String {
    let name = name
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .replace("%22", "\"");
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    match text::take_prefix(name.replace(is_hidden, "").trim(), 255) {
        "" => "file".into(),
        name => name.into(),
    }
}

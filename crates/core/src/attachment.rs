//! Which files may be shown, and how.

/// Whether a file's URL may be linked or loaded. `protocol` is what a URL parser found, colon included.
pub fn is_safe_protocol(protocol: &str) -> bool {
    matches!(protocol, "http:" | "https:" | "blob:")
}

/// Whether a stored file may be an `<img>`, given that its URL is safe.
pub fn is_inline_image(is_safe_image: bool, content_type: &str) -> bool {
    is_safe_image && content_type.starts_with("image/")
}

/// Such as `1023 B`, `1.5 KB` or `5.0 MB`.
pub fn format_size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        0..1024 => return format!("{bytes} B"),
        1024..0x10_0000 => (1 << 10, "KB"),
        _ => (1 << 20, "MB"),
    };
    let tenths = bytes.saturating_mul(10).saturating_add(unit / 2) / unit;
    format!("{}.{} {name}", tenths / 10, tenths % 10)
}

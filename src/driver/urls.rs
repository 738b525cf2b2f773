//! Which addresses from a server may be linked or loaded.

use sago_core::attachment;
use web_sys::Url;

/// `url`, if a file may be linked or loaded from it.
pub fn safe_attachment_url(url: &str) -> Option<&str> {
    attachment::is_safe_protocol(&protocol(url)?).then_some(url)
}

/// `url`, if it leads to a web page.
pub fn web_url(url: Option<&str>) -> Option<String> {
    let url = url?;
    matches!(protocol(url)?.as_str(), "http:" | "https:").then(|| url.into())
}

/// A relative URL has the protocol of a page.
fn protocol(url: &str) -> Option<String> {
    let parsed = Url::new_with_base(url, "https://page.invalid/").ok()?;
    (!url.trim().is_empty()).then(|| parsed.protocol())
}

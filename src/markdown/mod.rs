//! Markdown in the page. It is built from elements and text nodes, never from an HTML string.

mod frames;
mod groups;
mod host;
mod patch;
mod view;

pub use view::{MarkdownView, render};

/// What an answer may do, and the labels around it.
pub struct MarkdownOptions {
    /// Whether raw HTML is sanitized and shown, rather than shown as text.
    allow_html: bool,
    /// The only origins that images load from.
    image_origins: Vec<String>,
    copy_label: String,
    copied_label: String,
    too_long_label: String,
}

impl MarkdownOptions {
    pub fn new(
        allow_html: bool,
        image_origins: Vec<String>,
        label: &dyn Fn(&str) -> String,
    ) -> Self {
        Self {
            allow_html,
            image_origins,
            copy_label: label("copyCode"),
            copied_label: label("copied"),
            too_long_label: label("answerTooLong"),
        }
    }
}

/// Draws `source` into `root`, for `renderMarkdown`.
#[wasm_bindgen::prelude::wasm_bindgen(js_name = drawMarkdown)]
pub fn draw_markdown(root: &web_sys::Element, source: &str, image_origins: Vec<String>) {
    let options = MarkdownOptions::new(false, image_origins, &host::english_label);
    render(root, source, &options.into());
}

//! The supported file formats, by file extension.

use std::path::Path;

#[derive(Clone, Copy)]
pub enum Format {
    Markdown,
    Text,
    Html,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "md" | "markdown" | "mdx" => Some(Self::Markdown),
            "txt" | "text" => Some(Self::Text),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }

    /// In Markdown a line break only wraps the source, but plain text may mean it.
    pub fn preserves_line_breaks(path: &str) -> bool {
        matches!(Self::of(Path::new(path)), Some(Self::Text))
    }
}

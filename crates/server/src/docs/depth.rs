//! The limit on how deeply a page may nest.

use std::io;

use super::markdown::{nesting, parser};

/// Converting HTML recurses, and writing Markdown takes time in the square of its depth.
pub const MAX_DEPTH: usize = 200;

pub fn is_too_deep(markdown: &str) -> bool {
    let mut depth = 0;
    parser(markdown).any(|event| {
        depth += nesting(&event);
        depth.unsigned_abs() > MAX_DEPTH
    })
}

pub fn create_depth_error() -> io::Error {
    io::Error::other(format!(
        "it nests more than {MAX_DEPTH} levels deep; is a tag left open?"
    ))
}

//! Streaming Markdown: text pieces in, tree edits out.
//!
//! ```
//! use sago_markdown::{Document, Edit};
//!
//! let mut document = Document::default();
//! let mut texts = Vec::new();
//! document.push("Your order is **on its w");
//! document.flush(&mut |edit| {
//!     if let Edit::AppendText { text, .. } = edit {
//!         texts.push(text.to_owned());
//!     }
//! });
//! assert_eq!(texts, ["Your order is ", "on its w"]);
//! ```
//!
//! pulldown-cmark only parses whole texts. So a [`Document`] keeps a checkpoint before which nothing can change any
//! more, parses what follows it, and compares the result with what is shown.

mod build;
mod checkpoint;
mod document;
mod links;
mod marks;
mod openers;
mod parse;
mod preview;
mod references;
mod runs;
mod source;
pub mod steps;
mod tags;
mod token;
mod tree;

pub use document::{Document, Sanitizer};
pub use links::is_safe_link;
pub use token::{Element, Token, class};
pub use tree::{Edit, NodeId};

/// Text past this many bytes is dropped: see [`Document::is_truncated`].
pub const MAX_BYTES: usize = 2 << 20;

/// Quotes, lists and emphasis that nest deeper than this show as text.
pub const MAX_DEPTH: usize = 64;

/// A table with more columns than this shows as text: a browser's layout time is quadratic in them.
pub const MAX_COLUMNS: usize = 100;

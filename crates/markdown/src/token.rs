//! A tree, written flat.

use std::borrow::Cow;

/// The classes of the elements that Markdown itself has no name for.
pub mod class {
    /// Wraps a `<pre>`.
    pub const CODE: &str = "ago-code";
    /// Wraps a `<table>`.
    pub const TABLE: &str = "ago-table";
    /// An `<li>` that begins with a checkbox.
    pub const TASK: &str = "ago-task";
    /// A stretch of a long paragraph or code block, which a browser can lay out on its own.
    pub const RUN: &str = "ago-run";
}

/// A step of a walk through a tree.
#[derive(Debug, PartialEq)]
pub enum Token {
    Open(Element),
    Text(String),
    /// Raw HTML on its way to the sanitizer. It never becomes a node.
    Html(String),
    Close,
}

impl Token {
    pub fn is_html(&self) -> bool {
        matches!(self, Self::Html(_))
    }
}

/// An HTML element, without its children.
#[derive(Debug, PartialEq)]
pub struct Element {
    pub name: Cow<'static, str>,
    pub attributes: Vec<(Cow<'static, str>, String)>,
}

impl Element {
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self {
            name: name.into(),
            attributes: Vec::new(),
        }
    }

    /// Adds an attribute, unless its value is empty.
    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        if !value.is_empty() {
            self.attributes.push((name.into(), value.into()));
        }
        self
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| value.as_str())
    }

    /// Whether HTML writes it with no end tag.
    pub fn is_void(name: &str) -> bool {
        matches!(name, "area" | "br" | "col" | "hr" | "img" | "input" | "wbr")
    }
}

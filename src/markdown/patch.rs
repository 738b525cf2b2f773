//! Applies tree edits to the DOM. Every link and image, from Markdown or from HTML, is judged here.

use std::rc::Rc;

use sago_markdown::{Edit, NodeId, class, is_safe_link};
use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, Node, Text};

use super::{MarkdownOptions, groups, host};

pub struct Patcher {
    page: Document,
    options: Rc<MarkdownOptions>,
    makes_groups: bool,
    /// By id. The first is the root.
    nodes: Vec<Node>,
    /// The code block and the table that may still be growing.
    open_code: Option<Element>,
    open_table: Option<Element>,
    /// Until there is right-to-left text, `dir="auto"` is right for every block.
    has_rtl_text: bool,
}

impl Drop for Patcher {
    fn drop(&mut self) {
        _ = self.get_root().remove_attribute("translate");
    }
}

impl Patcher {
    pub fn new(root: &Element, options: Rc<MarkdownOptions>, makes_groups: bool) -> Self {
        root.set_text_content(None);
        // A page translator replaces text nodes, which would detach those that later edits refer to.
        _ = root.set_attribute("translate", "no");
        let page = root.owner_document().unwrap_throw();
        Self {
            page,
            options,
            makes_groups,
            nodes: vec![root.clone().into()],
            open_code: None,
            open_table: None,
            has_rtl_text: false,
        }
    }

    /// An edit that fails, because something else has changed the DOM, is skipped.
    pub fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::AppendElement {
                parent,
                id,
                element,
            } => {
                if let Some(table) = self
                    .open_table
                    .take_if(|_| parent == 0 || element.name == "table")
                {
                    host::fit_table(&table, true);
                }
                let created = self.create(element);
                if parent == 0 && element.attribute("dir").is_none() {
                    _ = created.set_attribute("dir", "auto");
                }
                let parent: &Element = self.nodes[parent].unchecked_ref();
                let group = self
                    .makes_groups
                    .then(|| groups::place(parent, &created, element));
                _ = group
                    .flatten()
                    .as_ref()
                    .unwrap_or(parent)
                    .append_child(&created);
                self.keep(id, created.into());
            }
            Edit::AppendText { parent, id, text } => {
                let created = self.page.create_text_node(text);
                _ = self.nodes[parent].append_child(&created);
                self.keep(id, created.into());
                self.adjust_text(id, text);
            }
            Edit::EditText { id, removed, added } => {
                // Counted from the end, since the highlighter takes finished lines off the front.
                let node: &Text = self.nodes[id].unchecked_ref();
                _ = match removed.encode_utf16().count() as u32 {
                    0 => node.append_data(added),
                    count => node.replace_data(node.length().saturating_sub(count), count, added),
                };
                self.adjust_text(id, added);
            }
            Edit::Remove { id } => groups::remove(&self.nodes[id]),
        }
    }

    /// Called after each batch of edits.
    pub fn commit(&self, is_last: bool) {
        if let Some(code) = &self.open_code {
            host::highlight(code, is_last);
        }
        if let Some(table) = &self.open_table {
            host::fit_table(table, is_last);
        }
        if self.has_rtl_text {
            host::update_directions(self.get_root());
        }
    }

    pub fn append_notice(&self, text: &str) {
        let notice = self.element("p");
        notice.set_class_name("ago-notice");
        notice.set_text_content(Some(text));
        _ = self.nodes[0].append_child(&notice);
    }

    fn get_root(&self) -> &Element {
        self.nodes[0].unchecked_ref()
    }

    /// Limits the clusters and tracks the direction of the text node `id`, which has gained `added`.
    fn adjust_text(&mut self, id: NodeId, added: &str) {
        if !added.is_ascii() {
            host::split_long_clusters(&self.nodes[id], added);
        }
        let is_rtl = |c| matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}');
        self.has_rtl_text = self.has_rtl_text || added.chars().any(is_rtl);
        if self.has_rtl_text {
            host::invalidate_direction(self.get_root(), &self.nodes[id]);
        }
    }

    fn keep(&mut self, id: NodeId, node: Node) {
        match self.nodes.get_mut(id) {
            Some(slot) => *slot = node,
            None => self.nodes.push(node),
        }
    }

    fn create(&mut self, wanted: &sago_markdown::Element) -> Element {
        let attribute = |name| wanted.attribute(name).unwrap_or_default();
        let class = attribute("class");
        if let Some(code) = self.open_code.take_if(|_| class != class::RUN) {
            host::highlight(&code, true);
        }
        let name = &*wanted.name;
        if name == "img" && !self.may_load(attribute("src")) {
            let stand_in = self.element("span");
            stand_in.set_text_content(Some(attribute("alt")));
            return stand_in;
        }
        let element = self.element(name);
        let set = |name: &str, value: &str| _ = element.set_attribute(name, value);
        match name {
            "a" => {
                set("target", "_blank");
                set("rel", "noopener noreferrer");
            }
            "img" => {
                set("alt", "");
                set("loading", "lazy");
                set("referrerpolicy", "no-referrer");
            }
            "input" => set(
                "aria-label",
                if wanted.attribute("checked").is_some() {
                    "☑"
                } else {
                    "☐"
                },
            ),
            "table" => self.open_table = Some(element.clone()),
            "pre" => set("tabindex", "0"),
            "div" if class == class::TABLE => set("tabindex", "0"),
            "div" if class == class::CODE => {
                host::add_copy_button(
                    &element,
                    &self.options.copy_label,
                    &self.options.copied_label,
                );
            }
            "code" if !class.is_empty() => self.open_code = Some(element.clone()),
            _ => {}
        }
        for (name, value) in &wanted.attributes {
            if name != "href" || is_safe_link(value) {
                set(name, value);
            }
        }
        element
    }

    fn may_load(&self, address: &str) -> bool {
        let origin = host::origin_of(address).filter(|_| !address.is_empty());
        origin.is_some()
            && self
                .options
                .image_origins
                .iter()
                .any(|allowed| host::origin_of(allowed) == origin)
    }

    fn element(&self, name: &str) -> Element {
        self.page.create_element(name).unwrap_throw()
    }
}

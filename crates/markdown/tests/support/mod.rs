//! A tree that takes edits as a DOM would, and prints as HTML.

use sago_markdown::{Document, Edit};

#[derive(Default)]
pub struct Page {
    pub document: Document,
    nodes: Vec<Node>,
    /// The bytes that edits have written, plus one for each edit.
    pub work: usize,
}

#[derive(Default)]
struct Node {
    parent: usize,
    children: Vec<usize>,
    name: String,
    /// An element's attributes, or a text node's text.
    text: String,
}

impl Page {
    pub fn push(&mut self, piece: &str) {
        self.document.push(piece);
        self.flush();
    }

    pub fn finish(&mut self) -> String {
        self.document.finish();
        while self.flush() {}
        self.html()
    }

    pub fn html(&self) -> String {
        let mut html = String::new();
        self.write_children(0, &mut html);
        html
    }

    fn flush(&mut self) -> bool {
        let Self {
            document,
            nodes,
            work,
        } = self;
        if nodes.is_empty() {
            nodes.push(Node::default());
        }
        document.flush(&mut |edit| {
            *work += 1;
            let (id, node) = match edit {
                Edit::AppendElement {
                    parent,
                    id,
                    element,
                } => {
                    let text = element
                        .attributes
                        .iter()
                        .map(|(name, value)| format!(" {name}=\"{value}\""))
                        .collect();
                    (
                        id,
                        Node {
                            parent,
                            name: element.name.to_string(),
                            text,
                            children: Vec::new(),
                        },
                    )
                }
                Edit::AppendText { parent, id, text } => (
                    id,
                    Node {
                        parent,
                        text: text.into(),
                        ..Node::default()
                    },
                ),
                Edit::EditText { id, removed, added } => {
                    let text = &mut nodes[id].text;
                    assert!(text.ends_with(removed));
                    text.replace_range(text.len() - removed.len().., added);
                    return *work += added.len();
                }
                Edit::Remove { id } => {
                    let parent = nodes[id].parent;
                    let siblings = &mut nodes[parent].children;
                    siblings.remove(
                        siblings
                            .iter()
                            .rposition(|&child| child == id)
                            .expect("a node in the tree"),
                    );
                    return;
                }
            };
            *work += node.text.len();
            nodes[node.parent].children.push(id);
            nodes.resize_with(nodes.len().max(id + 1), Node::default);
            nodes[id] = node;
        })
    }

    fn write_children(&self, id: usize, html: &mut String) {
        for &child in self.nodes.get(id).map_or(&[][..], |node| &node.children) {
            let Node { name, text, .. } = &self.nodes[child];
            if name.is_empty() {
                html.push_str(&text.replace('&', "&amp;").replace('<', "&lt;"));
                continue;
            }
            html.push_str(&format!("<{name}{text}>"));
            self.write_children(child, html);
            if !sago_markdown::Element::is_void(name) {
                html.push_str(&format!("</{name}>"));
            }
        }
    }
}

pub fn whole(text: &str) -> String {
    let mut page = Page::default();
    page.document.push(text);
    page.finish()
}

/// Streams `text` in pieces of these many characters, over and over.
pub fn in_pieces(text: &str, sizes: &[usize]) -> Page {
    let mut page = Page::default();
    let mut characters = text.chars().peekable();
    for &size in sizes.iter().cycle() {
        if characters.peek().is_none() {
            break;
        }
        page.push(&characters.by_ref().take(size).collect::<String>());
    }
    page
}

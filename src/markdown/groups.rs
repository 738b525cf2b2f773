//! Long rows of siblings go into groups, which a browser can skip whole as it lays out and paints the newest.
//!
//! Later groups hold groups in turn, so no element has many children. No node ever moves.

use sago_markdown::class;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Node};

const GROUP: &str = "ago-group";
const BODY: &str = "ago-rows";
const SPLIT_TABLE: &str = "ago-split";
const SIZE: u32 = 12;
/// Chromium visits every skipped group in each frame, so from the third level on the innermost ones are fewer and larger.
const LARGE_SIZE: u32 = SIZE * SIZE;
/// The first blocks or items, which are all that most answers have, are in no group.
const PLAIN_BLOCKS: u32 = 24;
const PLAIN_ITEMS: u32 = 64;
const ROWS: u32 = 8;

/// The group for the next child of `parent`, if it belongs in one.
pub fn place(
    parent: &Element,
    child: &Element,
    wanted: &sago_markdown::Element,
) -> Option<Element> {
    match &*wanted.name {
        "tr" if parent.local_name() == "tbody" => body_for_row(&parent.parent_element()?),
        "span" if wanted.attribute("class") == Some(class::RUN) => {
            nested(parent, "span", PLAIN_BLOCKS)
        }
        "li" => nested(parent, "div", PLAIN_ITEMS).inspect(|_| {
            // HTML has no groups in a list. ARIA does.
            _ = parent.set_attribute("role", "list");
            _ = child.set_attribute("role", "listitem");
        }),
        "p" | "div" | "ul" | "ol" | "blockquote" | "hr" | "h1" | "h2" | "h3" | "h4" | "h5"
        | "h6" => nested(parent, "div", PLAIN_BLOCKS),
        _ => None,
    }
}

/// Removes a node, and the groups that this leaves empty.
pub fn remove(node: &Node) {
    let parent = node.parent_element();
    // Text has the same `remove` as an element.
    node.unchecked_ref::<Element>().remove();
    let is_ours = |parent: &Element| matches!(&*parent.class_name(), GROUP | BODY);
    if let Some(group) = parent.filter(|parent| !parent.has_child_nodes() && is_ours(parent)) {
        remove(&group);
    }
}

/// A table's rows go into bodies. Those go into groups only once js/markdown/tables.ts has split the table.
fn body_for_row(table: &Element) -> Option<Element> {
    let mut last = table.last_element_child()?;
    while is_group(&last) {
        last = last.last_element_child()?;
    }
    if last.local_name() == "tbody" && last.child_element_count() < ROWS {
        return Some(last);
    }
    let is_split = table.class_name() == SPLIT_TABLE;
    let group = is_split.then(|| nested(table, "div", PLAIN_BLOCKS));
    append(group.flatten().as_ref().unwrap_or(table), "tbody", BODY)
}

fn nested(parent: &Element, name: &str, plain: u32) -> Option<Element> {
    let groups = parent.child_element_count().checked_sub(plain)?;
    let Some(last) = last_group(parent) else {
        return add(parent, name, 1);
    };
    let is_level_full = groups.is_multiple_of(SIZE);
    let size = if groups > 2 * SIZE { LARGE_SIZE } else { SIZE };
    room_in(&last, name, size)
        .or_else(|| add(parent, name, depth(&last) + u32::from(is_level_full)))
}

/// The innermost group at the end of `group`, made if need be, unless `group` is full. An innermost one takes `size`.
fn room_in(group: &Element, name: &str, size: u32) -> Option<Element> {
    let count = group.child_element_count();
    let Some(last) = last_group(group) else {
        return (count < size).then(|| group.clone());
    };
    let another = || (count < SIZE).then(|| add(group, name, depth(&last)))?;
    room_in(&last, name, size).or_else(another)
}

/// Appends `depth` groups, each inside the last, and gives the innermost.
fn add(parent: &Element, name: &str, depth: u32) -> Option<Element> {
    let group = append(parent, name, GROUP)?;
    match depth {
        1 => Some(group),
        _ => add(&group, name, depth - 1),
    }
}

fn append(parent: &Element, name: &str, class: &str) -> Option<Element> {
    let element = parent.owner_document()?.create_element(name).ok()?;
    element.set_class_name(class);
    parent.append_child(&element).ok()?;
    Some(element)
}

fn depth(group: &Element) -> u32 {
    1 + last_group(group).map_or(0, |last| depth(&last))
}

fn last_group(parent: &Element) -> Option<Element> {
    let last = parent.last_element_child()?;
    (last.next_sibling().is_none() && is_group(&last)).then_some(last)
}

fn is_group(element: &Element) -> bool {
    element.class_name() == GROUP
}

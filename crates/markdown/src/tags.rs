//! The elements that stand for each piece of Markdown syntax.

use std::ops::Range;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Tag};

use crate::MAX_DEPTH;
use crate::build::{Builder, Events};
use crate::checkpoint::Kind;
use crate::links::is_safe_link;
use crate::source::{restore, restored};
use crate::token::{Element, Token, class};

/// A short row is filled up with empty cells only this far, or a few bytes could make thousands of elements.
const MAX_FILLED_COLUMNS: usize = 16;

#[derive(Default)]
pub struct Table {
    alignments: Vec<Alignment>,
    column: usize,
    in_head: bool,
}

impl Builder<'_> {
    pub fn start(&mut self, tag: Tag, range: Range<usize>, rest: &mut Events) {
        let kind = kind_of(&tag);
        if nests(kind) && self.frames.iter().filter(|frame| nests(frame.kind)).count() >= MAX_DEPTH
        {
            plain_text(rest);
            restore(&self.input.window[range], &mut self.text);
            return self.end_text();
        }
        // Until its first row a table has two elements open: its wrapper and itself.
        if matches!(tag, Tag::TableRow)
            && self.frames.last().is_some_and(|table| table.elements == 2)
        {
            self.open(Element::new("tbody"));
        }
        let leads_item = self
            .frames
            .last()
            .is_some_and(|parent| parent.kind == Kind::Item && parent.content == Some(range.start));
        if let Tag::Image {
            link_type,
            dest_url,
            title,
            id,
        } = &tag
        {
            let (address, title) = self
                .target(*link_type, id, dest_url, title, range.start)
                .unwrap_or_default();
            let image = Element::new("img")
                .with("src", &address)
                .with("alt", &plain_text(rest));
            return self.leaf(image.with("title", &title), "");
        }
        self.enter(kind, &range);
        let element = match tag {
            // Whether a list is tight is known only at its end, so no item's first paragraph is an element.
            Tag::Paragraph if leads_item => return,
            Tag::Paragraph => Element::new("p"),
            Tag::Heading { level, .. } => {
                Element::new(["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1])
            }
            Tag::BlockQuote(_) => Element::new("blockquote"),
            Tag::List(None) => Element::new("ul"),
            Tag::List(Some(1)) => Element::new("ol"),
            Tag::List(Some(start)) => Element::new("ol").with("start", &start.to_string()),
            Tag::Item => Element::new("li"),
            Tag::CodeBlock(block) => self.code_block(&block),
            Tag::Table(alignments) => {
                self.table = Table {
                    alignments,
                    ..Table::default()
                };
                self.open(Element::new("div").with("class", class::TABLE));
                Element::new("table")
            }
            Tag::TableHead | Tag::TableRow => {
                (self.table.column, self.table.in_head) = (0, matches!(tag, Tag::TableHead));
                if self.table.in_head {
                    self.open(Element::new("thead"));
                }
                Element::new("tr")
            }
            Tag::TableCell
                if range.is_empty()
                    && self.table.column >= MAX_FILLED_COLUMNS
                    && !self.table.in_head =>
            {
                return;
            }
            Tag::TableCell => self.cell(),
            Tag::Emphasis => Element::new("em"),
            Tag::Strong => Element::new("strong"),
            Tag::Strikethrough => Element::new("del"),
            Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            } => {
                let target = self.target(link_type, &id, &dest_url, &title, range.start);
                let Some((address, title)) = target.filter(|(address, _)| is_safe_link(address))
                else {
                    return;
                };
                Element::new("a")
                    .with("href", &address)
                    .with("title", &title)
            }
            _ => return,
        };
        self.open(element);
    }

    pub fn checkbox(&mut self, checked: bool) {
        if let Some(Token::Open(item)) = self.out.tokens.last_mut() {
            *item = Element::new("li").with("class", class::TASK);
        }
        let checkbox = Element::new("input")
            .with("type", "checkbox")
            .with("disabled", "disabled");
        self.leaf(
            checkbox.with("checked", if checked { "checked" } else { "" }),
            "",
        );
    }

    fn code_block(&mut self, block: &CodeBlockKind) -> Element {
        self.open(Element::new("div").with("class", class::CODE));
        self.open(Element::new("pre"));
        let language = match block {
            CodeBlockKind::Fenced(info) => info.split_ascii_whitespace().next(),
            CodeBlockKind::Indented => None,
        };
        let class = language.map(|language| "language-".to_owned() + &restored(language));
        Element::new("code").with("class", &class.unwrap_or_default())
    }

    fn cell(&mut self) -> Element {
        let align = match self.table.alignments.get(self.table.column) {
            Some(Alignment::Left) => "left",
            Some(Alignment::Center) => "center",
            Some(Alignment::Right) => "right",
            _ => "",
        };
        self.table.column += 1;
        Element::new(if self.table.in_head { "th" } else { "td" }).with("align", align)
    }

    /// The address and title of a link or image.
    fn target(
        &self,
        kind: LinkType,
        label: &str,
        address: &str,
        title: &str,
        offset: usize,
    ) -> Option<(String, String)> {
        match kind {
            LinkType::Inline | LinkType::Autolink => Some((restored(address), restored(title))),
            LinkType::Email => Some(("mailto:".to_owned() + &restored(address), String::new())),
            // The parser has seen only the definitions since the checkpoint, and an earlier one wins.
            _ => {
                let mut references = self.input.references.borrow_mut();
                let definition =
                    references.look_up(label, self.input.checkpoint.absolute(offset))?;
                definition
                    .is_usable()
                    .then(|| (definition.address.clone(), definition.title.clone()))
            }
        }
    }
}

fn kind_of(tag: &Tag) -> Kind {
    match tag {
        Tag::Paragraph => Kind::Paragraph,
        Tag::Heading { .. } => Kind::Heading,
        Tag::BlockQuote(_) => Kind::Quote,
        Tag::List(_) => Kind::List,
        Tag::Item => Kind::Item,
        Tag::CodeBlock(_) => Kind::Code,
        Tag::HtmlBlock => Kind::Html,
        Tag::Table(_) => Kind::Table,
        Tag::TableHead | Tag::TableRow => Kind::Row,
        Tag::TableCell => Kind::Cell,
        Tag::Link { .. } => Kind::Link,
        _ => Kind::Inline,
    }
}

fn nests(kind: Kind) -> bool {
    matches!(kind, Kind::Quote | Kind::List | Kind::Inline)
}

/// Takes the events up to the end of the element that has just begun, and gives their text.
fn plain_text(events: &mut Events) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for (event, _) in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            Event::Text(part) | Event::Code(part) | Event::InlineHtml(part) => {
                restore(&part, &mut text)
            }
            _ => text.push(' '),
        }
    }
    text
}

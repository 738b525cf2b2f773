//! Turns the parser's events into tokens. `tags.rs` chooses the elements, `runs.rs` cuts long text, and `marks.rs`
//! finds the places to resume from.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use crate::checkpoint::{Frame, Kind};
use crate::links::find_bare;
use crate::openers::Openers;
use crate::parse::{Input, Parsed};
use crate::preview::OpenBlock;
use crate::source::{restore, restored};
use crate::token::{Element, Token};

pub type Events<'a> = dyn Iterator<Item = (Event<'a>, Range<usize>)> + 'a;

pub struct Builder<'a> {
    pub input: &'a Input<'a>,
    pub complete_lines: usize,
    pub frames: Vec<Frame>,
    pub out: Parsed,
    /// Text that is not a token yet, since the parser reports one stretch in many pieces.
    pub text: String,
    /// Whether the prelude is behind us.
    pub resumed: bool,
    pub openers: Openers,
    pub run_start: usize,
    pub after_break: bool,
    pub table: crate::tags::Table,
    /// Whether the open paragraph is in a tight list, where the parser reports none.
    implied_paragraph: bool,
    /// The last block of text, and where that text ends.
    last_block: Option<(Frame, usize)>,
}

impl<'a> Builder<'a> {
    pub fn new(input: &'a Input<'a>, complete_lines: usize) -> Self {
        Self {
            input,
            complete_lines,
            frames: Vec::new(),
            out: Parsed::default(),
            text: String::new(),
            resumed: input.checkpoint.frames.is_empty(),
            openers: Openers::default(),
            run_start: 0,
            after_break: false,
            table: Default::default(),
            implied_paragraph: false,
            last_block: None,
        }
    }

    pub fn event(&mut self, event: Event, range: Range<usize>, rest: &mut Events) {
        let is_inline = match &event {
            Event::Start(tag) => {
                matches!(
                    tag,
                    Tag::Emphasis
                        | Tag::Strong
                        | Tag::Strikethrough
                        | Tag::Link { .. }
                        | Tag::Image { .. }
                )
            }
            Event::End(_) => matches!(self.kind(), Some(Kind::Inline | Kind::Link)),
            Event::TaskListMarker(checked) => return self.checkbox(*checked),
            other => !matches!(other, Event::Rule),
        };
        if !is_inline && std::mem::take(&mut self.implied_paragraph) {
            self.end();
        }
        if is_inline && self.kind() == Some(Kind::Item) {
            // The range of an escaped character leaves out its backslash.
            let start = range.start - usize::from(self.input.window[..range.start].ends_with('\\'));
            self.event(Event::Start(Tag::Paragraph), start..range.end, rest);
            self.implied_paragraph = true;
        }
        if !matches!(event, Event::End(_)) {
            self.arrive(&event, range.start);
        }
        if let Some((_, end)) = self.last_block.as_mut().filter(|_| is_inline) {
            *end = range.end;
        }
        match event {
            Event::Start(tag) => self.start(tag, range, rest),
            Event::End(_) => self.end(),
            Event::Text(text) => self.text_in_runs(&text, range),
            Event::Code(code) => self.leaf(Element::new("code"), &restored(&code)),
            Event::Html(html) | Event::InlineHtml(html) => self.html(&html),
            Event::SoftBreak | Event::HardBreak => {
                self.leaf(Element::new("br"), "");
                self.after_break = true;
            }
            Event::Rule => self.leaf(Element::new("hr"), ""),
            _ => {}
        }
    }

    pub fn kind(&self) -> Option<Kind> {
        self.frames.last().map(|frame| frame.kind)
    }

    /// Opens a frame. The elements opened next stand for it.
    pub fn enter(&mut self, kind: Kind, range: &Range<usize>) {
        self.end_text();
        let frame = Frame {
            kind,
            start: range.start,
            content: None,
            elements: 0,
            in_run: false,
        };
        // A cell that only fills up its row has no text of its own.
        if !matches!(kind, Kind::Inline | Kind::Link) && !range.is_empty() {
            self.openers = Openers::default();
            self.run_start = range.start;
            self.last_block = matches!(kind, Kind::Paragraph | Kind::Heading | Kind::Cell)
                .then_some((frame, range.start));
        }
        self.frames.push(frame);
    }

    pub fn open(&mut self, element: Element) {
        self.out.tokens.push(Token::Open(element));
        if let Some(frame) = self.frames.last_mut() {
            frame.elements += 1;
        }
    }

    fn end(&mut self) {
        self.end_text();
        let Some(frame) = self.frames.pop() else {
            return;
        };
        if matches!(frame.kind, Kind::Inline | Kind::Link) {
            self.openers.leave(frame.start);
        }
        self.after_break = false;
        (0..frame.elements).for_each(|_| self.out.tokens.push(Token::Close));
    }

    pub fn leaf(&mut self, element: Element, text: &str) {
        self.end_text();
        self.push_leaf(element, text);
    }

    fn push_leaf(&mut self, element: Element, text: &str) {
        self.out.tokens.push(Token::Open(element));
        self.push_text(text);
        self.out.tokens.push(Token::Close);
    }

    pub fn push_text(&mut self, text: &str) {
        if !text.is_empty() {
            self.out.tokens.push(Token::Text(text.into()));
        }
    }

    /// Turns the gathered text into tokens, with its bare addresses as links.
    pub fn end_text(&mut self) {
        if self.text.is_empty() {
            return;
        }
        let mut text = std::mem::take(&mut self.text);
        let may_link = !self
            .frames
            .iter()
            .any(|frame| matches!(frame.kind, Kind::Link | Kind::Code));
        let mut done = 0;
        while let Some(link) = may_link.then(|| find_bare(&text, done)).flatten() {
            let label = &text[link.range.clone()];
            self.push_text(&text[done..link.range.start]);
            self.push_leaf(
                Element::new("a").with("href", &(link.prefix.to_owned() + label)),
                label,
            );
            done = link.range.end;
        }
        self.push_text(&text[done..]);
        text.clear();
        self.text = text;
    }

    fn html(&mut self, html: &str) {
        let name = html.trim_matches(['<', '>', '/', ' ', '\t', '\n']);
        if name.eq_ignore_ascii_case("br") {
            self.leaf(Element::new("br"), "");
        } else if self.input.allow_html {
            self.end_text();
            self.out.tokens.push(Token::Html(restored(html)));
        } else {
            restore(html, &mut self.text);
        }
    }

    pub fn finish(mut self) -> Option<Parsed> {
        if let Some((frame, end)) = self.last_block {
            let is_paragraph = frame.kind == Kind::Paragraph;
            let rest = self.input.window[end..].trim_start_matches([' ', '\t']);
            if rest.is_empty() || is_paragraph && rest == "\n" {
                self.out.open_block = Some(OpenBlock {
                    start: frame.start,
                    is_paragraph,
                    openers: self.openers,
                });
            }
        }
        self.resumed.then_some(self.out)
    }
}

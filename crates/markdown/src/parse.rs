//! One parse: the text after a checkpoint in, tokens out.

use std::cell::RefCell;

use pulldown_cmark::{BrokenLink, Options, Parser};

use crate::build::Builder;
use crate::checkpoint::{Checkpoint, Mark};
use crate::preview::OpenBlock;
use crate::references::{Definition, References};
use crate::source::{line_start, next_line, restored};
use crate::token::Token;

const SYNTAX: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

pub struct Input<'a> {
    /// The checkpoint's prelude, then the text after it.
    pub window: &'a str,
    pub checkpoint: &'a Checkpoint,
    pub references: &'a RefCell<References>,
    pub allow_html: bool,
    /// How much of the window is sure to stay as it is, while more text may come.
    pub intact: Option<usize>,
    /// Whether the window may read differently from the real text, so that its definitions must not be kept.
    pub is_trial: bool,
}

#[derive(Default)]
pub struct Parsed {
    pub tokens: Vec<Token>,
    /// The last place before which no later text changes anything.
    pub mark: Option<Mark>,
    pub open_block: Option<OpenBlock>,
}

pub enum Obstacle {
    /// The text changes what came before the checkpoint, as a link definition or a heading's underline can.
    ReachesBack,
    /// A link definition that begins at this offset is still being written.
    HalfDefinition(usize),
}

pub fn parse(input: &Input) -> Result<Parsed, Obstacle> {
    let Input {
        window,
        checkpoint,
        references,
        ..
    } = *input;
    let is_defined = |link: BrokenLink| {
        let mut references = references.borrow_mut();
        let definition = references.look_up(&link.reference, checkpoint.absolute(link.span.start));
        definition.map(|_| ("".into(), "".into()))
    };
    let mut events =
        Parser::new_with_broken_link_callback(window, SYNTAX, Some(is_defined)).into_offset_iter();

    let complete_lines = line_start(window, input.intact.unwrap_or(0));
    let mut obstacle = None;
    for (label, found) in events.reference_definitions().iter() {
        // A later line of it that has a pipe may yet turn out to be a table's header.
        let may_be_table = window[found.span.clone()]
            .lines()
            .skip(1)
            .any(|line| line.contains('|'));
        let decided_at = next_line(window, found.span.end)
            .filter(|_| may_be_table)
            .unwrap_or(found.span.end);
        if input.intact.is_some() && decided_at >= complete_lines {
            obstacle.get_or_insert(Obstacle::HalfDefinition(found.span.start));
            continue;
        }
        if input.is_trial {
            continue;
        }
        let definition = Definition {
            offset: checkpoint.absolute(found.span.start),
            address: restored(&found.dest),
            title: restored(found.title.as_deref().unwrap_or_default()),
        };
        let first_use = references.borrow_mut().define(label, definition);
        if first_use.is_some_and(|offset| offset < checkpoint.offset) {
            obstacle = Some(Obstacle::ReachesBack);
        }
    }
    obstacle.map_or(Ok(()), Err)?;

    let mut builder = Builder::new(input, complete_lines);
    while let Some((event, range)) = events.next() {
        builder.event(event, range, &mut events);
    }
    builder.finish().ok_or(Obstacle::ReachesBack)
}

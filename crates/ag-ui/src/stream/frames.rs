use std::collections::VecDeque;

use super::pattern::Pattern;
use super::piece::{self, Phase, Stream};
use super::{Expander, Verifier};
use crate::json::parse_object;
use crate::surrogates::{self, Cut, Joiner};
use crate::{Error, ErrorKind, Event, EventKind};

/// An [`EventStream`](super::EventStream) for frames that are already split, such as WebSocket messages.
#[derive(Debug, Default)]
pub struct FrameDecoder {
    expander: Expander,
    verifier: Verifier,
    /// The streams whose last piece ended in half a surrogate pair.
    halves: Vec<(Stream, String, Joiner)>,
    /// Of the last frame, if it only continued a stream.
    pattern: Option<Pattern>,
    /// Frames in a row that only continued a stream, and had to be parsed.
    continuations: usize,
    expanded: Vec<Event>,
    ready: VecDeque<Result<Event, Error>>,
    count: usize,
    skips_raw: bool,
    ended: bool,
}

impl FrameDecoder {
    /// A decoder that passes over `rawEvent` and the `event` of `RAW` without building them.
    /// They are nine tenths of a LangGraph stream.
    pub fn without_raw() -> Self {
        Self {
            skips_raw: true,
            ..Self::default()
        }
    }

    /// Adds the JSON text of one event. A blank frame or `[DONE]` is skipped.
    pub fn push(&mut self, frame: &str) {
        if !self.ended
            && let Some(event) = self
                .pattern
                .as_ref()
                .and_then(|pattern| pattern.read(frame))
        {
            (self.count, self.continuations) = (self.count + 1, 0);
            return self.ready.push_back(Ok(event));
        }
        if self.ended || matches!(frame.trim_ascii(), "" | "[DONE]") {
            return;
        }
        self.count += 1;
        if let Err(error) = self.read(frame) {
            self.fail(error.in_frame(self.count));
        }
    }

    /// Marks the end of the frames. See [`EventStream::finish`](super::EventStream::finish).
    pub fn finish(&mut self) {
        if !self.ended && !self.verifier.has_ended() {
            let message = "the stream ended before its run did";
            self.fail(Error::new(ErrorKind::Incomplete, &[message]));
        }
        self.ended = true;
    }

    fn read(&mut self, frame: &str) -> Result<(), Error> {
        let is_skipped = |key: &str| self.skips_raw && matches!(key, "rawEvent" | "event");
        let parse = |json: &str| parse_object(json, &is_skipped)?.into_record();
        let (event, cut) = surrogates::parse(frame, "delta", parse)?;
        let mut expanded = std::mem::take(&mut self.expanded);
        let outcome = self.expander.expand(event, &mut expanded);
        self.learn_pattern(frame, &expanded, cut);
        for mut event in expanded.drain(..) {
            self.verifier.check(&event)?;
            if cut != Cut::default() || !self.halves.is_empty() {
                self.join_halves(&mut event.kind, cut);
            }
            self.ready.push_back(Ok(event));
        }
        self.expanded = expanded;
        outcome
    }

    fn learn_pattern(&mut self, frame: &str, events: &[Event], cut: Cut) {
        self.pattern = None;
        match events {
            [event] if matches!(piece::of(&event.kind), Some((_, Phase::Content, _))) => {
                self.continuations += 1;
                // Frames that never fit, as with a counter in each, are tried ever less often.
                let is_due = self.continuations > 1 && self.continuations.is_power_of_two();
                if is_due && cut == Cut::default() && self.halves.is_empty() {
                    self.pattern = Pattern::of(frame, event);
                }
            }
            _ => self.continuations = 0,
        }
    }

    fn join_halves(&mut self, kind: &mut EventKind, cut: Cut) {
        let Some((stream, phase, id)) = piece::of(kind) else {
            if let EventKind::RunError { .. } = kind {
                self.give_up_halves();
            }
            return;
        };
        let held = self
            .halves
            .iter()
            .rposition(|held| held.0 == stream && held.1 == id);
        let mut half = match held {
            Some(index) => self.halves.swap_remove(index),
            None => (stream, id.into(), Joiner::default()),
        };
        if let Some(delta) = piece::delta(kind) {
            half.2.join(delta, cut);
        }
        match phase {
            Phase::End => self.give_up(half),
            _ if half.2.is_holding() => self.halves.push(half),
            _ => {}
        }
    }

    fn give_up(&mut self, (stream, id, mut joiner): (Stream, String, Joiner)) {
        if let Some(replacement) = joiner.finish() {
            self.ready
                .push_back(Ok(stream.content(id, replacement.into()).into()));
        }
    }

    fn give_up_halves(&mut self) {
        while let Some(half) = self.halves.pop() {
            self.give_up(half);
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.ended
    }

    pub(super) fn wants_frame(&self) -> bool {
        self.ready.is_empty() && !self.ended
    }

    pub(super) fn refuse_frame(&mut self, error: Error) {
        self.fail(error.in_frame(self.count + 1));
    }

    fn fail(&mut self, error: Error) {
        self.give_up_halves();
        self.ready.push_back(Err(error));
        self.ended = true;
    }
}

impl Iterator for FrameDecoder {
    type Item = Result<Event, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.ready.pop_front()
    }
}

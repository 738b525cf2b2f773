//! Nearly every frame is the one before it with another `delta` and `timestamp`. Such a frame needs
//! no parsing beyond those two values, and no expansion or order check.

use std::ops::Range;

use serde_json::Value;

use super::piece::{self, Phase, Stream};
use crate::Event;

/// A frame that carried a piece of text, with holes for what changes.
#[derive(Debug)]
pub(super) struct Pattern {
    frame: String,
    /// In the order of the text.
    holes: [(Hole, Range<usize>); 2],
    stream: Stream,
    id: String,
    subagent: Option<String>,
}

#[derive(Clone, Copy, Debug)]
enum Hole {
    Delta,
    Timestamp,
    Unused,
}

impl Pattern {
    /// `event` is all that `frame` stood for.
    pub(super) fn of(frame: &str, event: &Event) -> Option<Self> {
        let (stream, Phase::Content, id) = piece::of(&event.kind)? else {
            return None;
        };
        if event.metadata.is_some() || event.raw_event.is_some() {
            return None;
        }
        // With no escape and no nesting around it, a quoted word before a colon is a top-level key.
        let is_flat = |text: &str| !text.bytes().any(|byte| matches!(byte, b'{' | b'[' | b'\\'));
        let start = value_start(frame, "\"delta\"")?;
        let delta = start..start + string_length(&frame[start..])?;
        if !is_flat(frame.get(1..delta.start)?) || !is_flat(&frame[delta.end..]) {
            return None;
        }
        let time = match event.timestamp {
            Some(_) => {
                let start = value_start(frame, "\"timestamp\"")?;
                (Hole::Timestamp, start..start + integer(&frame[start..])?.1)
            }
            None => (Hole::Unused, 0..0),
        };
        let holes = match time.1.start < delta.start {
            true => [time, (Hole::Delta, delta)],
            false => [(Hole::Delta, delta), time],
        };
        let (frame, id, subagent) = (frame.into(), id.into(), event.subagent_run_id.clone());
        (holes[0].1.end <= holes[1].1.start).then_some(Self {
            frame,
            holes,
            stream,
            id,
            subagent,
        })
    }

    /// The event of a frame that fits.
    pub(super) fn read(&self, mut frame: &str) -> Option<Event> {
        let (mut matched, mut delta, mut timestamp) = (0, "", None);
        for (hole, place) in &self.holes {
            frame = frame.strip_prefix(&self.frame[matched..place.start])?;
            matched = place.end;
            match hole {
                Hole::Delta => (delta, frame) = frame.split_at(string_length(frame)?),
                Hole::Timestamp => {
                    let (value, length) = integer(frame)?;
                    (timestamp, frame) = (Some(value), &frame[length..]);
                }
                Hole::Unused => {}
            }
        }
        if frame != &self.frame[matched..] {
            return None;
        }
        Some(Event {
            kind: self.stream.content(self.id.clone(), unquote(delta)?),
            timestamp,
            raw_event: None,
            metadata: None,
            subagent_run_id: self.subagent.clone(),
        })
    }
}

/// Where the value of `key` starts, if that word occurs just once.
fn value_start(frame: &str, key: &str) -> Option<usize> {
    let find = |text: &str| {
        text.as_bytes()
            .windows(key.len())
            .position(|window| window[0] == b'"' && window == key.as_bytes())
    };
    let rest = &frame[find(frame)? + key.len()..];
    let value = rest.strip_prefix(':')?.trim_ascii_start();
    find(rest).is_none().then_some(frame.len() - value.len())
}

/// The length of the JSON string that starts `text`, quotes included.
fn string_length(text: &str) -> Option<usize> {
    let bytes = text.strip_prefix('"')?.as_bytes();
    let mut at = 0;
    loop {
        match bytes.get(at)? {
            b'"' => return Some(at + 2),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// The value and length of the digits that start `text`.
fn integer(text: &str) -> Option<(i64, usize)> {
    let (mut value, mut length) = (0_i64, 0);
    while let Some(digit @ b'0'..=b'9') = text.as_bytes().get(length).filter(|_| length < 18) {
        (value, length) = (value * 10 + i64::from(digit - b'0'), length + 1);
    }
    (length > 0 && !text.starts_with('0')).then_some((value, length))
}

fn unquote(string: &str) -> Option<String> {
    if string.bytes().all(|byte| byte >= b' ' && byte != b'\\') {
        return Some(string[1..string.len() - 1].into());
    }
    match serde_json::from_str(string) {
        Ok(Value::String(text)) => Some(text),
        _ => None,
    }
}

//! A call under an id that an earlier round of the same answer has used.
//!
//! It may be that call streamed again, which must not run twice, or a new one from an agent that
//! numbers its calls from zero. Only its arguments tell, so its events wait until it has ended.

use sago_ag_ui::{Event, EventKind};
use serde_json::Value;

use super::inherited::Inherited;
use super::record::Record;
use crate::json::{self, object};
use crate::model::ToolCall;

/// Follows the id of a shown call that a later one has taken.
const SUPERSEDED: &str = "#";

#[derive(Default)]
pub(super) struct Repeats(Vec<Held>);

struct Held {
    id: String,
    name: String,
    arguments: String,
    events: Vec<Event>,
}

impl Repeats {
    /// The place of the call that an event must wait with, if it must.
    pub fn claim(
        &mut self,
        record: &Record,
        inherited: &Inherited,
        kind: &EventKind,
    ) -> Option<usize> {
        match kind {
            EventKind::ToolCallStart {
                tool_call_id: id,
                tool_call_name,
                ..
            } if inherited.has_call(id)
                && record.answer_call(id).is_some()
                && record.thread.tool_result(id).is_some() =>
            {
                self.0.push(Held {
                    id: id.clone(),
                    name: tool_call_name.clone(),
                    arguments: String::new(),
                    events: Vec::new(),
                });
                Some(self.0.len() - 1)
            }
            EventKind::ToolCallArgs { tool_call_id, .. }
            | EventKind::ToolCallEnd { tool_call_id } => {
                self.0.iter().rposition(|held| held.id == *tool_call_id)
            }
            _ => None,
        }
    }

    /// Gives all of the call's events once it has turned out to be new, and otherwise none.
    pub fn hold(&mut self, place: usize, record: &mut Record, event: Event) -> Vec<Event> {
        let held = &mut self.0[place];
        let has_ended = matches!(event.kind, EventKind::ToolCallEnd { .. });
        if let EventKind::ToolCallArgs { delta, .. } = &event.kind {
            held.arguments += delta;
        }
        held.events.push(event);
        match has_ended {
            true => self.0.remove(place).release(record),
            false => Vec::new(),
        }
    }
}

impl Held {
    fn release(self, record: &mut Record) -> Vec<Event> {
        if self.is_repeat(record) {
            return Vec::new();
        }
        if let Some(answer) = record.transcript.last_mut() {
            let mut calls = answer.tool_calls.to_vec();
            let count = calls.len();
            for call in calls.iter_mut().filter(|call| call.id == self.id) {
                call.id = format!("{}{SUPERSEDED}{count}", self.id);
            }
            answer.tool_calls = calls.into();
        }
        self.events
    }

    fn is_repeat(&self, record: &Record) -> bool {
        let arguments = read(&self.arguments);
        let is_same =
            |name: &str, other: &Value| name == self.name && json::same(other, &arguments);
        let superseded = [&self.id, SUPERSEDED].concat();
        let was_it = |call: &ToolCall| {
            call.id.starts_with(&superseded)
                && call
                    .arguments
                    .as_ref()
                    .is_some_and(|it| is_same(&call.tool_name, it))
        };
        let latest = record.thread.tool_call(&self.id).map(|call| &call.function);
        latest.is_some_and(|it| is_same(&it.name, &read(&it.arguments)))
            || record.answer_calls().iter().any(was_it)
    }
}

/// Spacing and the order of keys do not make a call another.
fn read(arguments: &str) -> Value {
    json::parse(arguments).unwrap_or_else(|| object([]))
}

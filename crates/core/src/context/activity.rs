//! The last few things that the visitor and the agent did.

use serde_json::Value;

use crate::functions::{NAVIGATE, SET_PAGE_STATE};
use crate::json::object;

const MAX_STRING_CHARS: usize = 1000;
const MAX_ARRAY_ITEMS: usize = 50;

#[derive(Clone, Copy)]
pub enum Actor {
    User,
    Agent,
}

pub struct Activity {
    events: Vec<Value>,
    capacity: usize,
}

impl Activity {
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            events: Vec::new(),
            capacity,
        }
    }

    /// Oldest first.
    pub fn events(&self) -> Value {
        Value::Array(self.events.clone())
    }

    /// The `activity:recent` entry, if anything has happened.
    pub fn entry(&self) -> Option<Value> {
        let description = "What the visitor and the agent last did in the page, oldest first.";
        (!self.events.is_empty()).then(|| {
            super::entry(
                "Recent activity",
                description,
                object([("events", self.events())]),
            )
        })
    }

    /// Adds an event, with long strings and arrays cut, and gives it back. Null `data` is absent.
    pub fn record(
        &mut self,
        now_ms: f64,
        actor: Actor,
        name: &str,
        summary: &str,
        data: Value,
    ) -> Value {
        let actor = match actor {
            Actor::User => "user",
            Actor::Agent => "agent",
        };
        let mut event = object([
            ("ts", (now_ms as u64).into()),
            ("actor", actor.into()),
            ("name", name.into()),
            ("summary", summary.into()),
        ]);
        if !data.is_null() {
            event["data"] = data;
        }
        shorten(&mut event);
        self.events.push(event.clone());
        self.set_capacity(self.capacity);
        event
    }

    pub fn record_call(&mut self, now_ms: f64, function: &str, arguments: &Value) -> Value {
        let (name, summary) = match function {
            NAVIGATE => ("navigate", "The agent asked to open another page.".into()),
            SET_PAGE_STATE => (
                "page_state",
                "The agent asked to change the page's state.".into(),
            ),
            other => (other, format!("The agent asked to run {other}.")),
        };
        let data = match crate::json::entries(arguments).next() {
            Some(_) => object([("arguments", arguments.clone())]),
            None => Value::Null,
        };
        self.record(
            now_ms,
            Actor::Agent,
            &format!("agent.{name}"),
            &summary,
            data,
        )
    }

    pub fn clear(&mut self) {
        self.events.clear();
    }

    pub(crate) fn set_capacity(&mut self, capacity: usize) {
        self.capacity = capacity;
        self.events
            .drain(..self.events.len().saturating_sub(capacity));
    }
}

fn shorten(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Some((end, _)) = text.char_indices().nth(MAX_STRING_CHARS) {
                let cut = text[end..].chars().count();
                *text = format!("{}…[truncated {cut} chars]", &text[..end]);
            }
        }
        Value::Array(items) => {
            let cut = items.len().saturating_sub(MAX_ARRAY_ITEMS);
            items.truncate(MAX_ARRAY_ITEMS);
            items.iter_mut().for_each(shorten);
            if cut > 0 {
                items.push(format!("…[+{cut} more]").into());
            }
        }
        Value::Object(fields) => fields.values_mut().for_each(shorten),
        _ => {}
    }
}

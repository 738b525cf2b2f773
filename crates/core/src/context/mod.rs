//! What the client itself adds to the page's context: recent activity, and changes of page state.

mod activity;

use serde_json::Value;

pub use activity::{Activity, Actor};

use crate::json::{self, Object, object};
use crate::wire::ago::ContextSnapshot;

const PAGE_STATE_PREFIX: &str = "page-state:";

/// A context entry.
pub fn entry(name: &str, description: &str, data: Value) -> Value {
    object([
        ("name", name.into()),
        ("description", description.into()),
        ("data", data),
    ])
}

pub struct Memory {
    pub activity: Activity,
    /// The path and the page state of the last request.
    last_sent: Option<(String, Object)>,
}

impl Memory {
    pub fn new(max_activity_entries: usize) -> Self {
        Self {
            activity: Activity::new(max_activity_entries),
            last_sent: None,
        }
    }

    pub fn forget(&mut self) {
        self.activity.clear();
        self.last_sent = None;
    }

    /// The page's `entries`, with what changed in its state since the last request from that page.
    pub(crate) fn context_for_request(
        &mut self,
        path: &str,
        mut entries: Object,
    ) -> Option<ContextSnapshot> {
        let mut state = Object::new();
        for (_, entry) in entries
            .iter()
            .filter(|(key, _)| key.starts_with(PAGE_STATE_PREFIX))
        {
            for (field, value) in json::entries(&entry["data"]) {
                state.insert(field.clone(), value.clone());
            }
        }
        let changes = match &self.last_sent {
            Some((last_path, before)) if last_path == path => changes(before, &state),
            _ => Vec::new(),
        };
        self.last_sent = Some((path.into(), state));
        if !changes.is_empty() {
            let description = "Page state that has changed since the last message.";
            let data = object([("changes", Value::Array(changes))]);
            entries.insert(
                "state:delta".into(),
                entry("State changes", description, data),
            );
        }
        (!entries.is_empty()).then_some(ContextSnapshot { entries })
    }
}

fn changes(before: &Object, after: &Object) -> Vec<Value> {
    let mut changes = Vec::new();
    for (field, to) in after {
        let from = before.get(field);
        if from.is_some_and(|from| json::same(from, to)) {
            continue;
        }
        let mut change = object([("field", field.as_str().into())]);
        if let Some(from) = from {
            change["from"] = from.clone();
        }
        change["to"] = to.clone();
        changes.push(change);
    }
    changes
}

//! Merging the server's copy of a thread into the client's.

use serde_json::Value;

use super::Thread;
use super::history::{History, Index};
use crate::{Body, Message, Object, Role};

impl Thread {
    /// Known messages keep their local order, and new ones follow.
    pub(super) fn merge_snapshot(&mut self, snapshot: &[Message], metadata: Option<&Object>) {
        let mut positions = Index::new();
        for (position, message) in snapshot.iter().enumerate() {
            positions.insert(message.id.clone(), (position, 0));
        }
        let has = |role| snapshot.iter().any(|message| message.role() == role);
        let (has_reasoning, has_activity) = (has(Role::Reasoning), has(Role::Activity));
        let scope = metadata.and_then(|metadata| {
            metadata
                .get("@ag-ui/client")?
                .get("authoritativeActivityTypes")
        });

        let mut merged = Vec::new();
        let mut is_known = vec![false; snapshot.len()];
        for local in self.history.take() {
            if let Some(&(position, _)) = positions.get(local.id.as_str()) {
                is_known[position] = true;
                merged.push(snapshot[position].clone());
                continue;
            }
            let stays = match (&local.body, scope) {
                (Body::Reasoning { .. }, _) => !has_reasoning,
                (Body::Activity { activity_type, .. }, Some(Value::Array(types))) => {
                    !types.iter().any(|name| name == activity_type)
                }
                (Body::Activity { .. }, Some(Value::Null)) => false,
                (Body::Activity { .. }, _) => !has_activity,
                _ => false,
            };
            if stays {
                merged.push(local);
            }
        }
        for message in snapshot {
            if positions
                .get(message.id.as_str())
                .is_some_and(|&(position, _)| !is_known[position])
            {
                merged.push(message.clone());
            }
        }
        self.history = with_results_behind_calls(merged);
    }
}

fn with_results_behind_calls(messages: Vec<Message>) -> History {
    let mut calls = Index::new();
    for call in messages.iter().flat_map(Message::tool_calls) {
        calls.insert(call.id.clone(), (0, 0));
    }
    let (mut history, mut early) = (History::default(), Vec::new());
    for message in messages {
        match message.tool_call_id() {
            Some(id) if calls.contains_key(id) && history.call(id).is_none() => early.push(message),
            Some(id) if history.ends_with_call(id) => _ = history.append(message),
            _ => _ = history.insert(message),
        }
    }
    for result in early {
        history.insert(result);
    }
    history
}

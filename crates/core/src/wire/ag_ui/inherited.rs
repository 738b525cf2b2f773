//! Ids that an agent uses again.
//!
//! Some agents number their messages or calls from zero in every run. The reducer would take the
//! new one for more of the old, so the old one gets another id first.

use sago_ag_ui::{Body, EventKind, Message, Role, Thread};

use super::record::Record;
use crate::json::{self, Object};

/// Each change of an id visits the whole thread. Past this many, one visit changes all that are left.
const MAX_SINGLE_CLASHES: u32 = 8;

/// The messages and calls that a thread had when a run began.
pub(super) struct Inherited {
    messages: Object,
    calls: Object,
    clashes: u32,
}

impl Inherited {
    pub fn of(thread: &Thread) -> Self {
        let calls = thread.messages().flat_map(Message::tool_calls);
        Self {
            messages: json::set(thread.messages().map(|message| message.id.clone())),
            calls: json::set(calls.map(|call| call.id.clone())),
            clashes: 0,
        }
    }

    pub fn has_call(&self, id: &str) -> bool {
        self.calls.get(id).is_some_and(|flag| *flag == true)
    }

    /// An agent may echo a result that the page gave, and a model takes only one for each call.
    pub fn is_echo(&self, record: &Record, kind: &EventKind) -> bool {
        matches!(kind, EventKind::ToolCallResult { tool_call_id: id, .. } if self.has_call(id) && record.thread.tool_result(id).is_some())
    }

    /// Makes way for what an event is about to start.
    pub fn free_ids(&mut self, record: &mut Record, kind: &EventKind, new_id: &dyn Fn() -> String) {
        match kind {
            EventKind::TextMessageStart {
                message_id,
                role: None | Some(Role::Assistant),
                ..
            }
            | EventKind::ReasoningMessageStart { message_id, .. } => {
                self.free_message(record, message_id, new_id);
            }
            // An id that the answer still shows belongs to a repeated call, which must not run again.
            EventKind::ToolCallStart {
                tool_call_id: id,
                parent_message_id,
                ..
            } if record.answer_call(id).is_none() => {
                self.free_call(record, id, new_id);
                if record.thread.tool_call(id).is_none() {
                    let holder = parent_message_id.as_ref().unwrap_or(id);
                    self.free_message(record, holder, new_id);
                }
            }
            _ => {}
        }
    }

    fn free_message(&mut self, record: &mut Record, id: &str, new_id: &dyn Fn() -> String) {
        if !take(&mut self.messages, id) {
            return;
        }
        let frees_all = self.count_clash();
        record.edit(&mut |messages| {
            for message in messages {
                let is_agents = matches!(message.role(), Role::Assistant | Role::Reasoning);
                if message.id == id
                    || (frees_all && is_agents && take(&mut self.messages, &message.id))
                {
                    message.id = new_id();
                }
            }
        });
    }

    /// A call that has no result yet is only being streamed again.
    fn free_call(&mut self, record: &mut Record, id: &str, new_id: &dyn Fn() -> String) {
        if record.thread.tool_result(id).is_none() || !self.has_call(id) {
            return;
        }
        let frees_all = self.count_clash();
        let mut new_ids = Object::new();
        for (old, is_held) in &mut self.calls {
            let is_past =
                || record.thread.tool_result(old).is_some() && record.answer_call(old).is_none();
            if (old == id || (frees_all && is_past())) && is_held.take() == true {
                new_ids.insert(old.clone(), new_id().into());
            }
        }
        let rename = |id: &mut String| {
            if let Some(new) = new_ids.get(id) {
                *id = json::string(new).into();
            }
        };
        record.edit(&mut |messages| {
            for message in messages {
                match &mut message.body {
                    Body::Tool { tool_call_id, .. } => rename(tool_call_id),
                    Body::Assistant { tool_calls, .. } => {
                        tool_calls
                            .iter_mut()
                            .flatten()
                            .for_each(|call| rename(&mut call.id));
                    }
                    _ => {}
                }
            }
        });
    }

    /// True once it is time to free every id at once.
    fn count_clash(&mut self) -> bool {
        self.clashes += 1;
        self.clashes > MAX_SINGLE_CLASHES
    }
}

fn take(ids: &mut Object, id: &str) -> bool {
    ids.get_mut(id).is_some_and(|flag| flag.take() == true)
}

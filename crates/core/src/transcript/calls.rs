//! How a call that asks something of the visitor stands.

use super::{Key, Transcript};
use crate::model::{Status, ToolCall};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Open,
    Accepted,
    Refused,
    /// Nobody waits for a reply any more.
    Lapsed,
    /// The reply came after the deadline, so the agent was told that the request was cancelled.
    Expired,
}

impl Standing {
    /// By the call alone, whatever has happened in its thread.
    pub fn of(call: &ToolCall) -> Self {
        let says_no = call.data.as_ref().is_some_and(|it| it["approved"] == false);
        match call.status.as_str() {
            "rejected" => Self::Refused,
            ToolCall::EXPIRED => Self::Expired,
            _ if call.has_succeeded() && says_no && !is_form(call) => Self::Refused,
            _ if call.has_succeeded() => Self::Accepted,
            _ if call.is_over() => Self::Lapsed,
            _ => Self::Open,
        }
    }
}

fn is_form(call: &ToolCall) -> bool {
    call.kind == ToolCall::FORM
}

impl Transcript {
    /// Only the newest form of a thread can be filled in.
    pub fn newest_form(&self) -> Option<&ToolCall> {
        let calls = self
            .entries
            .iter()
            .flat_map(|entry| &entry.message.tool_calls);
        calls.rev().find(|call| call.kind == ToolCall::FORM)
    }

    /// The newest call with this id, and its answer.
    pub fn find_call(&self, id: &str) -> Option<(Key, &ToolCall)> {
        let mut newest_first = self.entries.iter().rev();
        newest_first.find_map(|entry| Some((entry.key, entry.message.tool_calls.by_id(id)?)))
    }

    /// Records what the visitor's reply made of a call. A later snapshot does not undo it.
    pub fn settle_call(&mut self, answer: Key, call: &ToolCall) {
        self.revise(answer, &mut |entry| {
            entry.settled_calls.push(call.clone());
            entry.message.tool_calls.put(call.clone());
            let is_open = |call: &ToolCall| call.holds_turn() && !call.is_client_function();
            match entry.message.tool_calls.iter().any(is_open) {
                true => entry.undelivered_call_ids.push(call.id.clone()),
                false => entry.undelivered_call_ids.clear(),
            }
        });
    }

    /// For a confirmation, or a form other than the ticket's. One answer may have several open.
    pub fn standing(&self, answer: Key, call: &ToolCall) -> Standing {
        let Some(index) = self.index_of(answer) else {
            return Standing::Lapsed;
        };
        let entry = &self.entries[index];
        let own = Standing::of(call);
        // An abandoned pause cancels all its calls, those that the visitor had accepted too.
        let is_undelivered =
            own == Standing::Accepted && entry.undelivered_call_ids.contains(&call.id);
        if own != Standing::Open && !is_undelivered {
            return own;
        }
        // A question that never left has abandoned nothing.
        let later = self.entries[index + 1..].iter();
        let mut later = later.filter(|later| later.is_answer() && !later.never_started());
        let has_lapsed = match entry.message.status {
            Status::Canceled | Status::Error => true,
            Status::WaitingClient => later.next().is_some(),
            _ if is_undelivered => false,
            _ => is_form(call) && later.any(|later| later.message.tool_calls.iter().any(is_form)),
        };
        match has_lapsed {
            true => Standing::Lapsed,
            false => own,
        }
    }
}

//! Repairs that keep a thread's history acceptable to the agent and its model.

use sago_ag_ui::{Body, Message, Role, ToolCall};

use super::Platform;
use super::record::Record;
use crate::json;

/// Agent Framework sends this call beside an interrupt. It never gets a result.
pub(super) const INTERRUPT_COMPANION: &str = "confirm_changes";

impl Record {
    /// Model servers reject broken arguments, unanswered calls and empty messages, all of which a
    /// stop or a failure can leave. A call that an interrupt names is the agent's to answer.
    pub fn close_loose_ends(&mut self, platform: &dyn Platform) {
        let (mut whole, mut broken) = (Vec::new(), Vec::new());
        for call in self.thread.pending_tool_calls() {
            match call.function.parse_arguments() {
                _ if call.function.name == INTERRUPT_COMPANION => {}
                Ok(_) if !call.function.arguments.is_empty() => whole.push(call.id.clone()),
                _ => broken.push(call.id.clone()),
            }
        }
        for id in whole {
            self.add_result(platform.new_id(), &id, Err("The call was cancelled."));
        }
        let has_empty_list = |message: &Message| matches!(&message.body, Body::Assistant { tool_calls: Some(calls), .. } if calls.is_empty());
        let is_loose = |message| is_empty_answer(message) || has_empty_list(message);
        // An edit counts as a change of every message, all of which would be stored again.
        if broken.is_empty() && !self.thread.messages().any(is_loose) {
            return;
        }
        let broken = json::set(broken.into_iter());
        self.edit(&mut |messages| {
            messages.retain_mut(|message| {
                if let Body::Assistant { tool_calls, .. } = &mut message.body {
                    tool_calls.take_if(|calls| {
                        calls.retain(|call| !broken.contains_key(&call.id));
                        calls.is_empty()
                    });
                }
                !is_empty_answer(message)
            });
        });
    }

    /// For a retry. Finished calls stay, so that none of them runs twice.
    pub fn drop_unfinished_output(&mut self) {
        if !self.thread.interrupts.is_empty() {
            return;
        }
        self.edit(&mut |messages| {
            let is_finished = |message: &Message| matches!(message.role(), Role::User | Role::Tool);
            let last = messages.iter().rposition(is_finished);
            messages.truncate(last.map_or(0, |last| last + 1));
        });
    }

    /// Gives those of `calls` whose arguments cannot be read an empty object.
    pub fn blank_broken_arguments(&mut self, calls: &[ToolCall]) {
        let broken = calls
            .iter()
            .filter(|call| call.function.parse_arguments().is_err());
        let broken = json::set(broken.map(|call| call.id.clone()));
        if broken.is_empty() {
            return;
        }
        self.edit(&mut |messages| {
            for message in messages {
                if let Body::Assistant {
                    tool_calls: Some(calls),
                    ..
                } = &mut message.body
                {
                    for call in calls
                        .iter_mut()
                        .filter(|call| broken.contains_key(&call.id))
                    {
                        call.function.arguments = "{}".into();
                    }
                }
            }
        });
    }

    /// The reducer puts a snapshot's new ids after all known ones, which scrambles a thread whose
    /// agent renames earlier answers. So only the part that both agree on is left for it to merge.
    pub fn make_way_for(&mut self, snapshot: &[Message]) {
        let has_reasoning = snapshot
            .iter()
            .any(|message| message.role() == Role::Reasoning);
        let is_shared = |message: &Message| match message.role() {
            Role::Activity => false,
            Role::Reasoning => has_reasoning,
            _ => true,
        };
        let mut theirs = snapshot.iter().filter(|message| is_shared(message));
        let mut agrees = true;
        self.edit(&mut |messages| {
            messages.retain(|ours| {
                agrees &=
                    !is_shared(ours) || theirs.next().is_some_and(|their| their.id == ours.id);
                agrees || !is_shared(ours)
            });
        });
    }

    pub fn edit(&mut self, edit: &mut dyn FnMut(&mut Vec<Message>)) {
        self.thread.edit_messages(edit);
    }
}

fn is_empty_answer(message: &Message) -> bool {
    message.role() == Role::Assistant
        && message.tool_calls().is_empty()
        && message.text().is_empty()
        && message.encrypted_value.is_none()
}

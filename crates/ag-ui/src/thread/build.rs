//! The reducer's steps that add a message or a call, or find the one to change.

use super::Thread;
use crate::{Body, Content, Event, Message, Object, Role, ToolCall};

impl Thread {
    pub(super) fn start_message(
        &mut self,
        event: &Event,
        id: &str,
        role: Role,
        name: Option<String>,
    ) -> Option<&mut Option<Object>> {
        if self.history.get(id).is_none() {
            let content = String::new();
            let body = match role {
                Role::Developer => Body::Developer { content },
                Role::System => Body::System { content },
                Role::User => Body::User {
                    content: content.into(),
                },
                Role::Reasoning => Body::Reasoning { content },
                _ => Body::Assistant {
                    content: Some(content),
                    tool_calls: None,
                },
            };
            self.history.append(built_by(event, id, body)).name = name;
        }
        self.streamed(id).map(|message| &mut message.metadata)
    }

    /// The message that text events and encrypted values act on, which an activity never is.
    pub(super) fn streamed(&mut self, id: &str) -> Option<&mut Message> {
        self.history
            .get_mut(id)
            .filter(|message| message.role() != Role::Activity)
    }

    pub(super) fn start_call(&mut self, event: &Event, id: &str, name: &str, parent: Option<&str>) {
        if let Some(known) = self.history.call_mut(id) {
            known.function.name = name.into();
            self.restarted_calls.push(id.into());
            return;
        }
        let can_hold = |parent: &&str| {
            let known = self.history.get(parent);
            !parent.is_empty() && known.is_none_or(|message| message.role() == Role::Assistant)
        };
        let holder = parent.filter(can_hold).unwrap_or(id);
        if let Some(created) = self.history.add_call(holder, ToolCall::new(id, name, "")) {
            created.subagent_run_id = event.subagent_run_id.clone();
        }
    }

    pub(super) fn forget_restart(&mut self, call_id: &str) -> bool {
        let count = self.restarted_calls.len();
        self.restarted_calls.retain(|id| id != call_id);
        self.restarted_calls.len() < count
    }

    pub(super) fn put_result(
        &mut self,
        event: &Event,
        id: &str,
        call_id: &str,
        content: &Content,
    ) -> Option<&mut Option<Object>> {
        if self.history.result_mut(id, call_id).is_none() {
            let body = Body::Tool {
                content: content.clone(),
                tool_call_id: call_id.into(),
                error: None,
            };
            return Some(&mut self.history.insert(built_by(event, id, body)).metadata);
        }
        let known = self.history.result_mut(id, call_id)?;
        if let Body::Tool { content: old, .. } = &mut known.body {
            *old = content.clone();
        }
        Some(&mut known.metadata)
    }

    pub(super) fn put_activity(
        &mut self,
        activity: Message,
        replaces: bool,
    ) -> Option<&mut Option<Object>> {
        let id = activity.id.clone();
        match self.history.get_mut(&id) {
            None => _ = self.history.append(activity),
            Some(known) if known.role() == Role::Activity => {
                if replaces {
                    (known.body, known.subagent_run_id) = (activity.body, activity.subagent_run_id);
                }
            }
            Some(_) if !replaces => return None,
            Some(known) => {
                // Another role groups differently, so the indexes are built again.
                *known = activity;
                self.edit_messages(|_| ());
            }
        }
        self.history
            .get_mut(&id)
            .map(|message| &mut message.metadata)
    }
}

pub(super) fn built_by(event: &Event, id: &str, body: Body) -> Message {
    let mut message = Message::new(id, body);
    message.subagent_run_id = event.subagent_run_id.clone();
    message
}

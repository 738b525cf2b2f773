use super::Thread;
use super::build::built_by;
use crate::{Body, Content, EncryptedEntity, Error, Event, EventKind, Message, Outcome, Role};

impl Thread {
    /// Applies one event of an [`EventStream`](crate::EventStream). Chunks must be expanded first.
    ///
    /// # Errors
    /// [`Patch`](crate::ErrorKind::Patch), if a JSON Patch does not apply. Nothing has changed
    /// then, and the run may go on.
    pub fn apply(&mut self, event: &Event) -> Result<(), Error> {
        use EventKind::*;
        let metadata = match &event.kind {
            TextMessageContent { message_id, delta }
            | ReasoningMessageContent { message_id, delta } => {
                self.streamed(message_id).map(|message| {
                    append_text(&mut message.body, delta);
                    &mut message.metadata
                })
            }
            TextMessageStart {
                message_id,
                role,
                name,
            } => self.start_message(
                event,
                message_id,
                role.unwrap_or(Role::Assistant),
                name.clone(),
            ),
            ReasoningMessageStart { message_id, .. } => {
                self.start_message(event, message_id, Role::Reasoning, None)
            }
            TextMessageEnd { message_id } | ReasoningMessageEnd { message_id } => self
                .streamed(message_id)
                .map(|message| &mut message.metadata),
            ToolCallStart {
                tool_call_id,
                tool_call_name,
                parent_message_id,
            } => {
                self.start_call(
                    event,
                    tool_call_id,
                    tool_call_name,
                    parent_message_id.as_deref(),
                );
                self.history
                    .call_mut(tool_call_id)
                    .map(|call| &mut call.metadata)
            }
            ToolCallArgs {
                tool_call_id,
                delta,
            } => {
                let replaces = self.forget_restart(tool_call_id);
                self.history.call_mut(tool_call_id).map(|call| {
                    if replaces {
                        call.function.arguments.clear();
                    }
                    call.function.arguments += delta;
                    &mut call.metadata
                })
            }
            ToolCallEnd { tool_call_id } => {
                self.forget_restart(tool_call_id);
                self.history
                    .call_mut(tool_call_id)
                    .map(|call| &mut call.metadata)
            }
            ToolCallResult {
                message_id,
                tool_call_id,
                content,
                ..
            } => self.put_result(event, message_id, tool_call_id, content),
            ActivitySnapshot {
                message_id,
                activity_type,
                content,
                replace,
            } => {
                let body = Body::Activity {
                    activity_type: activity_type.clone(),
                    content: content.clone().into(),
                };
                self.put_activity(built_by(event, message_id, body), *replace != Some(false))
            }
            ActivityDelta {
                message_id,
                activity_type: new_type,
                patch,
            } => match self.history.get_mut(message_id) {
                Some(Message {
                    body:
                        Body::Activity {
                            activity_type,
                            content,
                        },
                    metadata,
                    ..
                }) => {
                    self.patcher.apply(content, patch)?;
                    *activity_type = new_type.clone();
                    Some(metadata)
                }
                _ => None,
            },
            _ => return self.apply_to_whole(event),
        };
        if let (Some(metadata), Some(added)) = (metadata, &event.metadata) {
            let metadata = metadata.get_or_insert_default();
            for (key, value) in added {
                metadata.insert(key.clone(), value.clone());
            }
        }
        Ok(())
    }

    /// The events that build no single message or call.
    fn apply_to_whole(&mut self, event: &Event) -> Result<(), Error> {
        use EventKind::*;
        match &event.kind {
            RunStarted {
                input: Some(input), ..
            } => {
                for message in &input.messages {
                    if self.history.get(&message.id).is_none() {
                        self.history.append(message.clone());
                    }
                }
            }
            RunFinished {
                outcome: Some(Outcome::Interrupt { interrupts }),
                ..
            } => self.interrupts = interrupts.clone(),
            RunFinished { .. } => self.interrupts.clear(),
            StateSnapshot { snapshot } => self.state = snapshot.clone(),
            StateDelta { delta } => self.patcher.apply(&mut self.state, delta)?,
            MessagesSnapshot { messages } => self.merge_snapshot(messages, event.metadata.as_ref()),
            ReasoningEncryptedValue {
                subtype,
                entity_id,
                encrypted_value,
            } => {
                let slot = match subtype {
                    EncryptedEntity::ToolCall => self
                        .history
                        .call_mut(entity_id)
                        .map(|call| &mut call.encrypted_value),
                    EncryptedEntity::Message => self
                        .streamed(entity_id)
                        .map(|message| &mut message.encrypted_value),
                };
                if let Some(slot) = slot {
                    *slot = Some(encrypted_value.clone());
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn append_text(body: &mut Body, delta: &str) {
    match body {
        Body::Assistant { content, .. } => *content.get_or_insert_default() += delta,
        Body::Developer { content } | Body::System { content } | Body::Reasoning { content } => {
            *content += delta
        }
        Body::User { content } | Body::Tool { content, .. } => match content {
            Content::Text(text) => *text += delta,
            Content::Parts(_) => *content = delta.into(),
        },
        Body::Activity { .. } => {}
    }
}

//! What `POST /ag-ui` hides unless the agent sets `passthrough`: all that the widget's protocol hides.
//!
//! The client holds the history, and the agent needs its own calls and results back from it. So they
//! leave with blank arguments and content, and with the original sealed in `encryptedValue`.

use std::collections::{HashMap, HashSet};

use sago_ag_ui::{
    Body, EncryptedEntity, Event, EventKind, Message, Object, Outcome, Role, RunAgentInput, Thread,
    ToolCall,
};
use serde::{Deserialize, Serialize};

use crate::agent::seal::{self, Sealer};
use crate::agent::{
    FOLLOW_UPS_EVENT, LEGACY_INTERRUPT_EVENT, SOURCES_EVENT, get_messages_since_question,
};

const NO_RESULT: &str = "The call was not completed.";

#[derive(Serialize, Deserialize)]
struct SealedCall {
    call: ToolCall,
    /// Whether the client runs it, and so reads its arguments and writes its result.
    is_client_call: bool,
}

pub struct Redactor {
    sealer: Sealer,
    client_tools: HashSet<String>,
    /// The calls that the client has run, or has been asked to run.
    client_call_ids: HashSet<String>,
    /// The input's user messages by id, as the client sent them.
    questions: HashMap<String, Message>,
    /// The unredacted calls and results of this run.
    thread: Thread,
    /// Calls that have started for the client. Their arguments wait for a result or the end of the run.
    open_call_ids: HashSet<String>,
    /// The messages that are being streamed in a role other than the assistant's.
    hidden_message_ids: HashSet<String>,
}

impl Redactor {
    /// Drops the state of `input`, and restores the agent's own calls and results from their seals.
    /// One that the client made up is removed.
    pub fn restore_input(sealer: Sealer, input: &mut RunAgentInput) -> Self {
        let mut this = Self {
            sealer,
            client_tools: input.tools.iter().map(|tool| tool.name.clone()).collect(),
            client_call_ids: HashSet::new(),
            questions: HashMap::new(),
            thread: Thread::default(),
            open_call_ids: HashSet::new(),
            hidden_message_ids: HashSet::new(),
        };
        input.state = Object::new().into();
        let mut calls = HashMap::new();
        input
            .messages
            .retain_mut(|message| this.restore_message(message, &mut calls));
        this
    }

    /// Returns whether `message` stays. `calls` has the earlier calls, by the client's id for each.
    fn restore_message(
        &mut self,
        message: &mut Message,
        calls: &mut HashMap<String, SealedCall>,
    ) -> bool {
        match &mut message.body {
            Body::User { .. } => {
                self.questions.insert(message.id.clone(), message.clone());
                true
            }
            Body::Assistant {
                content,
                tool_calls,
            } => {
                let restore_call = |sent: ToolCall| {
                    let restored = self.open_call(&sent)?;
                    // A client may rename a call whose id the agent uses again.
                    let call = ToolCall {
                        id: sent.id.clone(),
                        ..restored.call.clone()
                    };
                    if restored.is_client_call {
                        self.client_call_ids.insert(sent.id.clone());
                    }
                    calls.insert(sent.id, restored);
                    Some(call)
                };
                let restored: Vec<_> = tool_calls
                    .take()
                    .into_iter()
                    .flatten()
                    .filter_map(restore_call)
                    .collect();
                *tool_calls = Some(restored).filter(|calls| !calls.is_empty());
                tool_calls.is_some() || content.is_some()
            }
            Body::Tool { tool_call_id, .. } => {
                let Some(restored) = calls.get(tool_call_id) else {
                    return false;
                };
                if !restored.is_client_call {
                    let call_id = tool_call_id.clone();
                    self.restore_result(message, call_id, &restored.call.id);
                }
                true
            }
            _ => true,
        }
    }

    /// A call without a valid seal counts only if it names one of the client's own tools.
    fn open_call(&self, call: &ToolCall) -> Option<SealedCall> {
        let sealed = self.sealer.open_value(call.encrypted_value.as_deref());
        sealed.or_else(|| {
            let is_client_call = self.client_tools.contains(&call.function.name);
            is_client_call.then(|| SealedCall {
                call: call.clone(),
                is_client_call,
            })
        })
    }

    fn restore_result(&self, message: &mut Message, call_id: String, sealed_call_id: &str) {
        let sealed: Option<Message> = self.sealer.open_value(message.encrypted_value.as_deref());
        *message = sealed
            .filter(|result| result.tool_call_id() == Some(sealed_call_id))
            .unwrap_or_else(|| Message::tool(&message.id, NO_RESULT, "").with_error(NO_RESULT));
        if let Body::Tool { tool_call_id, .. } = &mut message.body {
            *tool_call_id = call_id;
        }
    }

    /// Returns the events that the client gets for `event`. An event that is not listed here is hidden.
    pub fn redact_event(&mut self, mut event: Event) -> Vec<Event> {
        use EventKind::*;
        self.record_event(&event);
        (event.raw_event, event.metadata, event.subagent_run_id) = (None, None, None);
        let (mut before, mut after) = (Vec::new(), None);
        let is_visible = match &mut event.kind {
            TextMessageStart {
                message_id,
                role: Some(role),
                ..
            } if *role != Role::Assistant => {
                self.hidden_message_ids.insert(message_id.clone());
                false
            }
            TextMessageContent { message_id, .. } => !self.hidden_message_ids.contains(message_id),
            TextMessageEnd { message_id } => !self.hidden_message_ids.remove(message_id),
            ToolCallStart { tool_call_id, .. } => {
                self.client_call_ids.remove(tool_call_id);
                self.open_call_ids.insert(tool_call_id.clone())
            }
            ToolCallResult { tool_call_id, .. } if self.client_call_ids.contains(tool_call_id) => {
                true
            }
            ToolCallResult {
                message_id,
                tool_call_id,
                content,
                ..
            } => {
                if self.open_call_ids.remove(tool_call_id) {
                    before.push(Event::tool_call_end(&*tool_call_id));
                    before.extend(self.attach_seal(tool_call_id, false));
                }
                let result = Message::tool(&*message_id, std::mem::take(content), &*tool_call_id);
                after = Some(seal::attach_to(
                    EncryptedEntity::Message,
                    message_id,
                    self.sealer.seal_value(&result),
                ));
                true
            }
            ReasoningEncryptedValue {
                subtype: EncryptedEntity::ToolCall,
                entity_id,
                ..
            } => {
                if !self.open_call_ids.contains(entity_id) {
                    before.extend(self.attach_seal(entity_id, false));
                }
                false
            }
            // It would replace the seal of a result.
            ReasoningEncryptedValue { entity_id, .. } => self
                .thread
                .message(entity_id)
                .is_none_or(|it| it.role() != Role::Tool),
            MessagesSnapshot { messages } => {
                messages.retain_mut(|message| self.redact_message(message));
                true
            }
            RunFinished {
                outcome,
                result,
                usage,
                ..
            } => {
                (*result, *usage) = (None, None);
                before = self.close_calls(outcome.as_ref());
                true
            }
            Custom { name, .. } => {
                [SOURCES_EVENT, FOLLOW_UPS_EVENT, LEGACY_INTERRUPT_EVENT].contains(&name.as_str())
            }
            RunStarted { .. }
            | RunError { .. }
            | TextMessageStart { .. }
            | ActivitySnapshot { .. }
            | ActivityDelta { .. }
            | ReasoningStart { .. }
            | ReasoningEnd { .. }
            | ReasoningMessageStart { .. }
            | ReasoningMessageContent { .. }
            | ReasoningMessageEnd { .. } => true,
            _ => false,
        };
        before.extend(is_visible.then_some(event).into_iter().chain(after));
        before
    }

    fn record_event(&mut self, event: &Event) {
        use EventKind::*;
        // Only a patch can fail to apply, and none is applied here.
        let _ = match &event.kind {
            MessagesSnapshot { messages } => self.thread.apply(&Event::messages_snapshot(
                get_messages_since_question(messages).to_vec(),
            )),
            ToolCallStart { .. }
            | ToolCallArgs { .. }
            | ToolCallEnd { .. }
            | ToolCallResult { .. }
            | ReasoningEncryptedValue { .. } => self.thread.apply(event),
            _ => Ok(()),
        };
    }

    /// Ends the open calls. The client gets the arguments of those that it must run or approve.
    fn close_calls(&mut self, outcome: Option<&Outcome>) -> Vec<Event> {
        let (pending_ids, interrupts) = match outcome {
            Some(Outcome::Success {
                pending_tool_call_ids: Some(ids),
            }) => (&ids[..], &[][..]),
            Some(Outcome::Interrupt { interrupts }) => (&[][..], &interrupts[..]),
            _ => (&[][..], &[][..]),
        };
        let pending_ids: HashSet<_> = pending_ids.iter().collect();
        let approval_ids: HashSet<_> = interrupts.iter().flat_map(|it| &it.tool_call_id).collect();
        let mut events = Vec::new();
        for message in self.thread.messages() {
            for ToolCall { id, function, .. } in message.tool_calls() {
                let is_open = self.open_call_ids.remove(id);
                let is_client_call = self.thread.tool_result(id).is_none()
                    && (self.client_tools.contains(&function.name) || pending_ids.contains(id));
                let is_revealed = (is_client_call || approval_ids.contains(id))
                    && !self.client_call_ids.contains(id);
                // Some agents send a call only in a snapshot.
                if is_revealed && !is_open {
                    events.push(Event::tool_call_start(
                        id,
                        &function.name,
                        Some(message.id.clone()),
                    ));
                }
                if is_revealed {
                    events.push(Event::tool_call_args(id, &function.arguments));
                }
                if is_revealed || is_open {
                    events.push(Event::tool_call_end(id));
                    events.extend(self.attach_seal(id, is_client_call));
                }
                if is_client_call {
                    self.client_call_ids.insert(id.clone());
                }
            }
        }
        // A snapshot has removed these.
        events.extend(self.open_call_ids.drain().map(Event::tool_call_end));
        events
    }

    fn attach_seal(&self, call_id: &str, is_client_call: bool) -> Option<Event> {
        let call = self.thread.tool_call(call_id)?.clone();
        let sealed = self.sealer.seal_value(&SealedCall {
            call,
            is_client_call,
        });
        Some(seal::attach_to(EncryptedEntity::ToolCall, call_id, sealed))
    }

    /// Redacts a message of a snapshot, and returns whether it stays.
    fn redact_message(&self, message: &mut Message) -> bool {
        (message.metadata, message.subagent_run_id) = (None, None);
        match &mut message.body {
            // The agent may have added to the visitor's messages, or written some of its own.
            Body::User { content } => match self.questions.get(&message.id) {
                Some(original) => *message = original.clone(),
                None => {
                    return self
                        .questions
                        .values()
                        .any(|it| it.text() == content.text());
                }
            },
            Body::Assistant { tool_calls, .. } => {
                for call in tool_calls.iter_mut().flatten() {
                    let is_client_call = self.client_call_ids.contains(&call.id);
                    let sealed = SealedCall {
                        call: call.clone(),
                        is_client_call,
                    };
                    (call.encrypted_value, call.metadata) =
                        (Some(self.sealer.seal_value(&sealed)), None);
                    if !is_client_call {
                        call.function.arguments.clear();
                    }
                }
            }
            Body::Tool { tool_call_id, .. } if !self.client_call_ids.contains(tool_call_id) => {
                let blank = Message::tool(&message.id, "", &*tool_call_id);
                let encrypted_value = Some(self.sealer.seal_value(message));
                *message = Message {
                    encrypted_value,
                    ..blank
                };
            }
            _ => {}
        }
        true
    }
}

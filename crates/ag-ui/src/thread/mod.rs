//! The client's copy of a conversation, and the reducer that events drive.

mod build;
mod history;
mod patch;
mod reduce;
mod snapshot;
mod state;

use crate::{Interrupt, Message, Object, Role, RunAgentInput, State, ToolCall};
use history::History;
use patch::Patcher;
use state::StateSync;

/// Messages, shared state and open interrupts, as [`apply`](Self::apply) leaves them.
///
/// An event costs time in proportion to its own size, whatever the thread's length. The exceptions
/// are `MESSAGES_SNAPSHOT` and an activity that replaces another kind of message, which visit every
/// message, and a patch with `copy` or `move`, which may visit all of its document.
#[derive(Clone, Debug)]
pub struct Thread {
    /// What the agent and the client share. `{}` at first.
    pub state: State,
    /// What the last run asked. The next one must answer all of them.
    pub interrupts: Vec<Interrupt>,
    history: History,
    /// Calls that are being streamed again, whose next arguments replace the old.
    restarted_calls: Vec<String>,
    patcher: Patcher,
    state_sync: StateSync,
}

impl Thread {
    /// A thread that continues from `messages` and `state`.
    pub fn new(messages: Vec<Message>, state: State) -> Self {
        Self {
            state,
            interrupts: Vec::new(),
            history: History::new(messages),
            restarted_calls: Vec::new(),
            patcher: Patcher::default(),
            state_sync: StateSync::Current,
        }
    }

    /// The messages, oldest first.
    pub fn messages(&self) -> impl DoubleEndedIterator<Item = &Message> {
        self.history.iter()
    }

    /// The first message with this id.
    pub fn message(&self, id: &str) -> Option<&Message> {
        self.history.get(id)
    }

    /// The call with this id.
    pub fn tool_call(&self, id: &str) -> Option<&ToolCall> {
        self.history.call(id)
    }

    /// The tool message that answers this call.
    pub fn tool_result(&self, tool_call_id: &str) -> Option<&Message> {
        self.history.result(tool_call_id)
    }

    /// The calls that no tool message answers and no open interrupt names: the client's to run.
    pub fn pending_tool_calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.messages()
            .flat_map(Message::tool_calls)
            .filter(|call| {
                let names_it =
                    |interrupt: &Interrupt| interrupt.tool_call_id.as_ref() == Some(&call.id);
                self.tool_result(&call.id).is_none() && !self.interrupts.iter().any(names_it)
            })
    }

    /// Adds a message of the client's. A tool message goes behind its call, any other at the end.
    pub fn push(&mut self, message: Message) {
        self.history.insert(message);
    }

    /// Edits the list of messages in any way.
    pub fn edit_messages(&mut self, edit: impl FnOnce(&mut Vec<Message>)) {
        let mut messages = self.history.take();
        edit(&mut messages);
        self.history = History::new(messages);
    }

    /// How many messages, from the oldest on, are sure to be as they were at the last call.
    ///
    /// A program that stores the thread need write only the rest. The first call gives 0, and so
    /// does one after a `MESSAGES_SNAPSHOT` or [`edit_messages`](Self::edit_messages).
    pub fn checkpoint(&mut self) -> usize {
        self.history.checkpoint()
    }

    /// The input for the next run: the state, and every message but activities.
    pub fn input(&self, thread_id: impl Into<String>, run_id: impl Into<String>) -> RunAgentInput {
        let mut input = RunAgentInput::new(thread_id, run_id, Vec::new());
        for message in self.messages() {
            if message.role() != Role::Activity {
                input.messages.push(message.clone());
            }
        }
        if !self.state.is_null() {
            input.state = self.state.clone();
        }
        input
    }
}

impl Default for Thread {
    fn default() -> Self {
        Self::new(Vec::new(), Object::new().into())
    }
}

impl From<RunAgentInput> for Thread {
    fn from(input: RunAgentInput) -> Self {
        Self::new(input.messages, input.state)
    }
}

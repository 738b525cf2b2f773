//! What a client tells its listeners. No event shows which wire ran.

use std::rc::Rc;

use serde::Serialize;
use serde_json::Value;

use crate::error::Error;
use crate::model::{Attachment, Conversation, Message, ToolCall};

/// Names a turn from the send, through every pause, to its end. It exists before any server id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TurnId(pub u32);

/// The server's names for an answer. An id is empty until it is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AnswerIds {
    pub conversation_id: String,
    pub message_id: String,
}

/// An agent's request to run a function of the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Invocation {
    pub invocation_id: String,
    pub function_name: String,
    pub arguments: Value,
    pub conversation_id: String,
}

/// What a client function returned (`None` for `undefined`), or why it failed.
pub type FunctionOutcome = Result<Option<Value>, String>;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Turn(TurnId, TurnEvent),
    ConversationLoaded {
        thread: Rc<Conversation>,
        /// It was open already, and another tab has added to it.
        is_refresh: bool,
    },
    ActivityRecorded(Value),
    /// The server took the reply to a form or a confirmation, whoever gave it.
    CallAnswered {
        id: String,
        /// The call's new status: `completed`, `rejected` or `expired`.
        status: &'static str,
    },
    /// A request failed to reach the server (`false`), or the next one succeeded.
    Connection(bool),
    /// Another visitor now uses the client. What the last one left must go.
    IdentityChanged,
}

/// Each turn has exactly one [`TurnEvent::Ended`]. Only news of its functions, `Stopped` and `Empty` may follow it.
#[derive(Clone, Debug, PartialEq)]
pub enum TurnEvent {
    /// A frame's JSON text, before the events that it causes. Sent only on request.
    Frame(String),
    /// A stream has named its answer. A resumed turn says so again.
    Started(AnswerIds),
    /// Text to append.
    Chunk(String),
    /// The answer changed in a way that no other event tells: its text was replaced, or its
    /// agent, sources or follow-ups came.
    Revised(Box<Message>),
    /// The server's copies of the files that were sent with the question.
    QuestionStored(Vec<Attachment>),
    Title {
        conversation_id: String,
        title: String,
    },
    /// A new call, or the new state of the one with its id. Never a client function.
    ToolCall(Box<ToolCall>),
    FunctionInvoked(Invocation),
    FunctionHeld(Invocation),
    FunctionAnswered {
        invocation_id: String,
        outcome: FunctionOutcome,
    },
    /// The call with this id was answered in another tab or on another device.
    FunctionDropped(String),
    Paused {
        ids: AnswerIds,
        waiting: Vec<String>,
    },
    /// The agent has changed the shared state of this thread.
    StateChanged(String),
    /// The text is final. A title and follow-ups may still come.
    AnswerComplete(Box<Message>),
    /// The last stream has ended, with the status `DONE`, `ERROR` or `CANCELED`.
    Complete(Box<Message>),
    Stopped(AnswerIds),
    /// The paused turn was stopped or resumed elsewhere, so it is about to end here.
    Superseded,
    /// The request or its stream broke. What had arrived still stands.
    Failed(AnswerIds, Error),
    /// The answer had no text, call or follow-up.
    Empty(AnswerIds),
    /// The turn is over, and this is its answer: `CANCELED` if stopped, `ERROR` if it failed.
    Ended(Box<Message>),
}

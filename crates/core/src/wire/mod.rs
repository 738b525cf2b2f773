//! The protocols that the client speaks, behind one seam: a [`Wire`] turns each [`Operation`]
//! into a request, and a [`Decoder`] turns a stream into [`Update`]s.

pub mod ag_ui;
pub mod ago;
mod allowance;
mod errand;
mod request;

use serde_json::Value;

pub use errand::*;
pub use request::*;

use crate::config::Config;
use crate::error::Error;
use crate::event::FunctionOutcome;
use crate::model::{Agent, Attachment, Feedback, NewTicket, Source, Status, ToolCall, Upload};
use ago::{ContinueBody, SendBody};

/// Everything a client asks of a backend.
#[derive(Clone, Debug)]
pub enum Operation {
    Send(SendBody, Vec<Upload>),
    Continue(String, ContinueBody),
    Rejoin(String),
    Stop(String),
    SubmitResult {
        answer_id: String,
        call_id: String,
        outcome: FunctionOutcome,
    },
    SubmitToolCall(String, Value),
    /// Confirms (`true`) or rejects a tool call.
    DecideToolCall(String, bool),
    Conversations {
        page: Option<u32>,
        page_size: Option<u32>,
    },
    Conversation(String),
    Config,
    CreateTicket(NewTicket),
    Feedback(String, Feedback),
    Form(String),
    /// The key, unless empty, makes a repeated request count once.
    SubmitForm {
        name: String,
        values: Value,
        idempotency_key: String,
    },
}

/// How a wire carries an operation out.
pub enum Action {
    /// A request whose answer is one body.
    Fetch(Request, Expect),
    Stream(Request, Box<dyn Decoder>),
    /// No request is needed. The value has the shape that the AGO wire would give.
    Answer(Result<Value, Error>),
    Errand(Errand, Sequel),
}

impl Action {
    pub fn failed(error: Error) -> Self {
        Self::Answer(Err(error))
    }
}

/// What a 2xx body must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Json,
    JsonOrNothing,
}

pub trait Wire {
    fn plan(&mut self, operation: Operation, config: &Config) -> Action;

    /// The visitor has signed out.
    fn forget(&mut self) {}
}

/// Reads one stream. It decodes on demand, so a stop takes effect between any two updates.
pub trait Decoder {
    fn push(&mut self, bytes: &[u8]);

    /// No more bytes will come.
    fn finish(&mut self);

    /// With `report_frames`, each frame's updates follow an [`Update::Frame`].
    fn next(&mut self, report_frames: bool) -> Option<Update>;

    /// The answer is whole, so a connection that stays open and silent is soon closed.
    fn may_end_here(&self) -> bool {
        false
    }

    /// Rewords how the request ended.
    fn explain(&self, result: Result<Value, Error>) -> Result<Value, Error> {
        result
    }
}

/// One step of an answer, whichever wire brought it.
#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    Frame(String),
    MessageId(String),
    ConversationId(String),
    Title(String),
    Append(String),
    Replace(String),
    Agent(Agent),
    Sources(Vec<Source>),
    QuestionStored(Vec<Attachment>),
    /// Client functions too.
    ToolCall(Box<ToolCall>),
    FollowUps(Vec<String>),
    Status(Status),
    /// The answer waits for the results of these calls.
    Paused(Vec<String>),
    /// The pause waits for nothing.
    Resumable,
    /// The agent has changed the state that it shares with the page.
    StateChanged,
    /// For the site's developer.
    Warn(String),
    Failed(Error),
}

//! What passes between a [`Client`](super::Client) and its driver.

use serde_json::Value;

use super::Marker;
use crate::config::FunctionsMode;
use crate::error::Error;
use crate::event::{AnswerIds, Event, Invocation, TurnId};
use crate::model::{Message, Upload};
use crate::wire::ago::FunctionSchema;
use crate::wire::{Errand, Request};

/// Names a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RequestId(pub(super) u32);

/// Names a result that a caller awaits. Each is settled exactly once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PromiseId(pub(super) u32);

/// Names one run of a client function. The server's own id may come late, or never.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallId(pub(super) u32);

/// Names one request for a fresh token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RefreshId(pub(super) u32);

/// A visitor's message. An empty field is absent.
#[derive(Clone, Debug, Default)]
pub struct Outgoing {
    pub content: String,
    pub conversation_id: String,
    pub agent_id: String,
    pub files: Vec<Upload>,
    pub hidden: bool,
    pub functions_mode: Option<FunctionsMode>,
    /// Makes a repeated request count once.
    pub idempotency_key: String,
}

/// What the page offers an agent at this moment.
#[derive(Clone, Debug, Default)]
pub struct Page {
    /// Tells one page from the next.
    pub path: String,
    pub functions: Vec<FunctionSchema>,
    pub context: crate::json::Object,
}

/// How a client follows an answer that it did not ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejoin {
    /// As if it had: it runs the client functions and resumes after a pause.
    TakeOver,
    /// Another tab does that. The turn ends at a pause.
    Watch,
}

/// Something for the driver to do.
#[derive(Debug, PartialEq)]
pub enum Output {
    Emit(Event),
    Settle(PromiseId, Result<Reply, Error>),
    /// Answer with `handle_head`, `handle_bytes`, then `handle_end` or `handle_failure`.
    Fetch(RequestId, Request),
    Abort(RequestId),
    /// Answer with `handle_errand`.
    Errand(RequestId, Errand),
    /// Ask the page whether the call's arguments are valid, and whether it needs approval. Answer
    /// with `handle_invalid_call` or `handle_judgement`.
    Judge(CallId, Invocation),
    /// Acquire the lock with this key, which all tabs share. Answer with `handle_lock`.
    Lock(CallId, String),
    Unlock(String),
    /// Store the marker under this key, before the next output is carried out.
    Mark(String, Marker),
    /// Run the function. Answer with `handle_outcome`.
    Run(CallId, Invocation),
    /// Await the page's gate. Answer with `handle_gate_open`.
    AwaitGate(TurnId, AnswerIds),
    /// Ask the page for a fresh token. Answer with `handle_jwt`.
    RefreshJwt(RefreshId),
    /// For the site's developer.
    Warn(String),
}

#[derive(Debug, PartialEq)]
pub enum Reply {
    Answer(Box<Message>),
    /// In the shape of the AGO wire.
    Json(Value),
    Nothing,
}

//! Replying to an answer's calls.

use std::cell::Cell;

use leptos::prelude::*;
use sago_core::error::Error;
use sago_core::model::ToolCall;
use sago_core::transcript::{Key, Standing};
use serde_json::Value;

use super::Chat;
use super::tabs::News;

pub enum Reply {
    Decision(bool),
    Form(Value),
}

impl Chat {
    /// Answers a confirmation or a form.
    pub async fn reply(&self, id: &str, mut reply: Reply) -> Result<(), Error> {
        if let Reply::Decision(yes) = &mut reply {
            let was_tried = self.kept(id, Cell::<bool>::default).replace(true);
            if was_tried {
                *yes = self.stored_decision(id).await?.unwrap_or(*yes);
            }
        }
        self.replying_to.replace(id.into());
        let receipt = match reply {
            Reply::Form(data) => self.submit_call(id, data).await,
            Reply::Decision(yes) => self.client.decide_tool_call(id, yes).await,
        };
        if *self.replying_to.borrow() == id {
            self.replying_to.take();
        }
        receipt.map(drop)
    }

    /// The server has taken a reply, which the visitor or the page gave.
    pub(super) fn close_call(&self, id: &str, status: &str) {
        let transcript = self.transcript.borrow();
        let Some((answer, call)) = transcript.find_call(id) else {
            return;
        };
        let mut call = call.clone();
        drop(transcript);
        call.status = status.into();
        // The page's own reply leaves the visitor where they are.
        if *self.replying_to.borrow() == id {
            self.host.keep_focus();
            self.jump.notify();
        }
        self.settle_call(answer, &call);
    }

    /// Records a call as the visitor's reply has left it, here and in other tabs.
    pub fn settle_call(&self, answer: Key, call: &ToolCall) {
        self.edit(|transcript| transcript.settle_call(answer, call));
        self.tell_tabs(News::Changed);
    }

    /// A decision whose receipt was lost stands, whatever the visitor presses next.
    async fn stored_decision(&self, id: &str) -> Result<Option<bool>, Error> {
        let thread = match self.client.conversation(&self.conversation_id()).await {
            Ok(thread) => thread,
            // This backend keeps no history for the visitor.
            Err(error) if matches!(error.status, Some(403..=405)) => return Ok(None),
            Err(error) => return Err(error),
        };
        let mut calls = thread.messages().iter().flat_map(|it| &it.tool_calls);
        Ok(match calls.rfind(|call| call.id == id).map(Standing::of) {
            Some(Standing::Accepted) => Some(true),
            Some(Standing::Refused) => Some(false),
            _ => None,
        })
    }

    /// A server may refuse a form inside a successful response.
    pub async fn submit_call(&self, id: &str, data: Value) -> Result<Value, Error> {
        let receipt = self.client.submit_tool_call(id, data).await?;
        match receipt["status"] == "error" {
            true => Err(Error::refused_form(&receipt)),
            false => Ok(receipt),
        }
    }
}

//! The AG-UI wire.
//!
//! An AG-UI agent has one endpoint and need not remember anything, so this wire does the rest of a
//! chat server's work itself: it keeps the threads, takes results and decisions, and lists history.
//! One answer is one or more runs, with a pause between each two.

pub mod ask;
mod conclude;
mod expiry;
mod feedback;
mod files;
mod history;
mod inherited;
mod input;
mod pages;
mod platform;
mod projection;
mod receipts;
mod record;
mod repeats;
mod run;
mod settings;
mod shelf;
mod store;
mod stored;
mod sync;
mod ticket;
mod tracked;
mod turns;

use std::cell::RefCell;
use std::rc::Rc;

use serde::Serialize;
use serde_json::Value;

pub use platform::Platform;
pub use settings::Settings;

use super::{Action, Operation, Wire};
use crate::config::Config;
use crate::error::Error;
use store::Store;

/// The wire for a config that has an `agUiUrl`. Clones share one store.
#[derive(Clone)]
pub struct AgUi(Rc<RefCell<Store>>);

#[derive(Serialize)]
pub struct SharedState {
    pub state: Value,
    /// A patch from the agent did not apply, and no snapshot has replaced the state since.
    pub stale: bool,
}

impl AgUi {
    pub fn new(platform: Box<dyn Platform>) -> Self {
        Self(Rc::new(RefCell::new(Store::new(platform))))
    }

    /// The state shared with the agent in a thread. `""` names the thread last used.
    pub fn state(&self, conversation_id: &str, config: &Config) -> Result<SharedState, Error> {
        let mut store = self.0.borrow_mut();
        store.select(config);
        let Some(record) = store.named_or_current(conversation_id)? else {
            return Ok(SharedState {
                state: store.initial_state.clone(),
                stale: false,
            });
        };
        let thread = &record.borrow().thread;
        Ok(SharedState {
            state: thread.state.clone(),
            stale: thread.is_state_stale(),
        })
    }

    /// Replaces that state, and tells in which thread. With `""`, new threads start from it too.
    pub fn set_state(
        &self,
        state: Value,
        conversation_id: &str,
        config: &Config,
    ) -> Result<String, Error> {
        let mut store = self.0.borrow_mut();
        store.select(config);
        if conversation_id.is_empty() {
            store.initial_state = state.clone();
        }
        let Some(record) = store.named_or_current(conversation_id)? else {
            return Ok(String::new());
        };
        let mut record = record.borrow_mut();
        record.thread.set_state(state);
        store.save(&mut record);
        Ok(record.id.clone())
    }

    /// Stores what is not yet stored, and answers that are still streaming as cut off, for when the page is about to go.
    pub fn save_unfinished(&self) {
        self.0.borrow().save_unfinished();
    }

    fn carry_out(&self, operation: Operation, config: &Config) -> Result<Action, Error> {
        self.0.borrow_mut().select(config);
        let store = || self.0.borrow_mut();
        let answer = match operation {
            Operation::Send(body, files) => return self.send(body, files, config),
            Operation::Continue(id, body) => return self.continue_answer(&id, body, config),
            Operation::CreateTicket(ticket) => return ticket::create(ticket, &config.ag_ui),
            Operation::Feedback(id, feedback) => {
                return self.submit_feedback(id, feedback, &config.ag_ui);
            }
            Operation::Stop(id) => store().stop(&id),
            Operation::SubmitResult {
                answer_id,
                call_id,
                outcome,
            } => store().submit_result(&answer_id, &call_id, outcome)?,
            Operation::SubmitToolCall(id, values) => {
                store().submit_reply(&id, ask::Reply::Form(values))?
            }
            Operation::DecideToolCall(id, yes) => {
                store().submit_reply(&id, ask::Reply::Decision(yes))?
            }
            Operation::Conversations { page, page_size } => store().list(page, page_size),
            Operation::Conversation(id) => store().open(&id)?,
            Operation::Config => ticket::server_config(&config.ag_ui),
            Operation::Rejoin(_) => return Err(not_found("An AG-UI run cannot be rejoined.")),
            Operation::Form(_) | Operation::SubmitForm { .. } => {
                let message = "An AG-UI agent keeps no forms: give the form a schema, and a URL or a handler.";
                return Err(not_supported(message));
            }
        };
        Ok(Action::Answer(Ok(answer)))
    }
}

impl Wire for AgUi {
    fn plan(&mut self, operation: Operation, config: &Config) -> Action {
        self.carry_out(operation, config)
            .unwrap_or_else(Action::failed)
    }

    fn forget(&mut self) {
        self.0.borrow_mut().clear();
    }
}

fn not_found(message: &str) -> Error {
    Error::api(404, "not_found", message)
}

fn not_supported(message: &str) -> Error {
    Error::new(crate::error::Class::Usage, "not_supported", message)
}

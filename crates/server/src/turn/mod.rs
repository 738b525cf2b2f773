//! In-progress answers. A turn belongs to the server, not to a connection: it continues after its
//! visitor disconnects, and any number of streams may subscribe to it.
//!
//! Leases are acquired and looked up inside store transactions, so the registry and the database
//! agree. Whatever a client may act on (ids, tool calls, a status) is stored before it is sent.

mod activity;
mod begin;
pub mod frame_queue;
mod frames;
mod history;
mod interrupts;
mod live;
mod questions;
mod reducer;
mod registry;
mod replay;
mod replies;
mod requests;
mod retry;
mod runner;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sago_core::model::Status;

pub use begin::{Question, continue_answer, rejoin, start};
use frame_queue::FrameReceiver;
use live::LiveAnswer;
use registry::AnswerLease;
pub use registry::TurnRegistry;
pub use replies::expire_replies;
pub use requests::{get_message_id_of_call, get_resume_state};

use crate::agent;
use crate::config::Config;
use crate::error::Result;
use crate::file_links::FileLinks;
use crate::guard::TurnQuota;
use crate::store::{Db, Store};
use crate::tasks::Tasks;

/// The maximum number of agent runs for one answer. Each batch of client function calls takes one.
const MAX_ROUNDS: u32 = 10;

/// The state for starting, continuing, joining and stopping turns.
pub struct TurnService {
    pub config: Arc<Config>,
    pub store: Store,
    pub registry: TurnRegistry,
    pub quota: TurnQuota,
    pub file_links: FileLinks,
    pub agent_resources: agent::Resources,
    pub tasks: Tasks,
}

impl TurnService {
    /// [`Store::run`], for an operation that also needs the service.
    pub async fn transact<T: Send + 'static>(
        self: &Arc<Self>,
        operation: impl FnOnce(&Self, &Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let service = self.clone();
        self.store.run(move |db| operation(&service, db)).await
    }
}

/// Stops an answer, running or paused, and returns the status that it had.
/// By then it is stored as canceled, so a reload finds its text.
pub async fn stop(service: &Arc<TurnService>, owner: String, id: String) -> Result<Status> {
    let answer = id.clone();
    let found = service.transact(move |service, db| {
        let mut stored = db.get_message(&owner, &answer)?;
        if db.change_status(&answer, Status::WaitingClient, Status::Canceled)? {
            replies::cancel_replies(db, &mut stored)?;
        }
        Ok((
            stored.message.status,
            service.registry.find_live_answer(&stored),
        ))
    });
    let (status, live) = found.await?;
    if let Some(live) = live {
        live.stop.cancel();
        live.closed.cancelled().await;
        // It may have paused just before the stop reached it.
        let cancel = service
            .store
            .run(move |db| db.change_status(&id, Status::WaitingClient, Status::Canceled));
        cancel.await?;
    }
    Ok(status)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

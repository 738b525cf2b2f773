//! All that is stored, and all the SQL for it.
//!
//! Callers hand [`Store::run`] a closure over [`Db`]. It runs alone and atomically, and its result
//! comes back only once its changes are on disk. Closures that wait together share one commit.

mod agent_state;
mod conversations;
mod deliveries;
mod feedback;
mod files;
mod messages;
mod query;
mod schema;
mod sessions;
mod submissions;
mod tickets;
mod usage;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use rusqlite::{Connection, OpenFlags};
use tokio::sync::{Mutex, oneshot};

pub use agent_state::{AgentState, Pause, PendingRequest, RequestTarget};
pub use conversations::StoredConversation;
pub use deliveries::{Delivery, Subject};
pub use feedback::StoredFeedback;
pub use files::File;
pub use messages::StoredMessage;
pub use query::Filter;
use query::{Json, json};
pub use submissions::Submission;
pub use tickets::StoredTicket;

use crate::error::{ApiError, Result};

const MAX_BATCH: usize = 64;

/// Runs inside a savepoint. Returns whether to commit, and a callback to run after the commit.
type Job = Box<dyn FnOnce(&Db) -> (bool, CommitCallback) + Send>;
type CommitCallback = Box<dyn FnOnce()>;

enum Command {
    Run(Job),
    /// Moves the write-ahead log into the database, and empties it.
    Flush(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct Store {
    commands: mpsc::Sender<Command>,
    /// Held while a snapshot is open, since the log cannot be emptied then.
    path: Arc<Mutex<PathBuf>>,
}

pub struct Db(Connection);

impl Store {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let db = Db::new(schema::open(path)?)?;
        db.fail_unfinished()
            .map_err(|_| anyhow::anyhow!("cannot end the answers of the last run"))?;
        let (commands, queue) = mpsc::channel();
        std::thread::spawn(move || db.process_commands(&queue));
        let path = Arc::new(Mutex::new(path.to_owned()));
        Ok(Self { commands, path })
    }

    /// Operations run in call order, even if the future is dropped. `Err` rolls the operation back.
    pub fn run<T, F>(&self, operation: F) -> impl Future<Output = Result<T>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&Db) -> Result<T> + Send + 'static,
    {
        let (reply, outcome) = oneshot::channel();
        let _ = self.commands.send(Command::Run(Box::new(move |db| {
            let result = operation(db);
            (result.is_ok(), Box::new(move || drop(reply.send(result))))
        })));
        async {
            let lost = |_| Err(ApiError::internal("a change could not be stored"));
            outcome.await.unwrap_or_else(lost)
        }
    }

    /// For a long read. It sees the database as it was at one moment, and holds up no other work.
    pub async fn snapshot<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let path = self.path.clone().lock_owned().await;
        let reading = tokio::task::spawn_blocking(move || {
            let connection = Connection::open_with_flags(&*path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            connection.execute_batch("BEGIN")?;
            read(&Db::new(connection)?)
        });
        reading.await?
    }

    /// Waits for all earlier operations, then truncates the write-ahead log, so that it has no copy
    /// of deleted rows.
    pub async fn flush(&self) {
        let _no_snapshot = self.path.lock().await;
        let (done, flushed) = oneshot::channel();
        let _ = self.commands.send(Command::Flush(done));
        let _ = flushed.await;
    }
}

impl Db {
    fn process_commands(&self, queue: &mpsc::Receiver<Command>) {
        while let Ok(first) = queue.recv() {
            let (mut jobs, mut flushes) = (Vec::new(), Vec::new());
            for command in [first].into_iter().chain(queue.try_iter()).take(MAX_BATCH) {
                match command {
                    Command::Run(job) => jobs.push(job),
                    Command::Flush(done) => flushes.push(done),
                }
            }
            match self.commit(jobs) {
                Ok(callbacks) => callbacks.into_iter().for_each(|callback| callback()),
                Err(error) => {
                    tracing::error!("database: {error}");
                    let _ = self.0.execute_batch("ROLLBACK");
                }
            }
            for done in flushes {
                let _ = self.0.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
                let _ = done.send(());
            }
        }
    }

    fn commit(&self, jobs: Vec<Job>) -> rusqlite::Result<Vec<CommitCallback>> {
        let command = |sql| self.0.prepare_cached(sql)?.execute([]);
        let mut callbacks = Vec::new();
        command("BEGIN IMMEDIATE")?;
        for job in jobs {
            command("SAVEPOINT job")?;
            let outcome = catch_unwind(AssertUnwindSafe(|| job(self))).ok();
            if !matches!(outcome, Some((true, _))) {
                command("ROLLBACK TO job")?;
            }
            command("RELEASE job")?;
            callbacks.extend(outcome.map(|(_, callback)| callback));
        }
        command("COMMIT")?;
        Ok(callbacks)
    }
}

//! Tasks that outlive the request that started them, and their graceful shutdown.

use std::time::Duration;

use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

#[derive(Clone, Default)]
pub struct Tasks {
    /// The tasks that a shutdown waits for.
    pub tracker: TaskTracker,
    /// Cancelled when the grace period ends. A running answer then fails, and its text is stored.
    pub shutdown: CancellationToken,
}

impl Tasks {
    /// Waits up to `grace_period` for the tasks, then cancels `shutdown` and waits for the rest.
    pub async fn shut_down(&self, grace_period: Duration) {
        self.tracker.close();
        let _ = timeout(grace_period, self.tracker.wait()).await;
        self.shutdown.cancel();
        self.tracker.wait().await;
    }
}

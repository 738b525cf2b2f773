//! Time. Timestamps are milliseconds since the Unix epoch.

use std::pin::Pin;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use sago_core::model::Timestamp;
use tokio::time::{Instant, Sleep, sleep};

pub const DAY: i64 = 24 * 60 * 60 * 1000;

pub fn now() -> i64 {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH);
    elapsed.unwrap_or_default().as_millis() as i64
}

pub fn format_iso(at: i64) -> String {
    let time = UNIX_EPOCH + Duration::from_millis(at.unsigned_abs());
    humantime::format_rfc3339_millis(time).to_string()
}

pub fn to_timestamp(at: i64) -> Timestamp {
    Timestamp::Iso(format_iso(at))
}

/// A timeout for each of many consecutive waits. Resetting one timer costs less than creating one
/// for each token.
pub struct IdleTimeout {
    limit: Duration,
    timer: Pin<Box<Sleep>>,
}

impl IdleTimeout {
    pub fn new(limit: Duration) -> Self {
        Self {
            limit,
            timer: Box::pin(sleep(limit)),
        }
    }

    /// Returns `None` if `work` does not complete within the timeout.
    pub async fn wait<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        self.timer.as_mut().reset(Instant::now() + self.limit);
        tokio::select! {
            biased;
            output = work => Some(output),
            () = &mut self.timer => None,
        }
    }
}

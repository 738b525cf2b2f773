//! The time with which the constructors of [`Event`](crate::Event) stamp it.

use std::sync::OnceLock;
use std::time::{SystemTime, UNIX_EPOCH};

static CLOCK: OnceLock<fn() -> i64> = OnceLock::new();

/// Supplies the clock, in milliseconds since 1970. Only the first call counts, and returns true.
///
/// `wasm32-unknown-unknown` has no clock of its own, so events there have no timestamp without it.
pub fn set(clock: fn() -> i64) -> bool {
    CLOCK.set(clock).is_ok()
}

/// Milliseconds since 1970, if there is a clock.
pub fn now() -> Option<i64> {
    match CLOCK.get() {
        Some(clock) => Some(clock()),
        None if cfg!(target_os = "unknown") => None,
        None => {
            let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
            elapsed.as_millis().try_into().ok()
        }
    }
}

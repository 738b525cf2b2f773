use std::num::NonZeroU32;
use std::time::Duration;

use serde::Deserialize;

const MIB: usize = 1 << 20;

/// What one address, one request and the whole site may use.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub requests_per_minute: NonZeroU32,
    pub messages_per_minute: NonZeroU32,
    pub tickets_per_hour: NonZeroU32,
    pub upload_mib_per_hour: NonZeroU32,
    pub model_turns_per_day: u32,
    model_turns_per_address: Option<u32>,
    pub message_chars: usize,
    pub thread_messages: usize,
    pub body_kib: usize,
    pub files: usize,
    pub file_mib: usize,
    pub file_link_seconds: u32,
    idle_seconds: NonZeroU32,
}

impl Limits {
    /// How long a connection may keep the server waiting.
    pub fn get_idle_timeout(&self) -> Duration {
        Duration::from_secs(self.idle_seconds.get().into())
    }

    /// The model turns that one address may use in a day: by default a tenth of the site's.
    pub fn get_turn_share(&self) -> u32 {
        self.model_turns_per_address
            .unwrap_or(self.model_turns_per_day.div_ceil(10))
    }

    pub fn body_bytes(&self) -> usize {
        self.body_kib.saturating_mul(1024)
    }

    pub fn file_bytes(&self) -> usize {
        self.file_mib.saturating_mul(MIB)
    }

    /// The largest request that carries files.
    pub fn upload_bytes(&self) -> usize {
        let files = self.files.saturating_mul(self.file_bytes());
        files.saturating_add(self.body_bytes())
    }
}

impl Default for Limits {
    fn default() -> Self {
        let positive = |count| NonZeroU32::new(count).expect("it is not zero");
        Self {
            requests_per_minute: positive(600),
            messages_per_minute: positive(30),
            tickets_per_hour: positive(20),
            upload_mib_per_hour: positive(250),
            model_turns_per_day: 2000,
            model_turns_per_address: None,
            message_chars: 32_000,
            thread_messages: 400,
            body_kib: 1024,
            files: 5,
            file_mib: 10,
            file_link_seconds: 24 * 60 * 60,
            idle_seconds: positive(30),
        }
    }
}

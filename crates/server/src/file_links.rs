//! Signed, expiring URLs for uploaded files.

use std::sync::Arc;

use sago_core::model::Attachment;

use crate::keys::{Keys, compute_expiry};

const PURPOSE: &str = "file";

#[derive(Clone)]
pub struct FileLinks {
    keys: Arc<Keys>,
    lifetime_seconds: u32,
}

impl FileLinks {
    pub fn new(keys: Arc<Keys>, lifetime_seconds: u32) -> Self {
        Self {
            keys,
            lifetime_seconds,
        }
    }

    /// Sets the `url` of each of `files` to a signed link under `base_url`.
    pub fn sign_all(&self, base_url: &str, files: &mut [Attachment]) {
        let expiry = compute_expiry(self.lifetime_seconds);
        for file in files {
            let pass = self.keys.issue_pass(PURPOSE, &file.id, expiry);
            file.url = Some(format!("{base_url}/files/{}?pass={pass}", file.id));
        }
    }

    /// Whether `pass` was issued for `file_id` and has not expired.
    pub fn verify_pass(&self, file_id: &str, pass: &str) -> bool {
        self.keys.verify_pass(PURPOSE, file_id, pass).is_some()
    }
}

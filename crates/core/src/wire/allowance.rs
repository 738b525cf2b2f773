//! How much one stream may add to an answer beside its text.

use crate::error::Error;

/// Tool data or reasoning without end would fill the memory that all clients of a page share.
const MAX_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Allowance {
    spent: usize,
}

impl Allowance {
    pub fn spend(&mut self, bytes: usize) -> Result<(), Error> {
        self.spent += bytes;
        let message = "The answer's tool data and reasoning are larger than 64 MiB.";
        match self.spent > MAX_BYTES {
            true => Err(Error::stream(message)),
            false => Ok(()),
        }
    }

    /// For bytes that have been replaced.
    pub fn refund(&mut self, bytes: usize) {
        self.spent -= bytes;
    }
}

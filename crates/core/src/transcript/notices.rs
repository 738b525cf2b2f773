//! Notices of how a form collector's submit stands.

use super::{Entry, Transcript};

#[derive(Clone, Debug, PartialEq)]
pub struct FormNotice {
    pub form_name: String,
    pub state: SubmitState,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubmitState {
    Submitted,
    Retrying,
    Failed,
    /// Failed, and the collector still has a complete set of values.
    Retryable,
}

impl SubmitState {
    /// `name` is the variant's name in lower case. Any other reads as `Failed`.
    pub fn parse(name: &str) -> Self {
        match name {
            "submitted" => Self::Submitted,
            "retrying" => Self::Retrying,
            "retryable" => Self::Retryable,
            _ => Self::Failed,
        }
    }
}

impl Transcript {
    /// Adds `notice` to the last entry. It replaces the same form's earlier notices, except those of a success.
    pub fn add_notice(&mut self, notice: FormNotice) {
        let is_superseded = |earlier: &FormNotice| {
            earlier.form_name == notice.form_name && earlier.state != SubmitState::Submitted
        };
        for index in 0..self.entries.len() {
            if self.entries[index].notices.iter().any(is_superseded) {
                self.revise(self.entries[index].key, &mut |entry| {
                    entry.notices.retain(|earlier| !is_superseded(earlier));
                });
            }
        }
        let last = self.entries.last().map(|entry| entry.key);
        let key = last.unwrap_or_else(|| self.push(Entry::default()));
        self.revise(key, &mut |entry| entry.notices.push(notice.clone()));
    }
}

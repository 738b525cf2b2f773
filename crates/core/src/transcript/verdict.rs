//! The thumbs under an answer. One rating is posted at a time, so the server ends with the last.

use crate::model::{Feedback, Rating};

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// The thumb that shows as pressed.
    pub rating: Option<Rating>,
    pub report: Report,
    /// The last thumb was undone, as the server did not take it.
    pub has_failed: bool,
    accepted: Option<Rating>,
    is_posting: bool,
}

/// The question of what went wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Report {
    #[default]
    Closed,
    Asking,
    Sent,
}

impl Verdict {
    pub(super) fn restore(stored: Option<&Feedback>) -> Self {
        let mut restored = Self::default();
        restored.adopt(stored);
        restored
    }

    /// Shows the backend's rating, unless a newer one is being posted or is due to be.
    pub(super) fn adopt(&mut self, stored: Option<&Feedback>) {
        if !self.is_posting && self.rating == self.accepted {
            self.accepted = stored.map(|feedback| feedback.rating);
            self.rating = self.accepted;
        }
    }

    pub fn press(&mut self, rating: Rating, asks_why: bool) {
        self.rating = Some(rating);
        self.has_failed = false;
        self.report = match (rating, self.report) {
            (Rating::Negative, Report::Sent) => Report::Sent,
            (Rating::Negative, _) if asks_why => Report::Asking,
            _ => Report::Closed,
        };
    }

    /// The rating to post now. Its outcome must go to [`posted`](Self::posted).
    pub fn take_post(&mut self) -> Option<Rating> {
        let is_due = !self.is_posting && self.rating != self.accepted;
        self.is_posting |= is_due;
        self.rating.filter(|_| is_due)
    }

    pub fn posted(&mut self, rating: Rating, was_accepted: bool) {
        self.is_posting = false;
        if was_accepted {
            self.accepted = Some(rating);
        } else if self.rating == Some(rating) {
            self.rating = self.accepted;
            self.has_failed = true;
        }
    }

    /// The server has taken the reasons, and with them a thumbs-down.
    pub fn reported(&mut self) {
        self.accepted = Some(Rating::Negative);
        self.has_failed = false;
        if self.report == Report::Asking {
            (self.rating, self.report) = (self.accepted, Report::Sent);
        }
    }
}

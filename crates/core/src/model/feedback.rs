use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::json::lenient;

pub const FEEDBACK_REASONS: [&str; 4] = [
    "inaccurate",
    "incomplete",
    "information_not_found",
    "technical_issue",
];

const MAX_COMMENT_CHARS: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rating {
    Positive,
    Negative,
}

/// A visitor's verdict on one answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feedback {
    pub rating: Rating,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub comment: String,
}

impl Feedback {
    /// For `deserialize_with`. Another backend's field of this name may have any shape, which reads as `None`.
    pub(super) fn deserialize_optional<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Self>, D::Error> {
        Ok(lenient(&Value::deserialize(deserializer)?))
    }

    /// Fills in what a second rating omits from the `stored` one: its comment, and its reasons if the rating is the same.
    pub fn inherit_details(&mut self, stored: &Self) {
        if self.comment.is_empty() {
            self.comment.clone_from(&stored.comment);
        }
        if self.reasons.is_empty() && self.rating == stored.rating {
            self.reasons.clone_from(&stored.reasons);
        }
    }

    /// Drops repeated reasons, trims the comment and cuts it at 5,000 characters.
    pub fn new(rating: Rating, reasons: &[String], comment: &str) -> Self {
        let mut distinct = Vec::new();
        for reason in reasons {
            if !distinct.contains(reason) {
                distinct.push(reason.clone());
            }
        }
        Self {
            rating,
            reasons: distinct,
            comment: comment.trim().chars().take(MAX_COMMENT_CHARS).collect(),
        }
    }
}

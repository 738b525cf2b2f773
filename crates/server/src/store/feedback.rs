use sago_core::model::Feedback;

use super::{Db, Filter, Json, json};
use crate::clock;
use crate::error::Result;

pub struct StoredFeedback {
    pub owner: String,
    pub conversation_id: String,
    pub message_id: String,
    /// The text that was rated.
    pub answer: String,
    pub feedback: Feedback,
    pub created_at: i64,
}

impl Db {
    /// Stores one record for each message. An empty `comment` keeps the stored comment, and empty
    /// `reasons` keep the stored reasons unless the rating changes.
    pub fn put_feedback(&self, message_id: &str, mut feedback: Feedback) -> Result<()> {
        if let Some(stored) = self.get_feedback(message_id)? {
            feedback.inherit_details(&stored);
            if feedback == stored {
                return Ok(());
            }
        }
        let sql = "REPLACE INTO feedback VALUES (?, ?, ?)";
        self.execute(sql, (message_id, Json(feedback), clock::now()))
            .map(drop)
    }

    pub fn get_feedback(&self, message_id: &str) -> Result<Option<Feedback>> {
        let sql = "SELECT body FROM feedback WHERE message_id = ?";
        self.query_one(sql, [message_id], |row| json(row, "body"))
    }

    pub fn list_feedback(&self, filter: &Filter) -> Result<Vec<StoredFeedback>> {
        let select = "SELECT feedback.*, owner, thread_id, messages.body ->> 'content' AS answer
                      FROM feedback JOIN messages ON messages.id = message_id
                      JOIN threads ON threads.id = thread_id";
        let text = "concat_ws(' ', owner, feedback.body, answer)";
        self.list([select, text, "feedback.created_at"], filter, |row| {
            Ok(StoredFeedback {
                owner: row.get("owner")?,
                conversation_id: row.get("thread_id")?,
                message_id: row.get("message_id")?,
                answer: row.get("answer")?,
                feedback: json(row, "body")?,
                created_at: row.get("created_at")?,
            })
        })
    }
}

use std::collections::HashMap;

use rusqlite::Row;
use sago_core::model::{Message, Status};
use serde_json::Value;

use super::{AgentState, Db, Json, json};
use crate::error::{ApiError, Result};

const SELECT: &str = "
    SELECT messages.*,
        (SELECT json_group_object(call_id, data) FROM replies WHERE message_id = messages.id) AS replies
    FROM messages JOIN threads ON threads.id = thread_id";

#[derive(Clone, Default)]
pub struct StoredMessage {
    pub conversation_id: String,
    /// On an answer, the question.
    pub question_id: Option<String>,
    pub message: Message,
    pub agent_state: AgentState,
    /// What was submitted to its tool calls, by their ids.
    pub replies: HashMap<String, Value>,
}

impl StoredMessage {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let mut message: Message = json(row, "body")?;
        message.status = read_status(row)?;
        // Replies stay text in the query: SQLite need not parse what a visitor wrote.
        let replies: HashMap<String, String> = json(row, "replies")?;
        let parse = |(id, text): (_, String)| (id, serde_json::from_str(&text).unwrap_or_default());
        Ok(Self {
            conversation_id: row.get("thread_id")?,
            question_id: row.get("question_id")?,
            message,
            agent_state: json(row, "memory")?,
            replies: replies.into_iter().map(parse).collect(),
        })
    }
}

fn read_status(row: &Row) -> rusqlite::Result<Status> {
    Ok(Status::parse(row.get_ref("status")?.as_str()?).unwrap_or_default())
}

impl Db {
    pub fn add_message(&self, stored: &StoredMessage, idempotency_key: Option<&str>) -> Result<()> {
        let message = &stored.message;
        let params = (
            &message.id,
            &stored.conversation_id,
            &stored.question_id,
            idempotency_key,
            message.status.as_str(),
            Json(message),
            Json(&stored.agent_state),
        );
        let sql = "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)";
        self.execute(sql, params).map(drop)
    }

    /// Saves an in-progress answer. If `agent_state` is `None`, the stored one is unchanged.
    pub fn save_answer(&self, message: &Message, agent_state: Option<&AgentState>) -> Result<()> {
        let sql = "UPDATE messages SET status = ?, body = ?, memory = coalesce(?, memory)
                   WHERE id = ? AND status = 'IN_PROGRESS'";
        let status = message.status.as_str();
        let params = (status, Json(message), agent_state.map(Json), &message.id);
        self.execute(sql, params).map(drop)
    }

    pub fn save_agent_state(&self, id: &str, agent_state: &AgentState) -> Result<()> {
        let sql = "UPDATE messages SET memory = ? WHERE id = ?";
        self.execute(sql, (Json(agent_state), id)).map(drop)
    }

    /// Changes the status if it is still `from`, and says whether it was.
    pub fn change_status(&self, id: &str, from: Status, to: Status) -> Result<bool> {
        let sql = "UPDATE messages SET status = ? WHERE id = ? AND status = ?";
        Ok(self.execute(sql, (to.as_str(), id, from.as_str()))? > 0)
    }

    /// No answer outlives the process that was writing it.
    pub(super) fn fail_unfinished(&self) -> Result<usize> {
        let sql = "UPDATE messages SET status = 'ERROR' WHERE status = 'IN_PROGRESS'";
        self.execute(sql, [])
    }

    pub fn delete_message(&self, id: &str) -> Result<()> {
        let sql = "DELETE FROM messages WHERE id = ?";
        self.execute(sql, [id]).map(drop)
    }

    pub fn get_message(&self, owner: &str, id: &str) -> Result<StoredMessage> {
        let sql = format!("{SELECT} WHERE messages.id = ? AND owner = ?");
        let message = self.query_one(&sql, [id, owner], StoredMessage::read)?;
        message.ok_or_else(|| ApiError::not_found("message"))
    }

    pub fn find_answer_by_key(&self, owner: &str, key: &str) -> Result<Option<StoredMessage>> {
        let sql = format!("{SELECT} WHERE idempotency_key = ? AND owner = ?");
        self.query_one(&sql, [key, owner], StoredMessage::read)
    }

    /// Oldest first.
    pub fn list_messages(&self, conversation_id: &str) -> Result<Vec<StoredMessage>> {
        let sql = format!("{SELECT} WHERE thread_id = ? ORDER BY position");
        self.query_all(&sql, [conversation_id], StoredMessage::read)
    }

    /// Returns the messages up to `id`, oldest first. They are read backwards from `id` until
    /// `is_enough` returns true.
    pub fn list_messages_up_to(
        &self,
        conversation_id: &str,
        id: &str,
        mut is_enough: impl FnMut(&StoredMessage) -> bool,
    ) -> Result<Vec<StoredMessage>> {
        let sql = format!(
            "{SELECT} WHERE thread_id = ? AND position <= (SELECT position FROM messages WHERE id = ?)
             ORDER BY position DESC"
        );
        let mut statement = self.0.prepare_cached(&sql)?;
        let mut messages = Vec::new();
        for stored in statement.query_map([conversation_id, id], StoredMessage::read)? {
            messages.push(stored?);
            if messages.last().is_some_and(&mut is_enough) {
                break;
            }
        }
        messages.reverse();
        Ok(messages)
    }

    pub fn count_messages(&self, conversation_id: &str) -> Result<i64> {
        self.count(
            "SELECT count(*) FROM messages WHERE thread_id = ?",
            [conversation_id],
        )
    }

    pub fn find_last_message_id(&self, conversation_id: &str) -> Result<Option<String>> {
        let sql = "SELECT id FROM messages WHERE thread_id = ? ORDER BY position DESC";
        self.query_one(sql, [conversation_id], |row| row.get(0))
    }

    pub fn replace_reply(&self, message_id: &str, call_id: &str, data: &Value) -> Result<()> {
        let sql = "UPDATE replies SET data = ? WHERE message_id = ? AND call_id = ?";
        self.execute(sql, (Json(data), message_id, call_id))
            .map(drop)
    }

    /// The first reply to a call stays, so a repeat is harmless.
    pub fn add_reply(&self, message_id: &str, call_id: &str, data: &Value) -> Result<()> {
        let sql = "INSERT INTO replies VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        self.execute(sql, (message_id, call_id, Json(data)))
            .map(drop)
    }
}

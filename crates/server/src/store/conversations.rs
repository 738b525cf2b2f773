use rusqlite::Row;
use sago_core::model::Conversation;

use super::{Db, Filter};
use crate::clock;
use crate::error::{ApiError, Result};

pub struct StoredConversation {
    pub id: String,
    pub owner: String,
    pub title: String,
    pub created_at: i64,
    pub last_message_at: i64,
}

impl StoredConversation {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            owner: row.get("owner")?,
            title: row.get("title")?,
            created_at: row.get("created_at")?,
            last_message_at: row.get("last_message_at")?,
        })
    }
}

impl From<StoredConversation> for Conversation {
    fn from(conversation: StoredConversation) -> Self {
        Self {
            id: conversation.id,
            title: conversation.title,
            created_at: Some(clock::to_timestamp(conversation.created_at)),
            last_message_at: Some(clock::to_timestamp(conversation.last_message_at)),
            messages: None,
        }
    }
}

impl Db {
    /// Creates the conversation, or updates its `last_message_at`. The first non-empty title is
    /// final.
    pub fn upsert_conversation(&self, id: &str, owner: &str, title: &str) -> Result<()> {
        let sql = "INSERT INTO threads VALUES (?1, ?2, ?3, ?4, ?4) ON CONFLICT DO UPDATE
                   SET last_message_at = ?4, title = iif(title = '', ?3, title)";
        self.execute(sql, (id, owner, title, clock::now()))
            .map(drop)
    }

    pub fn get_conversation_of_any_owner(&self, id: &str) -> Result<StoredConversation> {
        let conversation = self.query_one(
            "SELECT * FROM threads WHERE id = ?",
            [id],
            StoredConversation::read,
        )?;
        conversation.ok_or_else(|| ApiError::not_found("conversation"))
    }

    /// Fails with 404 if the conversation does not exist or has another owner.
    pub fn get_conversation(&self, owner: &str, id: &str) -> Result<StoredConversation> {
        let conversation = self.get_conversation_of_any_owner(id)?;
        (conversation.owner == owner)
            .then_some(conversation)
            .ok_or_else(|| ApiError::not_found("conversation"))
    }

    pub fn list_conversations(&self, filter: &Filter) -> Result<Vec<StoredConversation>> {
        let newest = "last_message_at DESC, rowid";
        let text = "concat_ws(' ', title, owner,
                    (SELECT group_concat(body ->> 'content', ' ') FROM messages WHERE thread_id = threads.id))";
        let query = ["SELECT * FROM threads", text, newest];
        self.list(query, filter, StoredConversation::read)
    }

    /// Deletes all data of `owner`.
    pub fn delete_visitor(&self, owner: &str) -> Result<()> {
        for table in ["tickets", "submissions", "threads"] {
            self.execute(&format!("DELETE FROM {table} WHERE owner = ?"), [owner])?;
        }
        Ok(())
    }

    pub fn count_conversations(&self, owner: &str) -> Result<i64> {
        self.count("SELECT count(*) FROM threads WHERE owner = ?", [owner])
    }
}

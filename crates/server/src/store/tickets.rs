use rusqlite::Row;
use sago_core::model::CustomField;

use super::{Db, File, Filter, Json, json};
use crate::error::{ApiError, Result};

#[derive(Default)]
pub struct StoredTicket {
    pub id: i64,
    pub owner: String,
    pub conversation_id: Option<String>,
    pub email: String,
    pub email_verified: bool,
    pub subject: String,
    pub body: String,
    pub priority: String,
    pub typology: String,
    pub custom_fields: Vec<CustomField>,
    pub closed: bool,
    pub created_at: i64,
}

impl StoredTicket {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            owner: row.get("owner")?,
            conversation_id: row.get("thread_id")?,
            email: row.get("email")?,
            email_verified: row.get("email_verified")?,
            subject: row.get("subject")?,
            body: row.get("body")?,
            priority: row.get("priority")?,
            typology: row.get("typology")?,
            custom_fields: json(row, "custom_fields")?,
            closed: row.get("closed")?,
            created_at: row.get("created_at")?,
        })
    }
}

impl Db {
    /// Returns the ticket's number.
    pub fn add_ticket(
        &self,
        ticket: &StoredTicket,
        idempotency_key: Option<&str>,
        files: &[File],
    ) -> Result<i64> {
        let params = (
            &ticket.owner,
            &ticket.conversation_id,
            idempotency_key,
            &ticket.email,
            ticket.email_verified,
            &ticket.subject,
            &ticket.body,
            &ticket.priority,
            &ticket.typology,
            Json(&ticket.custom_fields),
            ticket.created_at,
        );
        let sql = "INSERT INTO tickets VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?)";
        self.execute(sql, params)?;
        let id = self.0.last_insert_rowid();
        self.add_files(None, Some(id), files)?;
        Ok(id)
    }

    /// Gives a ticket the answers of `later`, and those of `files` that it lacks. Returns whether that changed it.
    pub fn revise_ticket(&self, id: i64, later: &StoredTicket, files: &[File]) -> Result<bool> {
        let params = (
            id,
            &later.email,
            later.email_verified,
            &later.subject,
            &later.body,
            &later.priority,
            &later.typology,
            Json(&later.custom_fields),
        );
        let answers = "(email, email_verified, subject, body, priority, typology, custom_fields)";
        let given = "(?2, ?3, ?4, ?5, ?6, ?7, ?8)";
        let sql = format!(
            "UPDATE tickets SET {answers} = {given} WHERE id = ?1 AND {answers} IS NOT {given}"
        );
        let has_new_answers = self.execute(&sql, params)? > 0;

        let mut has_new_files = false;
        for file in files {
            let sql = "SELECT count(*) FROM files WHERE ticket_id = ? AND name = ? AND bytes = ?";
            if self.count(sql, (id, &file.attachment.name, &file.bytes))? == 0 {
                self.add_files(None, Some(id), std::slice::from_ref(file))?;
                has_new_files = true;
            }
        }
        Ok(has_new_answers || has_new_files)
    }

    pub fn find_ticket_by_key(&self, owner: &str, key: &str) -> Result<Option<i64>> {
        let sql = "SELECT id FROM tickets WHERE owner = ? AND idempotency_key = ?";
        self.query_one(sql, [owner, key], |row| row.get(0))
    }

    pub fn get_ticket(&self, id: i64) -> Result<StoredTicket> {
        let sql = "SELECT * FROM tickets WHERE id = ?";
        let ticket = self.query_one(sql, [id], StoredTicket::read)?;
        ticket.ok_or_else(|| ApiError::not_found("ticket"))
    }

    pub fn owns_ticket(&self, owner: &str, id: i64) -> Result<bool> {
        let sql = "SELECT count(*) FROM tickets WHERE id = ? AND owner = ?";
        Ok(self.count(sql, (id, owner))? > 0)
    }

    pub fn list_tickets(&self, filter: &Filter) -> Result<Vec<StoredTicket>> {
        let text = "concat_ws(' ', '#' || id, owner, email, subject, body, custom_fields)";
        let query = ["SELECT * FROM tickets", text, "id"];
        self.list(query, filter, StoredTicket::read)
    }

    pub fn count_open_tickets(&self) -> Result<i64> {
        self.count("SELECT count(*) FROM tickets WHERE NOT closed", [])
    }

    pub fn set_ticket_closed(&self, id: i64, closed: bool) -> Result<()> {
        let sql = "UPDATE tickets SET closed = ? WHERE id = ?";
        self.execute(sql, (closed, id)).map(drop)
    }
}

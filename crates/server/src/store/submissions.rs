use rusqlite::Row;
use sago_core::json::Object;
use serde_json::Value;

use super::{Db, Filter, Json, json};
use crate::clock;
use crate::error::{ApiError, Result};

/// The values of a relayed form.
pub struct Submission {
    pub id: i64,
    pub owner: String,
    pub form: String,
    pub values: Object,
    pub created_at: i64,
}

impl Submission {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            owner: row.get("owner")?,
            form: row.get("form")?,
            values: json(row, "body")?,
            created_at: row.get("created_at")?,
        })
    }
}

impl Db {
    /// `result` is what the form's receiver answered.
    pub fn add_submission(
        &self,
        owner: &str,
        form: &str,
        values: &Object,
        idempotency_key: Option<&str>,
        result: &Value,
    ) -> Result<i64> {
        let sql = "INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?)";
        let params = (
            owner,
            form,
            Json(values),
            clock::now(),
            idempotency_key,
            Json(result),
        );
        self.execute(sql, params)?;
        Ok(self.0.last_insert_rowid())
    }

    /// The result of the submission that had this key. No key matches none.
    pub fn find_submission_result(&self, owner: &str, key: Option<&str>) -> Result<Option<Value>> {
        let sql = "SELECT result FROM submissions WHERE owner = ? AND idempotency_key = ?";
        self.query_one(sql, (owner, key), |row| json(row, "result"))
    }

    pub fn get_submission(&self, id: i64) -> Result<Submission> {
        let sql = "SELECT * FROM submissions WHERE id = ?";
        let submission = self.query_one(sql, [id], Submission::read)?;
        submission.ok_or_else(|| ApiError::not_found("form"))
    }

    pub fn list_submissions(&self, filter: &Filter) -> Result<Vec<Submission>> {
        let text = "concat_ws(' ', owner, form, body)";
        let query = ["SELECT * FROM submissions", text, "id"];
        self.list(query, filter, Submission::read)
    }
}

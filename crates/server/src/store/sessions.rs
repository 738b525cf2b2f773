//! The inbox's sessions.

use super::Db;
use crate::clock;
use crate::error::Result;

impl Db {
    /// Also deletes the sessions that have expired.
    pub fn add_session(&self, id: &str, lifetime_seconds: u32) -> Result<()> {
        let now = clock::now();
        self.execute("DELETE FROM inbox_sessions WHERE expires_at <= ?", [now])?;
        let expires_at = now + i64::from(lifetime_seconds) * 1000;
        self.execute("INSERT INTO inbox_sessions VALUES (?, ?)", (id, expires_at))
            .map(drop)
    }

    pub fn has_session(&self, id: &str) -> Result<bool> {
        let sql = "SELECT count(*) FROM inbox_sessions WHERE id = ? AND expires_at > ?";
        Ok(self.count(sql, (id, clock::now()))? > 0)
    }

    pub fn delete_session(&self, id: &str) -> Result<()> {
        self.execute("DELETE FROM inbox_sessions WHERE id = ?", [id])
            .map(drop)
    }
}

use super::Db;
use crate::error::Result;

impl Db {
    /// Counts one model turn and returns true, unless `day` already has `limit` turns.
    pub fn try_spend_model_turn(&self, day: i64, limit: u32) -> Result<bool> {
        let count = 1 + self.count("SELECT count FROM model_turns WHERE day = ?", [day])?;
        if count > i64::from(limit) {
            return Ok(false);
        }
        if count == i64::from(limit) {
            tracing::warn!("reached `limits.model_turns_per_day` ({limit}) for today");
        }
        self.execute("REPLACE INTO model_turns VALUES (?, ?)", [day, count])?;
        Ok(true)
    }
}

//! The webhook's queue. An event joins it in the commit that stores its subject.

use super::Db;
use crate::error::Result;
use crate::{clock, text};

#[derive(Clone, Copy)]
pub enum Subject {
    Ticket(i64),
    RevisedTicket(i64),
    Submission(i64),
}

pub struct Delivery {
    pub id: String,
    pub subject: Subject,
    pub attempts: u32,
    pub due_at: i64,
}

impl Db {
    pub fn queue_delivery(&self, subject: Subject) -> Result<()> {
        let (ticket, submission) = match subject {
            Subject::Ticket(id) | Subject::RevisedTicket(id) => (Some(id), None),
            Subject::Submission(id) => (None, Some(id)),
        };
        let is_revision = matches!(subject, Subject::RevisedTicket(_));
        let params = (
            text::new_id(),
            ticket,
            submission,
            clock::now(),
            is_revision,
        );
        let sql = "INSERT INTO deliveries VALUES (?, ?, ?, 0, ?, ?)";
        self.execute(sql, params).map(drop)
    }

    /// The one that is due first.
    pub fn find_next_delivery(&self) -> Result<Option<Delivery>> {
        let sql = "SELECT * FROM deliveries ORDER BY due_at, rowid LIMIT 1";
        self.query_one(sql, [], |row| {
            Ok(Delivery {
                id: row.get("id")?,
                subject: match row.get("ticket_id")? {
                    Some(id) if row.get("is_revision")? => Subject::RevisedTicket(id),
                    Some(id) => Subject::Ticket(id),
                    None => Subject::Submission(row.get("submission_id")?),
                },
                attempts: row.get("attempts")?,
                due_at: row.get("due_at")?,
            })
        })
    }

    pub fn postpone_delivery(&self, id: &str, due_at: i64) -> Result<()> {
        let sql = "UPDATE deliveries SET attempts = attempts + 1, due_at = ? WHERE id = ?";
        self.execute(sql, (due_at, id)).map(drop)
    }

    pub fn finish_delivery(&self, id: &str) -> Result<()> {
        let sql = "DELETE FROM deliveries WHERE id = ?";
        self.execute(sql, [id]).map(drop)
    }

    pub fn count_failing_deliveries(&self) -> Result<i64> {
        self.count("SELECT count(*) FROM deliveries WHERE attempts > 0", [])
    }
}

use rusqlite::{MAIN_DB, Row};
use sago_core::model::Attachment;

use super::Db;
use crate::error::{ApiError, Result};

const ATTACHMENT_COLUMNS: &str = "id, name, content_type, is_safe_image, length(bytes) AS size";

pub struct File {
    /// Its `url` is empty: links are signed as they are handed out.
    pub attachment: Attachment,
    pub bytes: Vec<u8>,
}

fn read_attachment(row: &Row) -> rusqlite::Result<Attachment> {
    Ok(Attachment {
        id: row.get("id")?,
        name: row.get("name")?,
        content_type: row.get("content_type")?,
        file_size: Some(row.get::<_, i64>("size")?.unsigned_abs()),
        url: None,
        is_safe_image: row.get("is_safe_image")?,
    })
}

impl Db {
    pub fn add_message_files(&self, message_id: &str, files: &[File]) -> Result<()> {
        self.add_files(Some(message_id), None, files)
    }

    pub(super) fn add_files(
        &self,
        message_id: Option<&str>,
        ticket_id: Option<i64>,
        files: &[File],
    ) -> Result<()> {
        for File { attachment, bytes } in files {
            let params = (
                &attachment.id,
                message_id,
                ticket_id,
                &attachment.name,
                &attachment.content_type,
                attachment.is_safe_image,
                bytes,
            );
            self.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", params)?;
        }
        Ok(())
    }

    pub fn get_attachment(&self, id: &str) -> Result<Attachment> {
        let sql = format!("SELECT {ATTACHMENT_COLUMNS} FROM files WHERE id = ?");
        self.query_one(&sql, [id], read_attachment)?
            .ok_or_else(|| ApiError::not_found("file"))
    }

    /// Up to `length` of a file's bytes, from `offset` on.
    pub fn read_file_bytes(&self, id: &str, offset: usize, length: usize) -> Result<Vec<u8>> {
        let row = self.query_one("SELECT rowid FROM files WHERE id = ?", [id], |row| {
            row.get(0)
        })?;
        let row = row.ok_or_else(|| ApiError::not_found("file"))?;
        let blob = self.0.blob_open(MAIN_DB, "files", "bytes", row, true)?;
        let mut bytes = vec![0; length.min(blob.len().saturating_sub(offset))];
        blob.read_at_exact(&mut bytes, offset)?;
        Ok(bytes)
    }

    pub fn list_ticket_files(&self, ticket_id: i64) -> Result<Vec<Attachment>> {
        let sql =
            format!("SELECT {ATTACHMENT_COLUMNS} FROM files WHERE ticket_id = ? ORDER BY rowid");
        self.query_all(&sql, [ticket_id], read_attachment)
    }
}

//! A visitor's stored message, with its files, as an AG-UI message.

use std::collections::HashMap;

use base64::prelude::*;
use sago_ag_ui::{Content, Message, Part, Source};
use sago_core::model::{self, Attachment};

use crate::error::Result;
use crate::store::{Db, StoredMessage};

/// The latest images and PDFs are loaded up to this total size, and so are the other files.
const MAX_LOADED_BYTES: u64 = 20 << 20;

/// Bytes, by the id of their file.
pub type Files = HashMap<String, Vec<u8>>;

pub fn load_latest_files(db: &Db, history: &[StoredMessage]) -> Result<Files> {
    let mut files = Files::new();
    let (mut media_budget, mut other_budget) = (MAX_LOADED_BYTES, MAX_LOADED_BYTES);
    for file in history
        .iter()
        .rev()
        .flat_map(|stored| &stored.message.attachments)
    {
        let is_media =
            file.is_safe_image || file.content_type.as_deref() == Some("application/pdf");
        let budget = if is_media {
            &mut media_budget
        } else {
            &mut other_budget
        };
        if let Some(remainder) = budget.checked_sub(file.file_size.unwrap_or_default()) {
            *budget = remainder;
            files.insert(
                file.id.clone(),
                db.read_file_bytes(&file.id, 0, usize::MAX)?,
            );
        }
    }
    Ok(files)
}

/// A file that is not in `files` becomes a part without data.
pub fn build_question_message(message: &model::Message, files: &Files) -> Message {
    if message.attachments.is_empty() {
        return Message::user(&message.id, message.content.clone());
    }
    let part = |file: &Attachment| {
        let source = match files.get(&file.id) {
            Some(bytes) => Source::Data {
                value: BASE64_STANDARD.encode(bytes),
                mime_type: file.content_type.clone().unwrap_or_default(),
            },
            None => Source::File {
                value: file.id.clone(),
                provider: None,
                mime_type: None,
            },
        };
        Part::media(source, Some(file.name.clone()))
    };
    let typed = (!message.content.is_empty()).then(|| Part::text(&message.content));
    let parts = typed
        .into_iter()
        .chain(message.attachments.iter().map(part));
    Message::user(&message.id, Content::Parts(parts.collect()))
}

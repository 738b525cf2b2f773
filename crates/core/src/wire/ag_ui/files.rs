//! Attachments, which travel inside the history as base64.

use std::borrow::Cow;

use sago_ag_ui::{Body, Content, Message, Part, Source, Thread};
use serde_json::Value;

use crate::json::lenient;
use crate::model::Attachment;

/// Every run sends all of a thread's files again, and a snapshot must return them in one frame.
pub(super) const MAX_THREAD_FILE_BYTES: usize = 6 * 1024 * 1024;

/// The size of the files that the thread holds.
pub(super) fn bytes_in(thread: &Thread) -> usize {
    thread
        .messages()
        .flat_map(parts_of_question)
        .map(inline_bytes)
        .sum()
}

/// `files` are what the page read: `{name, content_type, file_size, base64}` each.
pub(super) fn attach(text: &str, files: Vec<Value>) -> (Content, Vec<Attachment>) {
    if files.is_empty() {
        return (text.into(), Vec::new());
    }
    let (mut parts, mut attachments) = (Vec::new(), Vec::new());
    if !text.is_empty() {
        parts.push(Part::text(text));
    }
    for mut file in files {
        let attachment: Attachment = lenient(&file);
        let Value::String(base64) = file["base64"].take() else {
            continue;
        };
        let source = Source::Data {
            value: base64,
            mime_type: attachment.content_type.clone().unwrap_or_default(),
        };
        parts.push(Part::media(source, Some(attachment.name.clone())));
        attachments.push(attachment);
    }
    (parts.into(), attachments)
}

/// The message with a note in place of each file.
pub(super) fn without_bytes(message: &Message) -> Cow<'_, Message> {
    let parts = parts_of_question(message);
    if parts.is_empty() {
        return Cow::Borrowed(message);
    }
    let note = |part: &Part| match (inline_bytes(part), part.filename().unwrap_or("A file")) {
        (0, _) => part.clone(),
        (_, name) => Part::text(format!(
            "[{name} was attached here, and is no longer available.]"
        )),
    };
    let content = Content::Parts(parts.iter().map(note).collect());
    Cow::Owned(Message {
        id: message.id.clone(),
        body: Body::User { content },
        name: message.name.clone(),
        encrypted_value: message.encrypted_value.clone(),
        metadata: message.metadata.clone(),
        subagent_run_id: message.subagent_run_id.clone(),
    })
}

fn parts_of_question(message: &Message) -> &[Part] {
    match &message.body {
        Body::User { content } => content.parts(),
        _ => &[],
    }
}

fn inline_bytes(part: &Part) -> usize {
    match part.source() {
        Some(Source::Data { value, .. }) => value.trim_end_matches('=').len() * 3 / 4,
        _ => 0,
    }
}

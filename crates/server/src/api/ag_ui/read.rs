//! A run's input, read within the limits of the AGO protocol.

use sago_ag_ui::{Body, Codec, Content, Message, Part, Role, RunAgentInput, Source};

use crate::api::body;
use crate::api::limits::{
    body_too_large, check_functions, check_length, file_too_large, too_many_files,
};
use crate::config::Limits;
use crate::error::{ApiError, Result};
use crate::guard::{Caller, RateLimits};

pub async fn read_input(
    limits: &Limits,
    rates: &RateLimits,
    caller: &Caller,
    body: axum::body::Body,
) -> Result<RunAgentInput> {
    let bytes = body::read_upload(limits, rates, caller, body, limits.body_kib).await?;
    let bytes = bytes.ok_or_else(|| body_too_large(limits.upload_bytes()))?;
    // Files may make the body large, but its structure may not: that is what costs memory.
    if bytes.iter().filter(|byte| b",[{".contains(byte)).count() > limits.body_bytes() / 2 {
        return Err(body_too_large(limits.body_bytes()));
    }
    let input = RunAgentInput::decode(&*String::from_utf8_lossy(&bytes))
        .map_err(|error| ApiError::from_parse_error("This is no RunAgentInput", error))?;

    check_functions(input.tools.len())?;
    let is_turn = |message: &&Message| matches!(message.role(), Role::User | Role::Assistant);
    if input.messages.iter().filter(is_turn).count() >= limits.thread_messages {
        return Err(ApiError::conversation_full());
    }
    let mut file_chars = 0;
    for message in &input.messages {
        if let Body::User { content } = &message.body {
            check_length(limits, &content.text())?;
            file_chars += validate_files(limits, content)?;
        }
    }
    if bytes.len().saturating_sub(file_chars) > limits.body_bytes() {
        return Err(body_too_large(limits.body_bytes()));
    }
    Ok(input)
}

fn validate_files(limits: &Limits, content: &Content) -> Result<usize> {
    let files = || content.parts().iter().filter_map(get_base64);
    if files().count() > limits.files {
        return Err(too_many_files(limits));
    }
    let size = |base64: &str| base64.trim_end_matches('=').len() * 3 / 4;
    if files().any(|file| size(file) > limits.file_bytes()) {
        return Err(file_too_large(limits));
    }
    Ok(files().map(str::len).sum())
}

/// The base64 of a part that carries its own bytes.
fn get_base64(part: &Part) -> Option<&str> {
    match part.source()? {
        Source::Data { value, .. } => Some(value),
        _ => None,
    }
}

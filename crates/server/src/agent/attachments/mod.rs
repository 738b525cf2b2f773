//! The files of a run's input, converted to what a remote agent may get. Every route to a model or
//! an upstream agent passes through [`prepare_files`].

mod images;

use base64::prelude::*;
use sago_ag_ui::{Body, Content, Event, Object, Part, PartKind, Role, RunAgentInput, Source};

use super::Run;
use crate::config::AgentKind;
use crate::text;

/// The `activityType` that tells the visitor of a file that the agent did not get whole.
pub const NOTICE_ACTIVITY: &str = "file_notice";

/// The prefix of the text that stands for a file.
const NOTE_PREFIX: &str = "[The visitor attached ";
/// A model's limit comes from `history_chars` instead.
const UPSTREAM_TEXT_CHARS: usize = 64 << 10;

/// Why an agent did not get a file whole.
#[derive(Clone, Copy)]
pub enum Problem {
    UnsupportedType,
    UnsupportedEncoding,
    UndecodableImage,
    RejectedImage,
    OverLimit,
    Linked,
    Truncated,
}

impl Problem {
    /// A code for programs, and an explanation for the visitor.
    fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::UnsupportedType => ("unsupported_type", "it does not read this type of file."),
            Self::UnsupportedEncoding => (
                "unsupported_encoding",
                "the text is not UTF-8. Save it as UTF-8 and send it again.",
            ),
            Self::UndecodableImage => (
                "undecodable_image",
                "the image is damaged, too large or in an unsupported format. Try a JPEG or PNG.",
            ),
            Self::RejectedImage => ("rejected_image", "it did not accept the image."),
            Self::OverLimit => (
                "over_limit",
                "there are too many files. Send it in a message of its own.",
            ),
            Self::Linked => ("linked", "it does not open links to files."),
            Self::Truncated => ("truncated", "the file is too long."),
        }
    }
}

/// Replaces each file part with a sanitized image, its text, or a note that names it. An upstream
/// agent also gets PDFs, and any other file that an AG-UI client sent.
///
/// For a model, a text file becomes a text part that keeps its `filename`: see [`get_text_file`].
pub async fn prepare_files(run: &mut Run<'_>, input: &mut RunAgentInput) {
    let mut limits = match run.config.kind {
        AgentKind::Openai => images::MODEL_LIMITS,
        _ => images::UPSTREAM_LIMITS,
    };
    let mut is_new_question = ends_with_new_question(input);
    for message in input.messages.iter_mut().rev() {
        let should_notify = std::mem::take(&mut is_new_question);
        let (Body::User { content } | Body::Tool { content, .. }) = &mut message.body else {
            continue;
        };
        let Content::Parts(parts) = content else {
            continue;
        };
        for part in parts.iter_mut().filter(|part| part.source().is_some()) {
            let name = get_filename(part).to_owned();
            let problem = match convert_part(run, part, &mut limits).await {
                Ok(problem) => problem,
                Err(problem) => {
                    *part = Part::text(describe_unreadable_file(&name));
                    Some(problem)
                }
            };
            if let Some(problem) = problem.filter(|_| should_notify) {
                notify_visitor(run, &name, problem);
            }
        }
    }
}

/// `Ok` has the problem of a file that the agent gets in part.
async fn convert_part(
    run: &mut Run<'_>,
    part: &mut Part,
    limits: &mut images::Limits,
) -> Result<Option<Problem>, Problem> {
    let Some(Source::Data { value, mime_type }) = part.source() else {
        // An agent would fetch a URL from inside the operator's network.
        return Err(match run.is_client_input {
            true => Problem::Linked,
            false => Problem::OverLimit,
        });
    };
    let bytes = BASE64_STANDARD_NO_PAD.decode(value.trim_end_matches('='));
    let bytes = bytes.map_err(|_| Problem::UnsupportedType)?;
    let name = get_filename(part).to_owned();
    let is_upstream = run.config.kind == AgentKind::AgUi;
    let claims_image =
        mime_type.starts_with("image/") || matches!(part.kind, PartKind::Image { .. });
    let is_pdf = bytes.starts_with(b"%PDF-") || mime_type == "application/pdf";

    if images::has_image_signature(&bytes) {
        limits.count = limits.count.checked_sub(1).ok_or(Problem::OverLimit)?;
        let source = images::sanitize_image(bytes, *limits).await;
        let filename = part.filename().map(str::to_owned);
        *part = Part::media(source.ok_or(Problem::UndecodableImage)?, filename);
        return Ok(None);
    }
    if is_upstream && !claims_image && (is_pdf || run.is_client_input) {
        return Ok(None);
    }
    let guessed_type = mime_guess::from_path(&name)
        .first_raw()
        .unwrap_or(mime_type);
    let text = match text::decode(&bytes).filter(|_| !is_pdf) {
        Some(text) => text,
        None if claims_image => return Err(Problem::UndecodableImage),
        None if guessed_type.starts_with("text/") => return Err(Problem::UnsupportedEncoding),
        None => return Err(Problem::UnsupportedType),
    };
    if is_upstream {
        *part = Part::text(format_text_file(&name, &text, UPSTREAM_TEXT_CHARS));
        return Ok((text.chars().count() > UPSTREAM_TEXT_CHARS).then_some(Problem::Truncated));
    }
    part.kind = PartKind::Text { text };
    part.metadata = Some(serde_json::json!({ "filename": name }));
    Ok(None)
}

/// Whether this is the first run for the last message, and so the run that reports on its files.
pub fn ends_with_new_question(input: &RunAgentInput) -> bool {
    let is_resume = input.resume.is_some() || input.forwarded_props.get("command").is_some();
    !is_resume
        && input
            .messages
            .last()
            .is_some_and(|last| last.role() == Role::User)
}

pub fn notify_visitor(run: &mut Run<'_>, name: &str, problem: Problem) {
    let (reason, explanation) = problem.describe();
    let message = match problem {
        Problem::Truncated => format!("The assistant read only the start of {name}: {explanation}"),
        _ => format!("The assistant could not read {name}: {explanation}"),
    };
    let fields = [
        ("message", &*message),
        ("filename", name),
        ("reason", reason),
    ];
    let content = Object::from_iter(fields.map(|(key, value)| (key.into(), value.into())));
    run.emit(Event::activity_snapshot(
        text::new_id(),
        NOTICE_ACTIVITY,
        content,
    ));
}

pub fn get_filename(part: &Part) -> &str {
    part.filename().unwrap_or("a file")
}

/// The name and the whole text of a text file that was prepared for a model.
pub fn get_text_file(part: &Part) -> Option<(&str, &str)> {
    match &part.kind {
        PartKind::Text { text } => Some((part.filename()?, text)),
        _ => None,
    }
}

/// The text of a part that the visitor typed, as opposed to one that stands for a file.
pub fn get_typed_text(part: &Part) -> Option<&str> {
    match &part.kind {
        PartKind::Text { text } if part.filename().is_none() && !text.starts_with(NOTE_PREFIX) => {
            Some(text)
        }
        _ => None,
    }
}

pub fn describe_unreadable_file(name: &str) -> String {
    format!("{NOTE_PREFIX}{name}, which you cannot open.]")
}

/// Truncates `text` to `max_chars`, at a line end if that keeps most of it, and marks the truncation.
pub fn format_text_file(name: &str, text: &str, max_chars: usize) -> String {
    let prefix = text::take_prefix(text, max_chars);
    if prefix.len() == text.len() {
        return format!("{NOTE_PREFIX}{name}:]\n{text}");
    }
    let line_end = prefix.rfind('\n').filter(|&end| end > prefix.len() / 2);
    let prefix = &prefix[..line_end.unwrap_or(prefix.len())];
    let (shown, total) = (prefix.chars().count(), text.chars().count());
    format!(
        "{NOTE_PREFIX}{name}:]\n{prefix}\n\
         [{name} is truncated: you have the first {shown} of its {total} characters.]"
    )
}

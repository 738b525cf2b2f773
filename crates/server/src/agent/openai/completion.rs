//! Gets one reply from the model: retries after a transient error, and sends less after a rejection.

use axum::body::Bytes;
use url::Url;

use super::reply::Reply;
use super::request::Request;
use super::window::{Limits, Window, is_image, list_parts};
use crate::agent::Run;
use crate::agent::attachments::{self, Problem};
use crate::agent::failure::FailureKind::{BadImage, Broken, Crashed, Rejected, TooLong};
use crate::agent::failure::{Backoff, Failure};
use crate::agent::provider::Stream;

/// How often one request is reduced before the answer fails.
const MAX_REDUCTIONS: usize = 6;

/// Providers have no common code for an exceeded context. `_` counts as a space.
const OVERFLOW_PHRASES: [&str; 9] = [
    "context length",
    "context size",
    "context window",
    "prompt is too long",
    "input is too long",
    "input token count",
    "maximum prompt length",
    "reduce the length",
    "request too large",
];

/// `limits` keeps any reduction, for the later requests of the run.
pub async fn request_reply(
    run: &mut Run<'_>,
    request: &Request<'_>,
    limits: &mut Limits,
) -> Result<Reply, Failure> {
    let url = build_url(run)?;
    let messages = &request.input.messages;
    let mut reduction_count = 0;
    loop {
        let window = Window::select(messages, *limits);
        let failure = match send_request(run, &url, request.build_body(&window).into()).await {
            Ok(reply) => {
                report_omitted_files(run, request, &window);
                return Ok(reply);
            }
            Err(failure) => failure,
        };
        let is_overflow = is_context_overflow(&failure);
        let halved = Limits {
            history_chars: window.char_count / 2,
            ..*limits
        };
        reduction_count += 1;
        let can_reduce = reduction_count <= MAX_REDUCTIONS;
        if can_reduce
            && is_overflow
            && Window::select(messages, halved).char_count < window.char_count
        {
            *limits = halved;
            let action = format!(
                "is asked again without the oldest turns, with `history_chars` at {}",
                halved.history_chars
            );
            run.warn(&action, &failure.cause);
        } else if can_reduce
            && window.image_messages > 0
            && (is_overflow || matches!(failure.kind, Rejected | BadImage))
        {
            // Otherwise one rejected image would fail every later turn.
            let (image_messages, action) = match window.image_messages {
                1 => (0, "is asked again without the images"),
                _ => (1, "is asked again without the earlier images"),
            };
            limits.image_messages = image_messages;
            run.warn(action, &failure.cause);
        } else if is_overflow {
            return Err(TooLong.because(failure.cause));
        } else {
            return Err(failure);
        }
    }
}

fn build_url(run: &Run<'_>) -> Result<Url, Failure> {
    let base = &run.config.url.as_ref().ok_or(Broken.because("no `url`"))?.0;
    let root = base
        .path()
        .trim_end_matches('/')
        .trim_end_matches("/chat/completions");
    let mut url = base.clone();
    url.set_path(&format!("{root}/chat/completions"));
    Ok(url)
}

async fn send_request(run: &mut Run<'_>, url: &Url, body: Bytes) -> Result<Reply, Failure> {
    let mut backoff = Backoff::default();
    loop {
        let result = match Stream::open(run, url, body.clone()).await {
            Ok(stream) => Reply::read_stream(run, stream).await,
            Err(failure) => Err(failure),
        };
        match result {
            Err(failure) if !is_context_overflow(&failure) => {
                backoff.wait_for_retry(failure).await?
            }
            result => return result,
        }
    }
}

fn is_context_overflow(failure: &Failure) -> bool {
    let cause = failure.cause.to_lowercase().replace('_', " ");
    matches!(failure.kind, Rejected | Crashed | BadImage)
        && OVERFLOW_PHRASES.iter().any(|phrase| cause.contains(phrase))
}

/// Tells the visitor which files of a new question the accepted request did not carry whole.
fn report_omitted_files(run: &mut Run<'_>, request: &Request<'_>, window: &Window) {
    let question = window
        .messages
        .last()
        .filter(|_| attachments::ends_with_new_question(request.input));
    for part in question.into_iter().flat_map(list_parts) {
        let problem = match attachments::get_text_file(part) {
            Some((_, text)) if text.chars().count() > window.max_file_chars => Problem::Truncated,
            None if is_image(part) && window.image_messages == 0 => Problem::RejectedImage,
            _ => continue,
        };
        attachments::notify_visitor(run, attachments::get_filename(part), problem);
    }
}

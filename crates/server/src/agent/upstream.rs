//! An AG-UI agent on another server. Its events pass through, without its prompts and raw events.

use std::collections::HashSet;
use std::time::Duration;

use axum::body::Bytes;
use sago_ag_ui::{Codec, Event, EventKind, FrameDecoder, ResumeStatus, RunAgentInput};
use tokio::time::timeout;

use super::failure::FailureKind::{BadImage, Broken, Crashed, Rejected};
use super::failure::{Backoff, Failure};
use super::provider::Stream;
use super::{Run, is_prompt};

/// How long a body that stays open after a `RUN_FINISHED` is read, for a late `RUN_ERROR` or another run.
const LATE_EVENT_TIMEOUT: Duration = Duration::from_secs(2);

/// Returns the upstream's last `RUN_FINISHED`. The boundaries between earlier runs of the same body
/// are emitted.
pub async fn run(run: &mut Run<'_>, input: RunAgentInput) -> Result<Event, Failure> {
    let stream = open_stream(run, input.encode().into()).await;
    *run.is_delivered = match stream.as_ref().map_err(|failure| failure.kind) {
        Ok(_) | Err(Rejected) => true,
        // An agent that has lost the interrupt would otherwise block the conversation permanently.
        Err(Crashed | BadImage) => only_declines(&input),
        Err(_) => false,
    };
    drop(input);
    let mut events = Events {
        stream: stream?,
        // A framework's raw events hold its prompts.
        decoder: FrameDecoder::without_raw(),
    };

    let mut prompt_ids = HashSet::new();
    while let Some(mut event) = events.next_event().await? {
        match &mut event.kind {
            EventKind::RunStarted { .. } | EventKind::Raw { .. } => {}
            EventKind::RunError { message, .. } => return Err(Broken.because(message)),
            EventKind::RunFinished { .. } => {
                let next_run = timeout(LATE_EVENT_TIMEOUT, events.find_next_run()).await;
                let Some(started) = next_run.unwrap_or(Ok(None))? else {
                    return Ok(event);
                };
                run.emit(event);
                run.emit(started);
            }
            kind => {
                if remove_prompts(kind, &mut prompt_ids) {
                    run.emit(event);
                }
            }
        }
    }
    Err(Broken.because("the stream ended without RUN_FINISHED"))
}

async fn open_stream(run: &mut Run<'_>, body: Bytes) -> Result<Stream, Failure> {
    let url = run.config.url.as_ref().ok_or(Broken.because("no `url`"))?;
    let mut backoff = Backoff::default();
    loop {
        match Stream::open(run, &url.0, body.clone()).await {
            Ok(stream) => return Ok(stream),
            Err(failure) => backoff.wait_for_retry(failure).await?,
        }
    }
}

struct Events {
    stream: Stream,
    decoder: FrameDecoder,
}

impl Events {
    /// The next event, or `None` at the end of the body.
    async fn next_event(&mut self) -> Result<Option<Event>, Failure> {
        loop {
            if let Some(event) = self.decoder.next() {
                return event.map(Some).map_err(|error| Broken.because(error));
            }
            match self.stream.next_frame().await? {
                Some(frame) => self.decoder.push(&frame),
                None => return Ok(None),
            }
        }
    }

    /// Reads past a `RUN_FINISHED`, and returns the `RUN_STARTED` of a further run, without its input.
    /// Only a `RUN_ERROR` is a failure: the finished run stands, however else the body ends.
    async fn find_next_run(&mut self) -> Result<Option<Event>, Failure> {
        while let Ok(Some(event)) = self.next_event().await {
            match event.kind {
                EventKind::RunError { message, .. } => return Err(Broken.because(message)),
                EventKind::RunStarted {
                    thread_id, run_id, ..
                } => return Ok(Some(Event::run_started(thread_id, run_id))),
                _ => {}
            }
        }
        Ok(None)
    }
}

/// Removes system and developer messages from `event`, and returns whether anything is left to emit.
/// `prompt_ids` tracks those that are being streamed.
fn remove_prompts(event: &mut EventKind, prompt_ids: &mut HashSet<String>) -> bool {
    match event {
        EventKind::MessagesSnapshot { messages } => {
            messages.retain(|message| !is_prompt(message.role()));
            true
        }
        EventKind::TextMessageStart {
            message_id,
            role: Some(role),
            ..
        } if is_prompt(*role) => {
            prompt_ids.insert(message_id.clone());
            false
        }
        EventKind::TextMessageContent { message_id, .. } => !prompt_ids.contains(message_id),
        EventKind::TextMessageEnd { message_id } => !prompt_ids.remove(message_id),
        _ => true,
    }
}

/// Whether `input` cancels or rejects every interrupt that it answers.
fn only_declines(input: &RunAgentInput) -> bool {
    match &input.resume {
        Some(replies) => replies
            .iter()
            .all(|it| it.status == ResumeStatus::Cancelled),
        None => input.forwarded_props["command"]["resume"] == false,
    }
}

//! One run, from its request to the end of its stream.

use sago_ag_ui::{ErrorKind, Event, EventKind, FrameDecoder, Interrupt, Outcome, sse};
use serde_json::Value;

use super::inherited::Inherited;
use super::projection::Projection;
use super::record::Record;
use super::repeats::Repeats;
use super::store::Shared;
use super::{AgUi, Settings, ask};
use crate::error::{Class, Error};
use crate::json;
use crate::model::Status;
use crate::wire::ago::ErrorDetail;
use crate::wire::allowance::Allowance;
use crate::wire::{Decoder, Update};

const CORS_HELP: &str =
    "https://developer.mozilla.org/en-US/docs/Web/HTTP/Guides/CORS/Errors/CORSMissingAllowOrigin";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    Question,
    Resume,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// No event has come.
    Sent,
    Streaming,
    /// `RUN_FINISHED` has come, though another run may follow in the same body.
    Finished,
    Over,
}

pub(super) struct Run {
    wire: AgUi,
    record: Shared,
    frames: sse::Decoder,
    events: FrameDecoder,
    /// The length of the last frame, until an event of it is counted.
    frame_bytes: usize,
    allowance: Allowance,
    repeats: Repeats,
    stage: Stage,
    cause: Cause,
    body_has_ended: bool,
    may_be_cross_origin: bool,
    pub projection: Projection,
    pub inherited: Inherited,
    pub takes_tickets: bool,
    pub outcome: Option<Outcome>,
    pub legacy_interrupts: Vec<Interrupt>,
    /// A question that was sent along with cancelled interrupts. LangGraph then ignores it.
    pub question_at_risk: Option<sago_ag_ui::Message>,
}

impl Run {
    pub fn new(
        wire: AgUi,
        shared: Shared,
        tools: Vec<String>,
        cause: Cause,
        settings: &Settings,
    ) -> Self {
        let mut record = shared.borrow_mut();
        record.is_running = true;
        let projection = Projection::new(&mut record, tools);
        let cancels = cause == Cause::Question && !record.asks.is_empty();
        let question_at_risk = record
            .thread
            .messages()
            .next_back()
            .filter(|_| cancels)
            .cloned();
        let inherited = Inherited::of(&record.thread);
        drop(record);
        wire.0.borrow().watch_unload();
        Self {
            wire,
            record: shared,
            frames: sse::Decoder::default(),
            events: FrameDecoder::without_raw(),
            frame_bytes: 0,
            allowance: Allowance::default(),
            repeats: Repeats::default(),
            stage: Stage::Sent,
            cause,
            body_has_ended: false,
            may_be_cross_origin: settings.url.contains("//"),
            projection,
            inherited,
            takes_tickets: settings.takes_tickets,
            outcome: None,
            legacy_interrupts: Vec::new(),
            question_at_risk,
        }
    }

    pub fn new_id(&self) -> String {
        self.wire.0.borrow().platform.new_id()
    }

    /// Reads one event or one frame. False if more bytes are needed.
    fn advance(&mut self, record: &mut Record, report_frames: bool) -> bool {
        match self.events.next() {
            Some(Ok(event)) => self.receive(record, event),
            Some(Err(fault)) => self.refuse(record, fault),
            None => match self.frames.next() {
                Some(Ok(frame)) => {
                    self.events.push(&frame);
                    self.frame_bytes = frame.len();
                    if report_frames && json::parse(&frame).is_some_and(|frame| frame.is_object()) {
                        self.projection
                            .updates
                            .push_back(Update::Frame(frame.into_owned()));
                    }
                }
                Some(Err(fault)) => self.refuse(record, fault.into()),
                None if !self.body_has_ended => return self.projection.catch_up(record),
                None if self.stage == Stage::Finished => {
                    let failure = self.conclude(record).err();
                    self.end(record, Status::Error, failure);
                }
                None => self.events.finish(),
            },
        }
        true
    }

    fn receive(&mut self, record: &mut Record, event: Event) {
        if self.stage == Stage::Sent {
            self.stage = Stage::Streaming;
            // The agent has the answers now. To send them again could run an approved call twice.
            let answered = std::mem::take(&mut record.asks);
            record.thread.interrupts.clear();
            self.projection
                .announce(record, &answered, self.cause == Cause::Question);
            self.save(record);
        }
        let bytes = bytes_added(&event.kind, std::mem::take(&mut self.frame_bytes));
        if let Err(error) = self.allowance.spend(bytes) {
            return self.end(record, Status::Error, Some(error));
        }
        let Some(place) = self.repeats.claim(record, &self.inherited, &event.kind) else {
            return self.apply(record, event);
        };
        for event in self.repeats.hold(place, record, event) {
            self.apply(record, event);
        }
    }

    fn apply(&mut self, record: &mut Record, event: Event) {
        if self.inherited.is_echo(record, &event.kind) {
            return;
        }
        let new_id = || self.wire.0.borrow().platform.new_id();
        self.inherited.free_ids(record, &event.kind, &new_id);
        self.projection.apply(record, &event);
        match event.kind {
            EventKind::RunStarted { .. } => self.stage = Stage::Streaming,
            EventKind::RunFinished { outcome, .. } => {
                (self.stage, self.outcome) = (Stage::Finished, outcome)
            }
            EventKind::RunError { message, code, .. } => {
                let message = if message.is_empty() {
                    "The agent failed."
                } else {
                    &message
                };
                let error = Error::new(
                    Class::Stream,
                    code.as_deref().unwrap_or("stream_error"),
                    message,
                );
                self.end(record, Status::Error, Some(error));
            }
            EventKind::Custom { name, value } if name == "on_interrupt" => {
                let interrupt = ask::legacy_interrupt(self.new_id(), &value);
                self.legacy_interrupts.push(interrupt);
            }
            _ => {}
        }
    }

    fn refuse(&mut self, record: &mut Record, fault: sago_ag_ui::Error) {
        let was_cut = fault.kind() == ErrorKind::Incomplete
            || (self.body_has_ended && fault.kind() == ErrorKind::Unmarshal);
        // The client knows better why a body ended.
        let error = (!was_cut)
            .then(|| Error::stream(&format!("The agent's answer could not be read ({fault}).")));
        if self.stage == Stage::Sent && self.cause == Cause::Question {
            record.take_question_back();
        }
        self.end(record, Status::Error, error);
    }

    /// `status` is for an answer that has neither paused nor finished.
    fn end(&mut self, record: &mut Record, status: Status, error: Option<Error>) {
        if record.status() == Status::InProgress {
            self.projection.catch_up(record);
            self.projection.settle_text(record);
            record.break_off(status);
        }
        self.projection.updates.extend(error.map(Update::Failed));
        self.stage = Stage::Over;
        record.is_running = false;
        self.save(record);
    }

    fn save(&self, record: &mut Record) {
        let store = self.wire.0.borrow();
        record.updated_at = store.platform.now();
        store.save(record);
    }
}

/// What an event adds to the thread beside text. Deltas count alone, since their frames can be far larger.
fn bytes_added(event: &EventKind, frame_bytes: usize) -> usize {
    use EventKind::*;
    match event {
        ToolCallArgs { delta, .. } | ReasoningMessageContent { delta, .. } => delta.len(),
        TextMessageContent { .. } | Raw { .. } | Custom { .. } | Unknown { .. } => 0,
        // Each replaces the one before.
        StateSnapshot { .. } | MessagesSnapshot { .. } => 0,
        _ => frame_bytes,
    }
}

impl Decoder for Run {
    fn push(&mut self, bytes: &[u8]) {
        self.frames.push(bytes);
    }

    fn finish(&mut self) {
        self.frames.finish();
        self.body_has_ended = true;
    }

    fn next(&mut self, report_frames: bool) -> Option<Update> {
        let record = self.record.clone();
        while self.projection.updates.is_empty()
            && self.stage != Stage::Over
            && self.advance(&mut record.borrow_mut(), report_frames)
        {}
        self.projection.updates.pop_front()
    }

    fn may_end_here(&self) -> bool {
        self.stage == Stage::Finished
    }

    fn explain(&self, result: Result<Value, Error>) -> Result<Value, Error> {
        let mut error = result.err().unwrap_or_else(Error::cut);
        if error.class == Class::Network && error.cause.is_some() && self.may_be_cross_origin {
            let doubt = "The agent could not be reached. It may be offline, or may not allow this site (CORS). See ";
            error.message = [doubt, CORS_HELP].concat();
            error.detail = Some(Box::new(ErrorDetail {
                doc_url: Some(CORS_HELP.into()),
                ..ErrorDetail::default()
            }));
        }
        // An answer that has paused or finished stands, however its body ends.
        Err(error)
    }
}

/// The client drops a decoder to stop its run.
impl Drop for Run {
    fn drop(&mut self) {
        if self.stage != Stage::Over {
            let record = self.record.clone();
            self.end(&mut record.borrow_mut(), Status::Canceled, None);
        }
        self.wire.0.borrow().watch_unload();
    }
}

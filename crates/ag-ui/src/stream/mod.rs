//! From the bytes of a response to events that are plain, whole and in order.

mod expand;
mod frames;
mod pattern;
mod piece;
mod thinking;
mod verify;

pub use expand::Expander;
pub use frames::FrameDecoder;
pub use verify::Verifier;

use crate::{Error, Event, sse};

/// Decodes the body of a run, however its bytes are split. It does no I/O.
///
/// [`push`](Self::push) bytes as they arrive and iterate until `None`. At the end of the body call
/// [`finish`](Self::finish) and iterate once more. Chunks and older spellings come out as start,
/// content and end events, and their order is checked. An error is the last item.
///
/// ```
/// use sago_ag_ui::{EventStream, Thread};
///
/// let (mut stream, mut thread) = (EventStream::new(), Thread::default());
/// stream.push(br#"data: {"type":"RUN_STARTED","threadId":"t","runId":"r"}
///
/// data: {"type":"TEXT_MESSAGE_CHUNK","messageId":"m","delta":"Hello"}
///
/// data: {"type":"RUN_FINISHED","threadId":"t","runId":"r"}"#);
/// stream.finish();
/// for event in &mut stream {
///     thread.apply(&event?)?;
/// }
/// assert_eq!(thread.message("m").unwrap().text(), "Hello");
/// # Ok::<(), sago_ag_ui::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct EventStream {
    frames: sse::Decoder,
    events: FrameDecoder,
    finished: bool,
}

impl EventStream {
    /// A stream that keeps every field.
    pub fn new() -> Self {
        Self::default()
    }

    /// A stream that skips raw events. See [`FrameDecoder::without_raw`].
    pub fn without_raw() -> Self {
        Self {
            events: FrameDecoder::without_raw(),
            ..Self::default()
        }
    }

    /// Adds the next bytes of the body.
    pub fn push(&mut self, bytes: &[u8]) {
        if !self.events.has_ended() {
            self.frames.push(bytes);
        }
    }

    /// Marks the end of the body. If no run has ended by then, the last item is an
    /// [`Incomplete`](crate::ErrorKind::Incomplete) error.
    pub fn finish(&mut self) {
        self.frames.finish();
        self.finished = true;
    }
}

impl Iterator for EventStream {
    type Item = Result<Event, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.events.wants_frame() {
            match self.frames.next() {
                Some(Ok(frame)) => self.events.push(&frame),
                Some(Err(cause)) => self.events.refuse_frame(cause.into()),
                None if self.finished => self.events.finish(),
                None => break,
            }
        }
        self.events.next()
    }
}

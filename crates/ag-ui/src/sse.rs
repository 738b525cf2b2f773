//! Server-sent events: bytes in, each event's data out.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

/// The most bytes that one frame may hold.
pub const MAX_FRAME_BYTES: usize = 10 * 1024 * 1024;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// A frame grew past [`MAX_FRAME_BYTES`]. The decoder yields nothing afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameTooLarge;

impl fmt::Display for FrameTooLarge {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a frame of the stream is larger than 10 MiB")
    }
}

impl std::error::Error for FrameTooLarge {}

/// Splits a `text/event-stream` body into the data of its events, however the bytes arrive.
///
/// Lines end with LF, CRLF or CR. Comments and fields other than `data` are skipped.
///
/// ```
/// let mut decoder = sago_ag_ui::sse::Decoder::default();
/// decoder.push(b": ping\r\ndata: one\r\n\r\ndata: t");
/// assert_eq!(decoder.next().unwrap()?, "one");
/// assert!(decoder.next().is_none());
///
/// decoder.push(b"wo");
/// decoder.finish();
/// assert_eq!(decoder.next().unwrap()?, "two");
/// # Ok::<(), sago_ag_ui::sse::FrameTooLarge>(())
/// ```
#[derive(Debug, Default)]
pub struct Decoder {
    buffer: Vec<u8>,
    /// Where the first unread line starts.
    line_start: usize,
    /// How many bytes of that line are known to hold no line end.
    searched: usize,
    /// The open frame's data. Later `data` lines are moved up behind the first.
    data: Option<Range<usize>>,
    past_first_line: bool,
    after_cr: bool,
    finished: bool,
    failed: bool,
}

impl Decoder {
    /// Adds the next bytes of the body.
    pub fn push(&mut self, bytes: &[u8]) {
        if !self.failed {
            self.drop_read_bytes();
            self.buffer.extend_from_slice(bytes);
        }
    }

    /// Marks the end of the body, so that a last frame without its blank line still counts.
    pub fn finish(&mut self) {
        self.finished = true;
    }

    /// The data of the next complete event, or `None` until more bytes arrive.
    #[expect(clippy::should_implement_trait, reason = "the item borrows the buffer")]
    pub fn next(&mut self) -> Option<Result<Cow<'_, str>, FrameTooLarge>> {
        loop {
            let line = self.next_line();
            let line_bytes = line.as_ref().map_or(self.searched, Range::len);
            if line_bytes + self.data.as_ref().map_or(0, Range::len) > MAX_FRAME_BYTES {
                *self = Self::default();
                self.failed = true;
                return Some(Err(FrameTooLarge));
            }
            match line {
                Some(line) if !line.is_empty() => self.read_field(line),
                Some(_) if self.data.is_none() => {}
                None if !self.finished => return None,
                _ => return Some(Ok(text(&self.buffer[self.data.take()?]))),
            }
        }
    }

    fn next_line(&mut self) -> Option<Range<usize>> {
        if self.after_cr {
            self.line_start += usize::from(*self.buffer.get(self.line_start)? == b'\n');
            self.after_cr = false;
        }
        let start = self.line_start;
        let rest = &self.buffer[start..];
        let length = match memchr::memchr2(b'\n', b'\r', &rest[self.searched..]) {
            Some(offset) => self.searched + offset,
            None if self.finished && !rest.is_empty() => rest.len(),
            None => {
                self.searched = rest.len();
                return None;
            }
        };
        let has_bom = !self.past_first_line && rest.starts_with(BOM);
        self.past_first_line = true;
        self.after_cr = rest.get(length) == Some(&b'\r');
        self.line_start += rest.len().min(length + 1);
        self.searched = 0;
        Some(start + if has_bom { BOM.len() } else { 0 }..start + length)
    }

    fn read_field(&mut self, line: Range<usize>) {
        let value = match self.buffer[line.clone()].strip_prefix(b"data") {
            Some([b':', b' ', value @ ..] | [b':', value @ ..] | value @ []) => value,
            _ => return,
        };
        let value = line.end - value.len()..line.end;
        let Some(data) = &mut self.data else {
            self.data = Some(value);
            return;
        };
        self.buffer[data.end] = b'\n';
        self.buffer.copy_within(value.clone(), data.end + 1);
        data.end += 1 + value.len();
    }

    /// Moves no more bytes than it frees, which keeps the total cost linear.
    fn drop_read_bytes(&mut self) {
        let data = self.data.clone().unwrap_or_default();
        // One spare byte after the data takes the newline that joins a further line to it.
        let kept = data.len() + usize::from(self.data.is_some());
        if self.line_start < 2 * kept + (self.buffer.len() - self.line_start) {
            return;
        }
        self.buffer.copy_within(data.clone(), 0);
        self.buffer.drain(kept..self.line_start);
        self.line_start = kept;
        self.data = self.data.take().map(|_| 0..data.len());
    }
}

/// `from_utf8` is several times faster than the lossy form on valid text.
fn text(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

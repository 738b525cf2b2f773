//! Protocol values over [`Read`] and [`Write`], one JSON object after another.
//!
//! ```
//! use sago_ag_ui::{Event, ndjson};
//!
//! let mut writer = ndjson::Writer::new(Vec::new());
//! writer.write_line(&Event::step_started("search"))?;
//! writer.write_line(&Event::step_finished("search"))?;
//!
//! let bytes = writer.into_inner();
//! let events: Vec<Event> = ndjson::Reader::new(&bytes[..]).collect::<Result<_, _>>()?;
//! assert_eq!(events[1].type_name(), "StepFinishedEvent");
//! # Ok::<(), sago_ag_ui::Error>(())
//! ```

use std::io::{self, BufRead, BufReader, Read, Write};
use std::iter::FusedIterator;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::sse::{FrameTooLarge, MAX_FRAME_BYTES};
use crate::{Codec, Error, ErrorKind};

/// Yields each event or message as soon as its last byte arrives, and stops at the first error.
///
/// Any white space, or none, may separate the values.
#[derive(Debug)]
pub struct Reader<R, T> {
    source: BufReader<R>,
    decode: fn(Vec<u8>) -> Result<T, Error>,
    count: usize,
    ended: bool,
}

impl<R: Read, T: Codec> Reader<R, T> {
    /// Decodes leniently.
    pub fn new(source: R) -> Self {
        Self {
            source: BufReader::new(source),
            decode: T::decode,
            count: 0,
            ended: false,
        }
    }

    /// Validates each value too.
    pub fn strict(source: R) -> Self {
        Self {
            decode: T::decode_strict,
            ..Self::new(source)
        }
    }

    fn next_json(&mut self) -> Result<Option<Vec<u8>>, Error> {
        if !self
            .skip_to_value()
            .map_err(|cause| failure(ErrorKind::Unmarshal, &cause))?
        {
            return Ok(None);
        }
        let source = (&mut self.source).take(MAX_FRAME_BYTES as u64);
        let mut recorder = Recorder {
            source,
            bytes: Vec::new(),
        };
        match IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(&mut recorder)) {
            Ok(_) => Ok(Some(recorder.bytes)),
            Err(_) if recorder.source.limit() == 0 => Err(FrameTooLarge.into()),
            Err(cause) => Err(cause.into()),
        }
    }

    /// Passes white space, and a byte order mark at the start. False at the end of the input.
    fn skip_to_value(&mut self) -> io::Result<bool> {
        loop {
            let byte = match self.source.fill_buf() {
                Ok([]) => return Ok(false),
                Ok([byte, ..]) => *byte,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                Err(cause) => return Err(cause),
            };
            let is_bom = self.count == 1 && "\u{feff}".as_bytes().contains(&byte);
            if !byte.is_ascii_whitespace() && !is_bom {
                return Ok(true);
            }
            self.source.consume(1);
        }
    }
}

impl<R: Read, T: Codec> Iterator for Reader<R, T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        self.count += 1;
        let item = self
            .next_json()
            .transpose()
            .map(|json| json.and_then(self.decode));
        self.ended = !matches!(item, Some(Ok(_)));
        Some(item?.map_err(|error| error.in_frame(self.count)))
    }
}

impl<R: Read, T: Codec> FusedIterator for Reader<R, T> {}

/// Keeps the bytes that serde_json reads while it looks for the end of a value.
struct Recorder<R> {
    source: R,
    bytes: Vec<u8>,
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.bytes.extend_from_slice(&buffer[..length]);
        Ok(length)
    }
}

/// Validates protocol values and writes them as JSON.
#[derive(Debug)]
pub struct Writer<W>(W);

impl<W: Write> Writer<W> {
    /// Writes to `sink`, with no buffer of its own.
    pub fn new(sink: W) -> Self {
        Self(sink)
    }

    /// Writes one value, with no separator.
    pub fn write(&mut self, value: &impl Codec) -> Result<(), Error> {
        self.write_text(&value.encode_strict()?)
    }

    /// Writes one value and a line end.
    pub fn write_line(&mut self, value: &impl Codec) -> Result<(), Error> {
        self.write_text(&(value.encode_strict()? + "\n"))
    }

    /// Gives the sink back.
    pub fn into_inner(self) -> W {
        self.0
    }

    fn write_text(&mut self, text: &str) -> Result<(), Error> {
        let written = self.0.write_all(text.as_bytes());
        written.map_err(|cause| failure(ErrorKind::Marshal, &cause))
    }
}

fn failure(kind: ErrorKind, cause: &io::Error) -> Error {
    Error::new(kind, &[&cause.to_string()])
}

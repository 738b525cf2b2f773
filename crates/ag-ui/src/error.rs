use std::fmt;

use crate::sse::FrameTooLarge;

/// What went wrong, for a caller to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value breaks a rule of [`Codec::validate`](crate::Codec::validate).
    Validation,
    /// A value could not be written.
    Marshal,
    /// The input could not be read, or is not JSON.
    Unmarshal,
    /// An event's `type` is missing, or unknown where that is not allowed.
    InvalidEventType,
    /// A message's `role` is missing or unknown.
    InvalidMessageType,
    /// The JSON lacks a required field, or has one of the wrong type.
    InvalidStructure,
    /// A frame is larger than [`MAX_FRAME_BYTES`](crate::sse::MAX_FRAME_BYTES).
    TooLarge,
    /// JSON is nested deeper than [`MAX_DEPTH`](crate::MAX_DEPTH).
    TooDeep,
    /// An event came where the protocol does not allow it.
    Order,
    /// A JSON Patch did not apply.
    Patch,
    /// The stream ended before its run did.
    Incomplete,
}

/// A failure, with its place in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    path: String,
    frame: Option<usize>,
    position: Option<(usize, usize)>,
    is_unknown_name: bool,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: &[&str]) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.concat(),
            path: String::new(),
            frame: None,
            position: None,
            is_unknown_name: false,
        }))
    }

    pub(crate) fn expected(what: &str) -> Self {
        Self::new(ErrorKind::InvalidStructure, &["expected ", what])
    }

    /// A tag that a later version of the protocol may define.
    pub(crate) fn unknown(kind: ErrorKind, name: &str) -> Self {
        let mut error = Self::new(kind, &["unknown value \"", name, "\""]);
        error.0.is_unknown_name = true;
        error
    }

    pub(crate) fn is_unknown_name(&self) -> bool {
        self.0.is_unknown_name
    }

    pub(crate) fn inside(mut self, key: &str) -> Self {
        self.0.path = ["/", key, &self.0.path].concat();
        self
    }

    pub(crate) fn at_index(self, index: usize) -> Self {
        self.inside(&index.to_string())
    }

    pub(crate) fn in_frame(mut self, frame: usize) -> Self {
        self.0.frame = Some(frame);
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The JSON Pointer of the field at fault, such as `/messages/2/id`, or `""`.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// Which frame or item of a stream is at fault, counting from 1.
    pub fn frame(&self) -> Option<usize> {
        self.0.frame
    }

    /// The line and column of bad JSON within its frame, counting from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.position
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        let kind = match cause.is_data() {
            true => ErrorKind::InvalidStructure,
            false => ErrorKind::Unmarshal,
        };
        let mut error = Self::new(kind, &["bad JSON: ", &cause.to_string()]);
        error.0.position = Some((cause.line(), cause.column()));
        error
    }
}

impl From<FrameTooLarge> for Error {
    fn from(cause: FrameTooLarge) -> Self {
        Self::new(ErrorKind::TooLarge, &[&cause.to_string()])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(frame) = self.0.frame {
            write!(formatter, "frame {frame}: ")?;
        }
        if !self.0.path.is_empty() {
            write!(formatter, "{}: ", self.0.path)?;
        }
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

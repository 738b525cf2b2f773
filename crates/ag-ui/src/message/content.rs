use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

/// The content of a user or tool message.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Content {
    /// Plain text.
    Text(String),
    /// Text and media, in order.
    Parts(Vec<Part>),
}

/// A piece of multimodal content.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Part {
    /// The `type`, with the fields of that type.
    #[serde(flatten)]
    pub kind: PartKind,
    /// Any string.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// By custom, a file's name is its `filename`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Value>,
}

/// What a [`Part`] holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "lowercase")]
#[expect(missing_docs, reason = "the fields are the protocol's, name for name")]
pub enum PartKind {
    Text { text: String },
    Image { source: Source },
    Audio { source: Source },
    Video { source: Source },
    Document { source: Source },
}

/// Where the bytes of a media part are.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(
    tag = "type",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
#[expect(missing_docs, reason = "the fields are the protocol's, name for name")]
pub enum Source {
    /// In `value`, as bare base64.
    Data { value: String, mime_type: String },
    /// At the address in `value`.
    Url {
        value: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        mime_type: Option<String>,
    },
    /// With a model provider, under the handle in `value`.
    File {
        value: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        provider: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        mime_type: Option<String>,
    },
}

impl Content {
    /// The text, or the text parts joined by line ends.
    pub fn text(&self) -> Cow<'_, str> {
        if let Self::Text(text) = self {
            return text.into();
        }
        let mut joined = String::new();
        for part in self.parts() {
            if let PartKind::Text { text } = &part.kind {
                joined += if joined.is_empty() { "" } else { "\n" };
                joined += text;
            }
        }
        joined.into()
    }

    /// The parts. Plain text has none.
    pub fn parts(&self) -> &[Part] {
        match self {
            Self::Text(_) => &[],
            Self::Parts(parts) => parts,
        }
    }
}

impl Part {
    /// A text part.
    pub fn text(text: impl Into<String>) -> Self {
        let kind = PartKind::Text { text: text.into() };
        Self {
            kind,
            id: None,
            metadata: None,
        }
    }

    /// An image, audio or video part if the source's MIME type says so, and else a document.
    pub fn media(source: Source, filename: Option<String>) -> Self {
        let kind = match source.mime_type().and_then(|mime| mime.get(..6)) {
            Some("image/") => PartKind::Image { source },
            Some("audio/") => PartKind::Audio { source },
            Some("video/") => PartKind::Video { source },
            _ => PartKind::Document { source },
        };
        let metadata = filename.map(|name| {
            let mut metadata = crate::Object::new();
            metadata.insert("filename".into(), name.into());
            metadata.into()
        });
        Self {
            kind,
            id: None,
            metadata,
        }
    }

    /// Where the bytes are, unless this is text.
    pub fn source(&self) -> Option<&Source> {
        match &self.kind {
            PartKind::Text { .. } => None,
            PartKind::Image { source }
            | PartKind::Audio { source }
            | PartKind::Video { source }
            | PartKind::Document { source } => Some(source),
        }
    }

    /// The file's name, from the metadata.
    pub fn filename(&self) -> Option<&str> {
        self.metadata.as_ref()?.get("filename")?.as_str()
    }
}

impl Source {
    /// The MIME type, if it is given.
    pub fn mime_type(&self) -> Option<&str> {
        match self {
            Self::Data { mime_type, .. } => Some(mime_type),
            Self::Url { mime_type, .. } | Self::File { mime_type, .. } => mime_type.as_deref(),
        }
    }
}

impl Default for Content {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Vec<Part>> for Content {
    fn from(parts: Vec<Part>) -> Self {
        Self::Parts(parts)
    }
}

use serde_json::Value;

use super::{
    Body, Content, FunctionCall, Message, Part, PartKind, Role, Source, ToolCall, ToolCallType,
};
use crate::json::{Fields, FromJson, Record, text_of};
use crate::{Error, ErrorKind, Object};

impl Record for Message {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        let role = fields.tag("role", ErrorKind::InvalidMessageType)?;
        let role = role.parse().map_err(|error: Error| error.inside("role"))?;
        Ok(Self {
            id: fields.required("id"),
            body: read_body(role, fields),
            name: match role {
                Role::Tool | Role::Reasoning | Role::Activity => None,
                _ => fields.optional("name"),
            },
            encrypted_value: fields
                .optional("encryptedValue")
                .filter(|_| role != Role::Activity),
            metadata: fields.optional("metadata"),
            subagent_run_id: fields.optional("subagentRunId"),
        })
    }
}

fn read_body(role: Role, fields: &mut Fields) -> Body {
    match role {
        Role::Developer => Body::Developer {
            content: fields.or_empty("content"),
        },
        Role::System => Body::System {
            content: fields.or_empty("content"),
        },
        Role::Assistant => Body::Assistant {
            content: fields.optional("content"),
            tool_calls: fields.optional("toolCalls"),
        },
        Role::User => Body::User {
            content: fields.or_empty("content"),
        },
        Role::Tool => Body::Tool {
            content: fields.or_empty("content"),
            tool_call_id: fields.required("toolCallId"),
            error: fields.optional("error"),
        },
        Role::Reasoning => Body::Reasoning {
            content: fields.or_empty("content"),
        },
        Role::Activity => Body::Activity {
            activity_type: fields.required("activityType"),
            content: fields.required::<Object>("content").into(),
        },
    }
}

impl Record for ToolCall {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        Ok(Self {
            id: fields.required("id"),
            kind: fields.optional("type").unwrap_or(ToolCallType::Function),
            function: fields.required("function"),
            encrypted_value: fields.optional("encryptedValue"),
            metadata: fields.optional("metadata"),
        })
    }
}

impl Record for FunctionCall {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        Ok(Self {
            name: fields.required("name"),
            arguments: text_of(fields.or_empty("arguments")),
        })
    }
}

/// JSON that is not a list of parts is a result that its server forgot to stringify.
impl FromJson for Content {
    fn from_json(value: Value) -> Result<Self, Error> {
        match &value {
            Value::Array(list) if list.iter().all(|part| part["type"].is_string()) => {
                Vec::from_json(value).map(Self::Parts)
            }
            _ => Ok(Self::Text(text_of(value))),
        }
    }
}

impl Record for Part {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        let tag = fields.tag("type", ErrorKind::InvalidStructure)?;
        let mut source =
            || Source::from_json(fields.value("source")).map_err(|error| error.inside("source"));
        let kind = match tag.as_str() {
            "image" => PartKind::Image { source: source()? },
            "audio" => PartKind::Audio { source: source()? },
            "video" => PartKind::Video { source: source()? },
            "document" => PartKind::Document { source: source()? },
            "text" => PartKind::Text {
                text: fields.required("text"),
            },
            "binary" => return Ok(read_binary(fields)),
            _ => return Err(Error::unknown(ErrorKind::InvalidStructure, &tag)),
        };
        Ok(Self {
            kind,
            id: fields.optional("id"),
            metadata: fields.optional("metadata"),
        })
    }
}

/// The spelling of media before version 1.0.
fn read_binary(fields: &mut Fields) -> Part {
    let mime_type = fields.required("mimeType");
    let source = match (fields.optional("data"), fields.optional("url")) {
        (Some(value), _) => Source::Data { value, mime_type },
        (None, Some(value)) => Source::Url {
            value,
            mime_type: Some(mime_type),
        },
        (None, None) => Source::File {
            value: fields.required("id"),
            provider: None,
            mime_type: Some(mime_type),
        },
    };
    Part::media(source, fields.optional("filename"))
}

impl Record for Source {
    fn read(fields: &mut Fields) -> Result<Self, Error> {
        let value = fields.required("value");
        Ok(match &*fields.tag("type", ErrorKind::InvalidStructure)? {
            "data" => Self::Data {
                value,
                mime_type: fields.required("mimeType"),
            },
            "url" => Self::Url {
                value,
                mime_type: fields.optional("mimeType"),
            },
            "file" => Self::File {
                value,
                provider: fields.optional("provider"),
                mime_type: fields.optional("mimeType"),
            },
            other => return Err(Error::unknown(ErrorKind::InvalidStructure, other)),
        })
    }
}

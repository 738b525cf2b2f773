//! Normalizes a request: any AG-UI history in, a body that every provider accepts out.
//!
//! After the system message, the visitor and the assistant alternate, and each tool call is followed
//! by exactly one result.

use std::collections::{HashMap, VecDeque};

use sago_ag_ui::{Body, Content, Message, Object, PartKind, Role, RunAgentInput, Source};
use serde_json::{Value, json};

use super::reasoning::CallExtras;
use super::tools::Tools;
use super::window::Window;
use crate::agent::attachments::{
    describe_unreadable_file, format_text_file, get_filename, get_text_file,
};
use crate::agent::seal::Sealer;
use crate::config::AgentConfig;
use crate::docs::Hit;

const INSTRUCTIONS: &str = "You are the support assistant of this website. Answer briefly, in the \
    visitor's language, in Markdown. If you do not know the answer, say so.";

// Providers reject a missing message and an empty one alike, so these take their position.
const NO_QUESTION: &str = "[The visitor wrote nothing.]";
const NO_ANSWER: &str = "[Waiting for the visitor.]";
const NO_RESULT: &str = "[The call has no result.]";

pub struct Request<'a> {
    pub config: &'a AgentConfig,
    pub input: &'a RunAgentInput,
    pub hits: &'a [Hit],
    pub tools: &'a Tools,
    pub sealer: &'a Sealer,
}

impl Request<'_> {
    pub fn build_body(&self, window: &Window) -> String {
        let mut system = self
            .config
            .instructions
            .as_deref()
            .unwrap_or(INSTRUCTIONS)
            .to_owned();
        if !self.hits.is_empty() {
            system += "\n\nThese passages of the site's documentation may help:\n\n";
            system += &passages(self.hits);
        }
        let system = json!({ "role": "system", "content": system });
        let history = self
            .build_history(window)
            .0
            .into_iter()
            .map(ChatMessage::into_json);

        let mut body = Value::from(self.config.options.clone());
        body["model"] = json!(self.config.model);
        body["stream"] = true.into();
        body["messages"] = [system].into_iter().chain(history).collect();
        if self.config.tools && !self.tools.definitions.is_empty() {
            body["tools"] = self.tools.definitions.clone().into();
        }
        body.to_string()
    }

    fn build_history(&self, window: &Window) -> History {
        let mut history = History::default();
        history.push_user(self.format_page_context(), Vec::new());
        let mut index = 0;
        for turn in window
            .messages
            .chunk_by(|_, next| next.role() != Role::User)
        {
            let mut results = Results::new();
            for message in turn {
                if let Some(id) = message.tool_call_id() {
                    results.entry(id).or_default().push_back(message);
                }
            }
            for message in turn {
                match &message.body {
                    Body::User { content } => {
                        let (text, images) =
                            convert_content(content, window, index >= window.first_image_index);
                        history.push_user(text, images);
                    }
                    Body::Assistant { .. } => {
                        self.add_assistant(&mut history, message, &mut results)
                    }
                    _ => {}
                }
                index += 1;
            }
        }
        // A final assistant message would be read as the start of the reply.
        if let Some(ChatMessage::Assistant { .. }) = history.0.last() {
            history.push_user(String::new(), Vec::new());
        }
        history
    }

    /// Adds `message`, and after it the result of each of its calls.
    fn add_assistant(&self, history: &mut History, message: &Message, results: &mut Results) {
        let (mut calls, mut fields, mut replies) = (Vec::new(), Object::new(), Vec::new());
        for call in message.tool_calls() {
            let extras: Option<CallExtras> =
                self.sealer.open_value(call.encrypted_value.as_deref());
            let id = match extras {
                Some(_) => call.id.clone(),
                // Another agent's id may have any format. Mistral requires nine letters and digits.
                None => format!("call{:05}", history.0.len() + calls.len()),
            };
            let mut entry = json!({ "id": id, "type": "function", "function": self.tools.encode_call(&call.function) });
            if let Some(extras) = extras {
                fields.extend(extras.message_fields);
                if let Some(extra_content) = extras.extra_content {
                    entry["extra_content"] = extra_content;
                }
            }
            calls.push(entry);
            let result = results
                .get_mut(call.id.as_str())
                .and_then(VecDeque::pop_front);
            let text = result
                .map(|result| result.text().into_owned())
                .unwrap_or_default();
            replies.push(ChatMessage::Tool { id, text });
        }
        history.push_assistant(message.text().into_owned(), calls, fields);
        history.0.extend(replies);
    }

    /// The page wrote this, so it goes in the visitor's role and not the operator's.
    fn format_page_context(&self) -> String {
        let facts = self.input.context.iter();
        let lines: String = facts
            .map(|fact| format!("{}: {}\n", fact.description, fact.value))
            .collect();
        match lines.is_empty() {
            true => lines,
            false => format!("<current_page_context>\n{lines}</current_page_context>"),
        }
    }
}

pub fn passages(hits: &[Hit]) -> String {
    let passage = |hit: &Hit| format!("# {}\n{}", hit.label, hit.markdown);
    hits.iter().map(passage).collect::<Vec<_>>().join("\n\n")
}

/// The tool messages of one turn, by call id.
type Results<'a> = HashMap<&'a str, VecDeque<&'a Message>>;

/// Returns the text of a visitor's message, and its `image_url` parts.
fn convert_content(content: &Content, window: &Window, with_images: bool) -> (String, Vec<Value>) {
    let Content::Parts(parts) = content else {
        return (content.text().into_owned(), Vec::new());
    };
    let (mut lines, mut images) = (Vec::new(), Vec::new());
    for part in parts {
        match &part.kind {
            _ if let Some((name, text)) = get_text_file(part) => {
                lines.push(format_text_file(name, text, window.max_file_chars))
            }
            PartKind::Text { text } => lines.push(text.clone()),
            PartKind::Image {
                source: Source::Data { value, mime_type },
            } if with_images => {
                let url = format!("data:{mime_type};base64,{value}");
                images.push(json!({ "type": "image_url", "image_url": { "url": url } }));
            }
            _ => lines.push(describe_unreadable_file(get_filename(part))),
        }
    }
    (lines.join("\n"), images)
}

enum ChatMessage {
    User {
        text: String,
        images: Vec<Value>,
    },
    Assistant {
        text: String,
        calls: Vec<Value>,
        fields: Object,
    },
    Tool {
        id: String,
        text: String,
    },
}

/// Merges consecutive messages of one role.
#[derive(Default)]
struct History(Vec<ChatMessage>);

impl History {
    fn push_user(&mut self, text: String, images: Vec<Value>) {
        match self.0.last_mut() {
            Some(ChatMessage::User {
                text: last_text,
                images: last_images,
            }) => {
                append_paragraph(last_text, &text);
                return last_images.extend(images);
            }
            Some(ChatMessage::Tool { .. }) => {
                self.push_assistant(NO_ANSWER.into(), Vec::new(), Object::new())
            }
            _ => {}
        }
        self.0.push(ChatMessage::User { text, images });
    }

    fn push_assistant(&mut self, text: String, calls: Vec<Value>, fields: Object) {
        if calls.is_empty() && text.trim().is_empty() {
            return;
        }
        // An assistant message with calls is followed by their results, so the last one has none.
        let mut merged = match self
            .0
            .pop_if(|last| matches!(last, ChatMessage::Assistant { .. }))
        {
            Some(ChatMessage::Assistant { text, .. }) => text,
            _ => String::new(),
        };
        append_paragraph(&mut merged, &text);
        self.0.push(ChatMessage::Assistant {
            text: merged,
            calls,
            fields,
        });
    }
}

fn append_paragraph(text: &mut String, paragraph: &str) {
    if !paragraph.trim().is_empty() {
        text.extend([if text.is_empty() { "" } else { "\n\n" }, paragraph]);
    }
}

impl ChatMessage {
    fn into_json(self) -> Value {
        let unless_blank = |text: String| Some(text).filter(|text| !text.trim().is_empty());
        match self {
            Self::User { text, images } if images.is_empty() => {
                json!({ "role": "user", "content": unless_blank(text).unwrap_or(NO_QUESTION.into()) })
            }
            Self::User { text, images } => {
                let text = unless_blank(text).map(|text| json!({ "type": "text", "text": text }));
                let mut message = json!({ "role": "user" });
                message["content"] = text.into_iter().chain(images).collect();
                message
            }
            Self::Assistant {
                text,
                calls,
                mut fields,
            } => {
                fields.insert("role".into(), "assistant".into());
                fields.insert("content".into(), unless_blank(text).into());
                if !calls.is_empty() {
                    fields.insert("tool_calls".into(), calls.into());
                }
                fields.into()
            }
            Self::Tool { id, text } => {
                json!({ "role": "tool", "tool_call_id": id, "content": unless_blank(text).unwrap_or(NO_RESULT.into()) })
            }
        }
    }
}

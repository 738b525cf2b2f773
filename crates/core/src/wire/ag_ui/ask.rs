//! Interrupts, as the confirmations and forms that a visitor answers.

use sago_ag_ui::Interrupt;
use serde::Serialize;
use serde_json::Value;

use super::record::{first_text, shown};
use crate::json::{self, object};
use crate::model::ToolCall;

/// The one field of the form for an answer that is not an object.
const ONLY_FIELD: &str = "answer";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ask {
    /// The id of the call that shows it.
    pub call_id: String,
    pub interrupt: Interrupt,
    /// LangGraph's older form, which is answered through `forwardedProps`.
    pub is_legacy: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payload: Option<Value>,
}

pub enum Reply {
    Decision(bool),
    Form(Value),
}

enum Shape<'a> {
    /// Yes or no: bare, or under this key.
    Confirmation(Option<&'a str>),
    Form,
    OneField,
}

/// Reads the `value` of LangGraph's `on_interrupt`: whatever the graph passed, as JSON text.
pub fn legacy_interrupt(id: String, value: &Value) -> Interrupt {
    let value = value
        .as_str()
        .and_then(json::parse)
        .unwrap_or_else(|| value.clone());
    let message = first_text(&value, &["message", "question", "prompt", "description"]);
    Interrupt {
        id,
        reason: first_text(&value, &["reason"]).unwrap_or_default(),
        message: message.or_else(|| Some(json::as_text(&value))),
        response_schema: value
            .get("responseSchema")
            .or(value.get("response_schema"))
            .cloned(),
        ..Interrupt::default()
    }
}

impl Ask {
    /// `subject` is the call that the interrupt is about, if any.
    pub fn to_call(&self, subject: Option<&sago_ag_ui::ToolCall>) -> ToolCall {
        let schema = self.interrupt.response_schema.clone();
        let form_schema = match self.shape() {
            Shape::Confirmation(_) => None,
            Shape::Form => schema,
            Shape::OneField => {
                let field = schema.filter(|schema| schema["type"] != "object");
                let mut field =
                    json::into_object(field.unwrap_or_else(|| object([("type", "string".into())])));
                field.entry("title").or_insert("Answer".into());
                Some(object([
                    ("type", "object".into()),
                    ("properties", object([(ONLY_FIELD, field.into())])),
                    ("required", Value::Array(vec![ONLY_FIELD.into()])),
                ]))
            }
        };
        let kind = if form_schema.is_some() {
            ToolCall::FORM
        } else {
            ToolCall::CONFIRMATION
        };
        let name = subject.map_or(&self.interrupt.reason, |call| &call.function.name);
        ToolCall {
            form_schema,
            message: self.interrupt.message.clone(),
            arguments: subject.and_then(|call| json::parse(&call.function.arguments)),
            data: self.interrupt.metadata.clone().map(Value::Object),
            display_mode: Some("display".into()),
            ..shown(kind, &self.call_id, name, ToolCall::WAITING_INPUT)
        }
    }

    /// The answer in the shape that the agent asked for. A dismissed form has none.
    pub fn payload_for(&self, reply: Reply) -> Option<Value> {
        Some(match (self.shape(), reply) {
            (Shape::Confirmation(Some(key)), Reply::Decision(yes)) => object([(key, yes.into())]),
            (Shape::Confirmation(None), Reply::Decision(yes)) => yes.into(),
            (_, Reply::Decision(_)) => return None,
            (Shape::OneField, Reply::Form(values)) => {
                values.get(ONLY_FIELD).unwrap_or(&values).clone()
            }
            (_, Reply::Form(values)) => values,
        })
    }

    /// The `command.resume` value that answers a legacy interrupt with `payload`.
    ///
    /// That form cannot be cancelled, and a graph may test the value with `if interrupt(...)`, so
    /// every rejection and cancellation is a bare `false`.
    pub fn to_legacy_resume(&self, payload: Option<Value>) -> Value {
        match (self.shape(), payload) {
            (Shape::Confirmation(Some(key)), Some(payload)) if payload[key] != true => false.into(),
            (_, payload) => payload.unwrap_or(false.into()),
        }
    }

    fn shape(&self) -> Shape<'_> {
        let reason = self.interrupt.reason.as_str();
        let wants_input = reason == "input_required";
        let schema = self
            .interrupt
            .response_schema
            .as_ref()
            .unwrap_or(&Value::Null);
        let properties = &schema["properties"];
        let count = json::entries(properties).count();
        if count == 0 {
            return match json::string(&schema["type"]) {
                "boolean" => Shape::Confirmation(None),
                "" | "object" if wants_input || schema.get("enum").is_some() => Shape::OneField,
                "" if reason == "confirmation" => Shape::Confirmation(None),
                "" | "object" => Shape::Confirmation(Some("approved")),
                _ => Shape::OneField,
            };
        }
        let required = json::items(&schema["required"]);
        let is_verdict = |key: &str, field: &Value| {
            let stands_out =
                key == "approved" || count == 1 || matches!(reason, "tool_call" | "confirmation");
            stands_out && field["type"] == "boolean" && required.iter().all(|name| name == key)
        };
        let approved = properties
            .as_object()
            .and_then(|fields| fields.get_key_value("approved"));
        let mut candidates = approved.into_iter().chain(json::entries(properties));
        match candidates.find(|(key, field)| !wants_input && is_verdict(key, field)) {
            Some((key, _)) => Shape::Confirmation(Some(key)),
            None => Shape::Form,
        }
    }
}

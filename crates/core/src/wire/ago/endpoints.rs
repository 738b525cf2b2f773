//! The request behind each operation.

use serde_json::Value;

use super::decoder::FrameDecoder;
use super::{API_ROOT, SendBody};
use crate::config::Config;
use crate::error::Error;
use crate::event::FunctionOutcome;
use crate::json::{self, object};
use crate::model::{NewTicket, Upload};
use crate::url::path_segment;
use crate::wire::{Action, Body, Expect, Operation, Request, Wire};

/// The wire of AGO's service and of `sago-server`.
pub struct Ago;

impl Wire for Ago {
    fn plan(&mut self, operation: Operation, config: &Config) -> Action {
        plan(operation, &config.base_url).unwrap_or_else(Action::failed)
    }
}

fn plan(operation: Operation, base_url: &str) -> Result<Action, Error> {
    use Expect::{Json, JsonOrNothing};

    let api = |path: &str| format!("{base_url}{API_ROOT}/{path}");
    let message = |id: &str, verb: &str| -> Result<String, Error> {
        Ok(api(&format!(
            "messages/{}/{verb}",
            segment("messageId", id)?
        )))
    };
    let submit = |id: &str, form_data: Value| -> Result<Action, Error> {
        let url = api(&format!("tool-calls/{}/submit", segment("toolCallId", id)?));
        let body = json_body(&object([("formData", form_data)]));
        Ok(fetch(url, body, JsonOrNothing))
    };

    Ok(match operation {
        Operation::Send(body, files) => stream(api("messages"), send_body(&body, files)),
        Operation::Continue(id, body) => stream(message(&id, "continue")?, json_body(&body)),
        Operation::Rejoin(id) => stream(message(&id, "stream")?, Body::None),
        Operation::Stop(id) => fetch(message(&id, "stop")?, Body::Empty, Json),
        Operation::Feedback(id, feedback) => fetch(
            message(&id, "feedback")?,
            json_body(&feedback),
            JsonOrNothing,
        ),
        Operation::SubmitResult {
            call_id, outcome, ..
        } => submit(&call_id, function_result(outcome))?,
        Operation::SubmitToolCall(id, form_data) => submit(&id, form_data)?,
        Operation::DecideToolCall(id, confirmed) => {
            let verb = if confirmed { "confirm" } else { "reject" };
            let id = segment("toolCallId", &id)?;
            let url = format!("{base_url}/api/tool-calls/{id}/{verb}/");
            fetch(url, Body::Empty, JsonOrNothing)
        }
        Operation::Conversations { page, page_size } => {
            let mut url = api("conversations");
            let mut separator = '?';
            for (name, value) in [("page", page), ("page_size", page_size)] {
                if let Some(value) = value {
                    url = format!("{url}{separator}{name}={value}");
                    separator = '&';
                }
            }
            fetch(url, Body::None, Json)
        }
        Operation::Conversation(id) => {
            let url = api(&format!(
                "conversations/{}",
                segment("conversationId", &id)?
            ));
            fetch(url, Body::None, Json)
        }
        Operation::Config => fetch(api("config"), Body::None, Json),
        Operation::CreateTicket(ticket) => fetch(api("tickets"), ticket_body(ticket), Json),
        Operation::Form(name) => {
            let url = api(&format!("forms/{}", segment("name", &name)?));
            fetch(url, Body::None, Json)
        }
        Operation::SubmitForm {
            name,
            values,
            idempotency_key,
        } => {
            let mut body = object([("name", name.into()), ("values", values)]);
            if !idempotency_key.is_empty() {
                body["idempotency_key"] = idempotency_key.into();
            }
            fetch(api("forms/submit"), json_body(&body), JsonOrNothing)
        }
    })
}

fn fetch(url: String, body: Body, expect: Expect) -> Action {
    Action::Fetch(Request::new(url, body), expect)
}

fn stream(url: String, body: Body) -> Action {
    Action::Stream(Request::new(url, body), Box::<FrameDecoder>::default())
}

fn segment(argument: &str, id: &str) -> Result<String, Error> {
    path_segment(id).ok_or_else(|| Error::argument(argument, "an id"))
}

fn json_body(value: &impl serde::Serialize) -> Body {
    Body::Json(json::text(value))
}

fn send_body(body: &SendBody, files: Vec<Upload>) -> Body {
    if files.is_empty() {
        return json_body(body);
    }
    let fields = json::value(body);
    let parts = json::entries(&fields).map(|(name, value)| (name.clone(), json::as_text(value)));
    Body::Multipart(parts.collect(), files)
}

fn ticket_body(ticket: NewTicket) -> Body {
    let custom_fields = match ticket.custom_fields.is_empty() {
        true => String::new(),
        false => json::text(&ticket.custom_fields),
    };
    let mut parts = vec![
        ("subject".into(), ticket.subject),
        ("body".into(), ticket.body),
    ];
    for (name, value) in [
        ("priority", ticket.priority),
        ("typology", ticket.typology),
        ("conversation_id", ticket.conversation_id),
        ("email", ticket.email),
        ("custom_fields", custom_fields),
        ("ticket_form_id", ticket.ticket_form_id),
        ("idempotency_key", ticket.idempotency_key),
    ] {
        if !value.is_empty() {
            parts.push((name.into(), value));
        }
    }
    Body::Multipart(parts, ticket.files)
}

fn function_result(outcome: FunctionOutcome) -> Value {
    let mut form_data = object([("_type", "client_function_result".into())]);
    match outcome {
        Ok(Some(result)) => form_data["result"] = result,
        Ok(None) => {}
        Err(error) => form_data["error"] = error.into(),
    }
    form_data
}

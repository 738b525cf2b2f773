//! The request that starts a run.

use sago_ag_ui::{Context, Resume, Tool};
use serde_json::Value;

use super::record::Record;
use super::{Platform, files, ticket};
use crate::config::Config;
use crate::json::{self, Object, object};
use crate::model::ToolCall;
use crate::wire::ago::{ContinueBody, FunctionSchema};
use crate::wire::{Body, Request};

/// Also gives the names of the tools on offer.
pub(super) fn request(
    record: &Record,
    page: ContinueBody,
    config: &Config,
    platform: &dyn Platform,
) -> (Request, Vec<String>) {
    let settings = &config.ag_ui;
    let mut input = record.thread.input(record.id.as_str(), platform.new_id());
    input.tools = page.client_functions.into_iter().map(tool).collect();
    if settings.takes_tickets
        && !input
            .tools
            .iter()
            .any(|tool| tool.name == ToolCall::TICKETING)
    {
        input.tools.push(ticket::tool());
    }
    for (key, entry) in &page.client_context.unwrap_or_default().entries {
        input.context.push(context(key, entry));
    }

    let mut props = settings.forwarded_props.clone();
    if !record.agent.is_empty() {
        props.entry("agent").or_insert(record.agent.as_str().into());
    }
    for ask in &record.asks {
        let payload = ask.payload.clone();
        if ask.is_legacy {
            let resume = ask.to_legacy_resume(payload);
            props.insert("command".into(), object([("resume", resume)]));
        } else {
            input
                .resume
                .get_or_insert_default()
                .push(Resume::new(ask.interrupt.id.as_str(), payload));
        }
    }
    input.forwarded_props = props.into();

    // With room for the files' base64, the text need not double as it grows. Wasm memory never shrinks.
    let text = json::text_with_capacity(&input, files::bytes_in(&record.thread) / 2 * 3);
    let mut request = Request::new(settings.url.clone(), Body::Json(text));
    request
        .headers
        .push(("Accept".into(), "text/event-stream".into()));
    // The client sends a visitor's token itself, so that it can renew it.
    let is_visitors_token =
        |name: &str| name.eq_ignore_ascii_case("authorization") && config.has_jwt_from_header();
    for (name, value) in settings
        .headers
        .iter()
        .filter(|(name, _)| !is_visitors_token(name))
    {
        request.headers.push((name.clone(), value.clone()));
    }
    (
        request,
        input.tools.into_iter().map(|tool| tool.name).collect(),
    )
}

fn tool(function: FunctionSchema) -> Tool {
    let parameters = match function.parameters {
        Value::Null => object([
            ("type", "object".into()),
            ("properties", Object::new().into()),
        ]),
        schema => schema,
    };
    Tool::new(function.name, function.description, parameters)
}

fn context(key: &str, entry: &Value) -> Context {
    let name = entry["name"].as_str().unwrap_or(key);
    let description = match json::string(&entry["description"]) {
        "" => name.into(),
        description => [name, ": ", description].concat(),
    };
    Context::new(
        description,
        entry.get("data").map(json::text).unwrap_or_default(),
    )
}

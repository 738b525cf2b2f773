//! Writes the answer: the result of each call, and the fields that are still missing.

use sago_ag_ui::{Message, ToolCall};
use sago_core::functions::{NAVIGATE, SET_PAGE_STATE};
use sago_core::json;
use serde_json::Value;

use super::words::{Words, spaced};
use super::{Form, Page, pages, properties};

const SEND: &str = "Send the form";
const MAX_REPLIES: usize = 4;

/// The answer, and replies to suggest. It quotes the page's names, never the visitor's words.
pub fn write(page: &Page, input_words: &Words, turn: &[Message]) -> (String, Vec<String>) {
    let calls = turn.iter().flat_map(Message::tool_calls);
    let mut sentences: Vec<_> = calls.map(|call| outcome(call, turn)).collect();
    for (name, limit) in page.find_range_errors(input_words) {
        sentences.push(format!(
            "I did not change {}: it must be {limit}.",
            bold(&name)
        ));
    }
    if sentences.is_empty() {
        sentences.push(help(page));
    }
    let (question, replies) = page.form().and_then(|form| ask(&form)).unzip();
    sentences.extend(question);
    (sentences.join(" "), replies.unwrap_or_default())
}

fn outcome(call: &ToolCall, turn: &[Message]) -> String {
    let name = call.function.name.as_str();
    let reply = turn.iter().find(|m| m.tool_call_id() == Some(&call.id));
    let result = reply.and_then(|reply| serde_json::from_str::<Value>(&reply.text()).ok());
    let Some(result) = result else {
        return format!("I called `{name}`, and the page gave no result.");
    };
    if result["ok"] == false && result["missing"].is_array() {
        return "The form cannot be sent yet.".into();
    }
    if result["success"] == false || result["ok"] == false {
        return format!("The page refused `{name}`.");
    }
    let arguments = call.function.parse_arguments().unwrap_or_default();
    let fields = arguments
        .keys()
        .filter(|field| result["rejected"][*field].is_null());
    match (name, list(fields, "and")) {
        (NAVIGATE, _) => {
            let page = arguments.get("page").map(json::string).unwrap_or_default();
            format!("I opened the {} page.", bold(page))
        }
        (SET_PAGE_STATE, fields) => match result["data"].as_array().map(Vec::len) {
            Some(0) => format!("I set {fields}. Nothing matches."),
            Some(1) => format!("I set {fields}. One item matches."),
            Some(count) => format!("I set {fields}. {count} items match."),
            None => format!("I set {fields}."),
        },
        _ if name.starts_with("submit_") => "I sent the form.".into(),
        (_, fields) if fields.is_empty() => "The form refused that.".into(),
        (_, fields) => format!("I filled in {fields}."),
    }
}

fn ask(form: &Form) -> Option<(String, Vec<String>)> {
    if form.progress["submitted"] == true {
        return None;
    }
    let Some((name, field)) = form.awaited() else {
        return form
            .submit
            .map(|_| ("The form is complete.".into(), vec![SEND.into()]));
    };
    let choices = json::items(&field["enum"]).iter().filter_map(Value::as_str);
    let replies = choices.take(MAX_REPLIES).map(str::to_owned).collect();
    Some((format!("What should I put for {}?", bold(name)), replies))
}

fn help(page: &Page) -> String {
    let mut text = String::from("I follow keyword rules, and found nothing to do in that.");
    if let Some(tool) = page.tool(NAVIGATE) {
        let names = pages::listed(&tool.description).map(|(name, _)| name);
        text += &format!(" I can open {}.", list(names, "or"));
    }
    if let Some(tool) = page.tool(SET_PAGE_STATE) {
        let names = json::entries(properties(tool)).map(|(name, _)| name);
        text += &format!(" Here I can set {}.", list(names, "or"));
    }
    text
}

fn bold(name: &str) -> String {
    format!("**{}**", spaced(name))
}

/// "a, b and c"
fn list(names: impl Iterator<Item = impl AsRef<str>>, conjunction: &str) -> String {
    let names: Vec<_> = names.map(|name| bold(name.as_ref())).collect();
    match &names[..] {
        [first @ .., last] if !first.is_empty() => {
            format!("{} {conjunction} {last}", first.join(", "))
        }
        _ => names.concat(),
    }
}

//! A third party's form in the ticket form's place: what goes into it, and what is kept of it.

use serde_json::Value;

use crate::json::{self, Object, lenient};

const MAX_CAPTURED_CHARS: usize = 2000;

/// Values for the form's inputs, by the names that they commonly have.
pub fn embed_prefill(ticket: &Value, email: &str) -> Object {
    let mut values = Object::new();
    let mut offer = |name: &str, value: String| {
        if !value.is_empty() {
            values.insert(name.into(), value.into());
        }
    };
    for name in ["subject", "body", "typology", "priority", "tag"] {
        offer(name, lenient(&ticket[name]));
    }
    for name in ["content", "message", "description"] {
        offer(name, lenient(&ticket["body"]));
    }
    for (name, value) in json::entries(&ticket["custom_fields"]) {
        offer(name, lenient(value));
    }
    offer("email", email.into());
    values
}

/// The answers among a form's `[name, value]` pairs. Those of one name are joined with `;`.
pub fn embed_answers(pairs: &Value) -> Object {
    let mut answers = Object::new();
    for pair in json::items(pairs) {
        let (name, value) = (bare(json::string(&pair[0])), json::string(&pair[1]).trim());
        let is_plumbing = name.starts_with("hs_")
            || name.to_ascii_lowercase().starts_with("legal_consent")
            || matches!(name, "" | "goToWebinarWebinarKey");
        let joined = match answers.get(name).map(json::string) {
            Some(earlier) => format!("{earlier};{value}"),
            None => value.into(),
        };
        if !is_plumbing && !value.is_empty() && joined.chars().nth(MAX_CAPTURED_CHARS).is_none() {
            answers.insert(name.into(), joined.into());
        }
    }
    answers
}

/// HubSpot puts an object's type before a name, as in `0-1/email`.
fn bare(name: &str) -> &str {
    let is_type = |prefix: &str| prefix.bytes().all(|it| it.is_ascii_digit() || it == b'-');
    let parts = name.split_once('/').filter(|(prefix, _)| is_type(prefix));
    parts.map_or(name, |(_, bare)| bare)
}

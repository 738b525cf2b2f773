//! The options that only AG-UI reads.

use serde_json::Value;

use crate::error::Error;
use crate::json::{self, Object};

/// A header whose name contains one of these, or ends in `user`, identifies a user.
const CREDENTIAL_WORDS: &str =
    "auth cookie credential email jwt key password secret session token userid username";
/// A header whose name contains one of these changes while the user stays the same.
const NONCE_WORDS: &str = "csrf xsrf idempotency";

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Empty while the client speaks the AGO wire.
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub(super) forwarded_props: Object,
    /// In the shape of the AGO wire, or null for the default form.
    pub(super) ticket_form: Value,
    pub(super) takes_tickets: bool,
    takes_feedback: bool,
}

impl Settings {
    pub fn is_on(&self) -> bool {
        !self.url.is_empty()
    }

    /// Whether a rating has anywhere to go.
    pub fn takes_feedback(&self) -> bool {
        !self.is_on() || self.takes_feedback
    }

    /// Applies one option under its JavaScript name, if it is one of these.
    pub(crate) fn set(&mut self, key: &str, value: &Value) -> Result<(), Error> {
        match (key, value) {
            ("agUiUrl", Value::String(_) | Value::Null) => {
                self.url = json::string(value).trim().into()
            }
            ("agUiUrl", _) => return Err(Error::argument(key, "a string")),
            ("headers", Value::Object(_) | Value::Null) => self.headers = headers(value)?,
            ("forwardedProps", Value::Object(_) | Value::Null) => {
                self.forwarded_props = json::into_object(value.clone());
            }
            ("ticketForm", Value::Object(_) | Value::Null) => self.ticket_form = value.clone(),
            ("headers" | "forwardedProps" | "ticketForm", _) => {
                return Err(Error::argument(key, "an object"));
            }
            ("onTicket", _) => self.takes_tickets = *value == true,
            ("onFeedback", _) => self.takes_feedback = *value == true,
            _ => {}
        }
        Ok(())
    }

    /// The values of the headers that identify a user.
    pub(crate) fn get_credentials(&self) -> impl Iterator<Item = &String> {
        self.headers.iter().filter_map(|(name, value)| {
            let name = name.to_ascii_lowercase().replace(['-', '_'], "");
            let has_any = |words: &str| words.split(' ').any(|word| name.contains(word));
            let is_credential = has_any(CREDENTIAL_WORDS) || name.ends_with("user");
            (is_credential && !has_any(NONCE_WORDS) && !value.is_empty()).then_some(value)
        })
    }

    /// The token of an `Authorization: Bearer` header.
    pub(crate) fn bearer(&self) -> Option<&str> {
        let (_, value) = self
            .headers
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case("authorization"))?;
        value.strip_prefix("Bearer ")
    }
}

/// `fetch` would throw on a bad header, which would read as a network failure.
fn headers(object: &Value) -> Result<Vec<(String, String)>, Error> {
    let mut headers = Vec::new();
    for (name, value) in json::entries(object).filter(|(_, value)| !value.is_null()) {
        let text = json::as_text(value);
        let is_token =
            |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
        let is_latin = |letter: char| matches!(letter, '\t' | ' '..='~' | '\u{a0}'..='\u{ff}');
        if name.is_empty() || !name.bytes().all(is_token) || !text.trim().chars().all(is_latin) {
            let expected = "a valid header name, with one line of Latin-1 text";
            return Err(Error::argument(&["headers.", name].concat(), expected));
        }
        headers.push((name.clone(), text.trim().into()));
    }
    Ok(headers)
}

//! A client's settings.

use serde_json::Value;

use crate::error::{Class, Error};
use crate::hash::hash64;
use crate::identity::{self, Identity};
use crate::json::Object;
use crate::session::User;
use crate::wire::ag_ui;

#[derive(Clone, Debug)]
pub struct Config {
    /// Without its trailing `/`.
    pub base_url: String,
    /// While it has an address, `base_url` is not used.
    pub ag_ui: ag_ui::Settings,
    agent: String,
    default_agent_id: String,
    pub identity: Identity,
    pub functions_mode: FunctionsMode,
    pub max_activity_entries: usize,
    pub warn_on_empty_reply: bool,
    /// The page can supply a fresh token after a 401.
    pub can_refresh_jwt: bool,
}

/// Whether an agent waits for the results of client functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionsMode {
    Pause,
    Placeholder,
}

impl FunctionsMode {
    pub fn parse(value: &Value) -> Result<Self, Error> {
        match value.as_str() {
            Some("pause") => Ok(Self::Pause),
            Some("placeholder") => Ok(Self::Placeholder),
            _ => Err(Error::argument(
                "clientFunctionsMode",
                r#""pause" or "placeholder""#,
            )),
        }
    }
}

impl Config {
    /// Reads options under their JavaScript names. Unknown ones are ignored.
    pub fn new(options: &Object) -> Result<Self, Error> {
        let defaults = Self {
            base_url: String::new(),
            ag_ui: ag_ui::Settings::default(),
            agent: String::new(),
            default_agent_id: String::new(),
            identity: Identity::default(),
            functions_mode: FunctionsMode::Pause,
            max_activity_entries: 10,
            warn_on_empty_reply: true,
            can_refresh_jwt: false,
        };
        match options.contains_key("baseUrl") || names_ag_ui(options) {
            true => defaults.merged(options),
            false => Err(missing_base_url()),
        }
    }

    /// A copy with `options` applied. `""` or null clears a text option.
    pub fn merged(&self, options: &Object) -> Result<Self, Error> {
        let mut next = self.clone();
        for (key, value) in options {
            next.ag_ui.set(key, value)?;
            match key.as_str() {
                "baseUrl" if names_ag_ui(options) => {}
                "baseUrl" => next.base_url = base_url(value)?,
                "agent" => next.agent = text(key, value)?,
                "defaultAgentId" => next.default_agent_id = text(key, value)?,
                "userEmail" => next.identity.email = header(key, value)?,
                "userJwt" => next.identity.jwt = header(key, value)?,
                "permission" => next.identity.permission = header(key, value)?,
                "getUserJwt" => next.can_refresh_jwt = *value == true,
                _ if value.is_null() => {}
                "widgetId" if value != "" => next.identity.anonymous_id = header(key, value)?,
                "clientFunctionsMode" => next.functions_mode = FunctionsMode::parse(value)?,
                "maxActivityEntries" => next.max_activity_entries = count(key, value)?,
                "warnOnEmptyReply" => next.warn_on_empty_reply = *value != false,
                _ => {}
            }
        }
        if options.contains_key("baseUrl") && !names_ag_ui(options) {
            next.ag_ui.url.clear();
        } else if self.ag_ui.is_on() && !next.ag_ui.is_on() && next.base_url.is_empty() {
            return Err(missing_base_url());
        }
        // A JWT says who is chatting, whichever option brings it, so its removal is a sign-out.
        if options.contains_key("headers") && next.ag_ui.is_on() {
            match next.header_jwt() {
                Some(jwt) => next.identity.jwt = jwt.into(),
                None if self.has_jwt_from_header() && !options.contains_key("userJwt") => {
                    next.identity.jwt.clear()
                }
                None => {}
            }
        }
        let jwt = next.header_jwt();
        let credentials = next.ag_ui.get_credentials();
        next.identity.credentials = credentials
            .filter(|value| jwt.is_none_or(|jwt| !value.ends_with(jwt)))
            .cloned()
            .collect();
        // A caller who names only the older key still means to switch agents.
        if options.contains_key("defaultAgentId") && !options.contains_key("agent") {
            next.agent.clear();
        }
        Ok(next)
    }

    pub fn agent(&self) -> &str {
        match self.agent.as_str() {
            "" => &self.default_agent_id,
            agent => agent,
        }
    }

    /// Identifies the backend. An agent's query is left out, since it may hold a token that changes.
    pub(crate) fn get_backend_url(&self) -> &str {
        match self.ag_ui.is_on() {
            true => self.ag_ui.url.split('?').next().unwrap_or_default(),
            false => &self.base_url,
        }
    }

    /// One of these starts the key of each stored conversation of this visitor with this backend.
    pub fn get_storage_scopes(&self) -> Vec<String> {
        let mut scopes = self.identity.owners();
        for scope in &mut scopes {
            *scope = hash64(&[self.get_backend_url(), " ", scope].concat()).to_string() + ":";
        }
        scopes
    }

    pub fn get_user(&self) -> User {
        self.identity.to_user(self.get_backend_url())
    }

    pub(crate) fn has_jwt_from_header(&self) -> bool {
        self.header_jwt().is_some()
    }

    fn header_jwt(&self) -> Option<&str> {
        self.ag_ui
            .bearer()
            .filter(|token| identity::claimed(token).is_some())
    }

    /// Whether `base_url` would resolve against the page, which is seldom meant.
    pub fn has_suspect_base_url(&self) -> bool {
        let url = &self.base_url;
        !(url.is_empty() || url.starts_with('/') || url.contains("://"))
    }
}

fn names_ag_ui(options: &Object) -> bool {
    let url = options.get("agUiUrl").and_then(Value::as_str);
    url.is_some_and(|url| !url.trim().is_empty())
}

fn missing_base_url() -> Error {
    Error::new(
        Class::Usage,
        "config_missing_base_url",
        "`baseUrl` must be the address of a chat server, such as https://chat.example.com, \
         or `agUiUrl` that of an AG-UI agent.",
    )
}

fn base_url(value: &Value) -> Result<String, Error> {
    match value.as_str().map(str::trim) {
        None | Some("") => Err(missing_base_url()),
        Some(url) => Ok(url.trim_end_matches('/').into()),
    }
}

fn text(key: &str, value: &Value) -> Result<String, Error> {
    match value {
        Value::String(_) | Value::Number(_) | Value::Null => Ok(crate::json::lenient(value)),
        _ => Err(Error::argument(key, "a string")),
    }
}

fn header(key: &str, value: &Value) -> Result<String, Error> {
    let text = text(key, value)?;
    match text.trim().bytes().any(|byte| byte.is_ascii_control()) {
        true => Err(Error::argument(key, "a single line")),
        false => Ok(text.trim().into()),
    }
}

fn count(key: &str, value: &Value) -> Result<usize, Error> {
    match value.as_f64() {
        Some(count) if count >= 0.0 => Ok(count as usize),
        _ => Err(Error::argument(key, "a number, zero or more")),
    }
}

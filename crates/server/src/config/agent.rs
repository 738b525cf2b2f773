use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::Duration;

use reqwest::RequestBuilder;
use reqwest::header::{HeaderName, HeaderValue};
use sago_core::model::Agent;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{ConfigError, HttpUrl, Secret, default_true, require};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AgentKind {
    Search,
    Openai,
    AgUi,
    Rules,
}

/// One flat table for every kind, since a tagged enum would lose the line number of an error.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AgentConfig {
    pub id: String,
    pub kind: AgentKind,
    pub name: Option<String>,
    /// Whether the agent may offer the ticket form.
    #[serde(default = "default_true")]
    pub tickets: bool,
    pub url: Option<HttpUrl>,
    #[serde(rename = "key_env")]
    pub key: Option<Secret>,
    /// The header that carries the key. By default the key is a bearer token.
    key_header: Option<String>,
    /// Further request headers, which hold no secret.
    #[serde(default)]
    headers: BTreeMap<String, String>,
    /// Whether `POST /ag-ui` passes tool arguments, tool results and state, in both directions.
    #[serde(default)]
    pub passthrough: bool,
    timeout_seconds: Option<NonZeroU32>,
    pub model: Option<String>,
    pub instructions: Option<String>,
    #[serde(default = "default_true")]
    pub tools: bool,
    history_chars: Option<usize>,
    /// Further keys of the request's body, such as `temperature`.
    #[serde(default)]
    pub options: sago_core::json::Object,
}

impl AgentConfig {
    pub(super) fn create_search_agent() -> Self {
        toml::from_str("id = 'docs'\nkind = 'search'\nname = 'Docs search'")
            .expect("the default agent is valid")
    }

    pub(super) fn create_rules_agent() -> Self {
        toml::from_str("id = 'rules'\nkind = 'rules'\nname = 'Keyword rules'")
            .expect("the default agent is valid")
    }

    /// The agent as clients see it.
    pub fn to_public(&self) -> Agent {
        Agent {
            id: self.id.clone(),
            name: self.id.clone(),
            display_name: self.name.clone(),
        }
    }

    /// Whether a turn counts towards the daily cap.
    pub fn is_metered(&self) -> bool {
        matches!(self.kind, AgentKind::Openai | AgentKind::AgUi)
    }

    /// Adds the key and `headers` to a request to the provider.
    pub fn add_headers(&self, mut request: RequestBuilder) -> RequestBuilder {
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        match (&self.key, &self.key_header) {
            (Some(key), Some(name)) => request.header(name, key.expose()),
            (Some(key), None) => request.bearer_auth(key.expose()),
            (None, _) => request,
        }
    }

    /// The idle timeout of the provider's response.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.map_or(60, NonZeroU32::get).into())
    }

    /// How many characters of conversation history the agent uses.
    pub fn history_chars(&self) -> usize {
        match self.kind {
            AgentKind::Openai => self.history_chars.unwrap_or(48_000),
            AgentKind::AgUi => usize::MAX,
            AgentKind::Search | AgentKind::Rules => 0,
        }
    }
}

pub(super) fn check(agents: &[Spanned<AgentConfig>]) -> Result<(), ConfigError> {
    for (index, table) in agents.iter().enumerate() {
        let agent = table.get_ref();
        let check = |condition, message| require(condition, table, message);
        let mut earlier = agents[..index].iter().map(Spanned::get_ref);
        check(
            !agent.id.is_empty() && earlier.all(|other| other.id != agent.id),
            "each agent needs an `id` of its own",
        )?;
        match agent.kind {
            AgentKind::Search => check(agent.url.is_none(), "a search agent takes no `url`")?,
            AgentKind::Rules => check(agent.url.is_none(), "a rules agent takes no `url`")?,
            _ => check(agent.url.is_some(), "this agent needs a `url`")?,
        }
        check(
            agent.key_header.is_none() || agent.key.is_some(),
            "`key_header` needs `key_env`",
        )?;
        check(
            (agent.headers.keys().chain(&agent.key_header))
                .all(|name| HeaderName::try_from(name).is_ok()),
            "`key_header` and the keys of `headers` must be HTTP header names, such as \"api-key\"",
        )?;
        check(
            (agent.headers.values()).all(|value| HeaderValue::try_from(value).is_ok()),
            "a value of `headers` contains a control character",
        )?;
        match agent.kind {
            AgentKind::Openai => check(agent.model.is_some(), "this agent needs a `model`")?,
            _ => check(
                agent.model.is_none()
                    && agent.instructions.is_none()
                    && agent.history_chars.is_none()
                    && agent.options.is_empty()
                    && agent.tools,
                "`model`, `instructions`, `tools`, `history_chars` and `options` need kind = \"openai\"",
            )?,
        }
    }
    Ok(())
}

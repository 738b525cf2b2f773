//! `sago.toml`. Every key is optional, and an error is reported with its line number.

mod agent;
mod jwt;
mod limits;
mod origins;
mod ticket_form;
mod values;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, anyhow};
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

pub use agent::{AgentConfig, AgentKind};
pub use jwt::JwtConfig;
pub use limits::Limits;
use origins::OriginPattern;
pub use ticket_form::TicketFormConfig;
pub use values::{HttpUrl, Network, Secret};

use crate::error::ApiError;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub public_url: Option<HttpUrl>,
    #[serde(deserialize_with = "values::deserialize_entries")]
    pub origins: Vec<OriginPattern>,
    #[serde(deserialize_with = "values::deserialize_entries")]
    pub trusted_proxies: Vec<Network>,
    pub docs_url: Option<Spanned<String>>,
    agents: Vec<Spanned<AgentConfig>>,
    /// Offers the ticket form when the daily quota is used up. It is not listed among the agents.
    #[serde(skip)]
    pub handoff_agent: AgentConfig,
    pub ticket_form: TicketFormConfig,
    forms: BTreeMap<String, Spanned<FormConfig>>,
    pub webhook: Option<WebhookConfig>,
    jwt: Option<Spanned<JwtConfig>>,
    pub limits: Limits,
}

/// A form that the client's form collector fills in.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FormConfig {
    #[serde(default)]
    pub description: String,
    pub schema: Value,
    /// Where the server forwards the values. Pages never learn it.
    pub url: Option<HttpUrl>,
    #[serde(rename = "secret_env")]
    pub secret: Option<Secret>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WebhookConfig {
    pub url: HttpUrl,
    #[serde(rename = "secret_env")]
    pub secret: Secret,
}

/// An error at a byte offset of the file.
struct ConfigError {
    offset: usize,
    message: String,
}

/// Fails with `message` at the position of `value`, unless `condition` is true.
fn require<T>(condition: bool, value: &Spanned<T>, message: &str) -> Result<(), ConfigError> {
    condition.then_some(()).ok_or_else(|| ConfigError {
        offset: value.span().start,
        message: message.to_owned(),
    })
}

impl Default for Config {
    fn default() -> Self {
        Self {
            public_url: None,
            origins: OriginPattern::loopback(),
            trusted_proxies: Vec::new(),
            docs_url: None,
            agents: [
                AgentConfig::create_search_agent(),
                AgentConfig::create_rules_agent(),
            ]
            .map(|agent| Spanned::new(0..0, agent))
            .into(),
            handoff_agent: toml::from_str("id = 'sago:handoff'\nname = 'Support'\nkind = 'search'")
                .expect("the handoff agent is valid"),
            ticket_form: TicketFormConfig::default(),
            forms: BTreeMap::new(),
            webhook: None,
            jwt: None,
            limits: Limits::default(),
        }
    }
}

impl Config {
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let name = path.display();
        let text = crate::text::read(path).with_context(|| format!("cannot read {name}"))?;
        // The line itself is not quoted: it may hold a key that was pasted in by mistake.
        Self::parse(&text).map_err(|ConfigError { offset, message }| {
            let line = 1 + text.bytes().take(offset).filter(|&b| b == b'\n').count();
            anyhow!("{name}, line {line}: {message}")
        })
    }

    fn parse(text: &str) -> Result<Self, ConfigError> {
        let mut config: Self = toml::from_str(text).map_err(|error| ConfigError {
            offset: error.span().map_or(0, |span| span.start),
            message: error.message().to_owned(),
        })?;
        if config.agents.is_empty() {
            config.agents = Self::default().agents;
        }
        agent::check(&config.agents)?;
        config.ticket_form.check()?;
        for form in config.forms.values() {
            let is_object = form.get_ref().schema.is_object();
            require(is_object, form, "`schema` must be a table")?;
        }
        if let Some(template) = &config.docs_url {
            let url = template.get_ref();
            let names_page = url.contains("{slug}") || url.contains("{path}");
            require(
                names_page && HttpUrl::try_from(url.clone()).is_ok(),
                template,
                "`docs_url` must be an http(s) URL with {slug} or {path} in it",
            )?;
        }
        if let Some(jwt) = &mut config.jwt {
            let offset = jwt.span().start;
            let loaded = jwt.get_mut().load_key();
            loaded.map_err(|message| ConfigError { offset, message })?;
        }
        Ok(config)
    }

    pub fn get_jwt(&self) -> Option<&JwtConfig> {
        self.jwt.as_ref().map(Spanned::get_ref)
    }

    /// Fails with 404 if there is no form called `name`.
    pub fn get_form(&self, name: &str) -> Result<&FormConfig, ApiError> {
        let form = self.forms.get(name).map(Spanned::get_ref);
        form.ok_or_else(|| ApiError::not_found("form"))
    }

    /// The first is the default.
    pub fn list_agents(&self) -> impl Iterator<Item = &AgentConfig> {
        self.agents.iter().map(Spanned::get_ref)
    }

    /// Returns the agent with `id`, or the default agent if `id` is absent or empty. Fails with 404.
    pub fn get_agent(&self, id: Option<&str>) -> Result<&AgentConfig, ApiError> {
        let requested_id = id.filter(|id| !id.is_empty());
        self.list_agents()
            .chain([&self.handoff_agent])
            .find(|agent| requested_id.is_none_or(|id| agent.id == id))
            .ok_or_else(|| {
                let message = "That agent was not found.";
                ApiError::new(StatusCode::NOT_FOUND, "agent_not_found", message)
            })
    }
}

/// For `#[serde(default)]`.
fn default_true() -> bool {
    true
}

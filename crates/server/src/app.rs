//! Builds the services and holds them as the router's state.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use axum::extract::FromRef;

use crate::config::Config;
use crate::docs::{Docs, LinkSigner};
use crate::file_links::FileLinks;
use crate::forms::FormService;
use crate::guard::{Authenticator, JwtVerifier, RateLimits, TurnQuota};
use crate::keys::Keys;
use crate::store::Store;
use crate::tasks::Tasks;
use crate::tickets::TicketService;
use crate::turn::{TurnRegistry, TurnService};
use crate::webhook::WebhookService;
use crate::widget::Widget;
use crate::{agent, outbound};

/// A handler extracts the fields that it uses, as `State<FieldType>`.
#[derive(Clone, FromRef)]
pub struct App {
    pub config: Arc<Config>,
    pub store: Store,
    pub keys: Arc<Keys>,
    pub file_links: FileLinks,
    pub authenticator: Authenticator,
    pub rates: Arc<RateLimits>,
    pub tasks: Tasks,
    pub docs: Arc<Docs>,
    pub widget: Arc<Widget>,
    pub webhook: Arc<WebhookService>,
    pub tickets: Arc<TicketService>,
    pub forms: Arc<FormService>,
    pub turn_registry: TurnRegistry,
    pub turns: Arc<TurnService>,
}

impl App {
    /// `base_url` is for links that are not part of a response, such as those in webhook events.
    pub fn open(
        config: Config,
        data_directory: &Path,
        docs_directory: Option<PathBuf>,
        widget: Widget,
        base_url: &str,
    ) -> anyhow::Result<Self> {
        let config = Arc::new(config);
        let keys = Arc::new(Keys::load(data_directory)?);
        let database = data_directory.join("sago.db");
        let store = Store::open(&database)
            .with_context(|| format!("cannot open {}", database.display()))?;

        let link_seconds = config.limits.file_link_seconds;
        let is_sign_in_required = config.get_jwt().is_some_and(|jwt| jwt.required);
        let link_signer = is_sign_in_required.then(|| LinkSigner::new(keys.clone(), link_seconds));
        let docs_url = config.docs_url.clone().map(toml::Spanned::into_inner);
        let docs = Docs::open(docs_directory, docs_url, link_signer)?;

        let http = outbound::build_client().context("cannot set up HTTPS")?;
        let jwt = config
            .get_jwt()
            .map(|jwt| Arc::new(JwtVerifier::new(jwt, http.clone())));
        let file_links = FileLinks::new(keys.clone(), link_seconds);
        let rates = Arc::new(RateLimits::new(&config.limits));
        let (tasks, turn_registry) = (Tasks::default(), TurnRegistry::default());
        let webhook = Arc::new(WebhookService::new(
            config.webhook.clone(),
            store.clone(),
            http.clone(),
            keys.clone(),
            base_url.to_owned(),
        ));
        Ok(Self {
            tickets: Arc::new(TicketService {
                config: config.clone(),
                store: store.clone(),
                rates: rates.clone(),
                webhook: webhook.clone(),
            }),
            forms: Arc::new(FormService {
                config: config.clone(),
                store: store.clone(),
                rates: rates.clone(),
                keys: keys.clone(),
                http: http.clone(),
                webhook: webhook.clone(),
                tasks: tasks.clone(),
            }),
            turns: Arc::new(TurnService {
                config: config.clone(),
                store: store.clone(),
                registry: turn_registry.clone(),
                quota: TurnQuota::default(),
                file_links: file_links.clone(),
                agent_resources: agent::Resources {
                    http,
                    docs: docs.clone(),
                    keys: keys.clone(),
                },
                tasks: tasks.clone(),
            }),
            authenticator: Authenticator { jwt },
            widget: Arc::new(widget),
            config,
            store,
            keys,
            file_links,
            rates,
            tasks,
            docs,
            webhook,
            turn_registry,
        })
    }
}

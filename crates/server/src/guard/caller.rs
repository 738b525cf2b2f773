use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Once};

use axum::extract::{ConnectInfo, FromRef, FromRequestParts};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};

use crate::config::Config;
use crate::error::{ApiError, Result};

/// The client address and server URL of a request, as they were before any trusted proxy.
#[derive(Clone)]
pub struct Caller {
    pub address: IpAddr,
    /// The URL at which the caller reaches this server, with no slash at its end.
    pub base_url: String,
}

impl<S: Send + Sync> FromRequestParts<S> for Caller
where
    Arc<Config>: FromRef<S>,
{
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        Self::from_parts(parts, &Arc::from_ref(state))
    }
}

impl Caller {
    pub fn from_parts(parts: &Parts, config: &Config) -> Result<Self> {
        let connection = parts.extensions.get::<ConnectInfo<SocketAddr>>();
        let peer = connection.ok_or_else(|| ApiError::internal("a request has no peer"))?;
        let peer = peer.ip().to_canonical();
        let proxies = &config.trusted_proxies;
        let is_trusted = |address: IpAddr| proxies.iter().any(|net| net.0.contains(&address));

        let mut address = peer;
        // Each proxy appends its client's address, so the list is trusted only from the right.
        for hop in parse_forwarded_for(&parts.headers).rev() {
            if !is_trusted(address) {
                break;
            }
            let Some(hop) = hop else { break };
            address = hop;
        }
        if !is_trusted(peer) && parts.headers.contains_key("x-forwarded-for") {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                tracing::warn!(
                    "ignored X-Forwarded-For from {peer}. If that is your proxy, add it to \
                     `trusted_proxies`, or all visitors will share one rate limit"
                );
            });
        }

        let text = |name| parts.headers.get(name)?.to_str().ok();
        let base_url = match &config.public_url {
            Some(url) => url.base().to_owned(),
            None => {
                let is_https = is_trusted(peer) && text("x-forwarded-proto") == Some("https");
                let scheme = if is_https { "https" } else { "http" };
                let host = text(header::HOST.as_str()).and_then(|host| host.parse().ok());
                let host: Authority = host.unwrap_or(Authority::from_static("localhost"));
                format!("{scheme}://{host}")
            }
        };
        Ok(Self { address, base_url })
    }
}

fn parse_forwarded_for(headers: &HeaderMap) -> impl DoubleEndedIterator<Item = Option<IpAddr>> {
    let lines = headers.get_all("x-forwarded-for").into_iter();
    lines
        .flat_map(|line| line.as_bytes().split(|&byte| byte == b','))
        .map(|hop| {
            let hop = str::from_utf8(hop).ok()?.trim();
            let with_port = || hop.parse::<SocketAddr>().map(|socket| socket.ip());
            Some(hop.parse().or_else(|_| with_port()).ok()?.to_canonical())
        })
}

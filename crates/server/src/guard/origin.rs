//! Which pages may call the API.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::{Method, header};
use axum::middleware::Next;
use axum::response::Response;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};
use url::{Host, Url};

use super::{Caller, RateLimits};
use crate::config::Config;
use crate::error::{ApiError, Result};

/// Must be layered inside [`check_origin`], since it mirrors any origin.
pub fn build_cors_layer() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(AllowOrigin::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .allow_methods([Method::GET, Method::POST])
        .expose_headers([header::RETRY_AFTER])
        .max_age(Duration::from_secs(2 * 60 * 60))
}

pub async fn check_origin(
    State(config): State<Arc<Config>>,
    State(rates): State<Arc<RateLimits>>,
    caller: Caller,
    request: Request,
    next: Next,
) -> Result<Response> {
    if let Some(origin) = request.headers().get(header::ORIGIN) {
        let url = origin.to_str().ok().and_then(|text| Url::parse(text).ok());
        if !url.is_some_and(|url| is_allowed(&config, &caller, &url)) {
            let origin = String::from_utf8_lossy(origin.as_bytes());
            if rates.should_log_rejection(crate::text::take_prefix(&origin, 200)) {
                let advice = match origin == "null" {
                    true => "A file:// page has none to list in `origins`: serve it over HTTP",
                    false => "To allow it, add it to `origins` in sago.toml",
                };
                tracing::warn!("refused the origin {origin:.200?}. {advice}");
            }
            return Err(ApiError::forbidden("This site may not use this chat."));
        }
    }
    Ok(next.run(request).await)
}

fn is_allowed(config: &Config, caller: &Caller, origin: &Url) -> bool {
    // Anyone can point a name at this server, so `Host` alone does not make a name ours.
    let is_ours = config.public_url.is_some()
        || !matches!(origin.host(), Some(Host::Domain(name)) if name != "localhost");
    let is_demo = Url::parse(&caller.base_url).is_ok_and(|own| own.origin() == origin.origin());
    (is_ours && is_demo) || config.origins.iter().any(|known| known.matches(origin))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_origins(config_toml: &str, base_url: &str, cases: &[(&str, bool)]) {
        let config = toml::from_str(config_toml).unwrap();
        let caller = Caller {
            address: [192, 0, 2, 1].into(),
            base_url: base_url.into(),
        };
        for &(origin, expected) in cases {
            let url = origin.parse().unwrap();
            assert_eq!(is_allowed(&config, &caller, &url), expected, "{origin}");
        }
    }

    #[test]
    fn only_loopback_origins_are_allowed_by_default() {
        let cases = [
            ("http://localhost:3000", true),
            ("http://[::1]:3000", true),
            ("http://localhost.example.com", false),
            ("https://example.com", false),
        ];
        assert_origins("", "https://chat.example", &cases);
    }

    #[test]
    fn a_wildcard_matches_only_subdomains_or_only_ports() {
        let config_toml = "origins = ['https://*.example.com', 'https://example.org:*']";
        let cases = [
            ("https://a.b.example.com", true),
            ("https://example.com", false),
            ("https://notexample.com", false),
            ("http://a.example.com", false),
            ("https://a.example.com:8443", false),
            ("https://example.org:8443", true),
            ("https://a.example.org", false),
            ("http://localhost:3000", false),
        ];
        assert_origins(config_toml, "https://chat.example", &cases);
    }

    #[test]
    fn the_servers_own_domain_is_allowed_only_as_public_url() {
        let (domain, address) = ("https://chat.example", "http://192.0.2.9:8080");
        assert_origins("", domain, &[(domain, false)]);
        assert_origins(
            "public_url = 'https://chat.example'",
            domain,
            &[(domain, true)],
        );
        assert_origins("", address, &[(address, true), ("http://192.0.2.9", false)]);
    }
}

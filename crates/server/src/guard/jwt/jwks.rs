//! The public keys at `jwks_url`, cached and refetched as the issuer rotates them.

use std::num::NonZeroU32;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Header};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;
use url::Url;

use crate::outbound;

/// How long a key that the issuer has withdrawn can stay in use.
const REFRESH_INTERVAL: Duration = Duration::from_mins(5);
const FETCH_TIMEOUT: Duration = Duration::from_secs(5);
/// Anyone can send a token with an unknown `kid`, so the fetches that tokens cause are bounded.
const FETCH_QUOTA: Quota = Quota::per_minute(NonZeroU32::new(6).unwrap());

pub struct Jwks {
    url: Url,
    keys: RwLock<Vec<Jwk>>,
    /// Locked during a fetch. Holds whether the last fetch succeeded.
    fetch_state: Arc<Mutex<bool>>,
    limiter: DefaultDirectRateLimiter,
}

impl Jwks {
    pub fn new(url: Url) -> Self {
        Self {
            url,
            keys: RwLock::default(),
            fetch_state: Arc::default(),
            limiter: RateLimiter::direct(FETCH_QUOTA),
        }
    }

    /// The cached keys that fit `header`'s `alg`, and its `kid` if it has one.
    pub fn find_keys(&self, header: &Header) -> Vec<DecodingKey> {
        let keys = self.keys.read().unwrap_or_else(PoisonError::into_inner);
        keys.iter()
            .filter(|Jwk { common, .. }| {
                (header.kid.is_none() || header.kid == common.key_id)
                    && (common.key_algorithm).is_none_or(|alg| alg == header.alg.into())
            })
            .filter_map(|jwk| DecodingKey::from_jwk(jwk).ok())
            .filter(|key| key.family() == header.alg.family())
            .collect()
    }

    /// Fetches the keys if `FETCH_QUOTA` allows, or waits for the fetch in progress. Returns
    /// whether the last fetch succeeded. After a failure, the cached keys stay in use.
    pub async fn refresh_keys(self: &Arc<Self>, http: &reqwest::Client) -> bool {
        if let Ok(mut has_succeeded) = self.fetch_state.clone().try_lock_owned()
            && self.limiter.check().is_ok()
        {
            let (jwks, http) = (self.clone(), http.clone());
            // In a task, so that a caller who disconnects does not cancel it for the others.
            tokio::spawn(async move {
                let result = fetch_keys(&http, &jwks.url).await;
                *has_succeeded = result.is_ok();
                match result {
                    Ok(keys) => *jwks.keys.write().unwrap_or_else(PoisonError::into_inner) = keys,
                    Err(cause) => tracing::warn!("cannot fetch `jwks_url`: {cause}"),
                }
            });
        }
        *self.fetch_state.lock().await
    }

    pub async fn refresh_forever(self: Arc<Self>, http: reqwest::Client) {
        loop {
            self.refresh_keys(&http).await;
            tokio::time::sleep(REFRESH_INTERVAL).await;
        }
    }
}

async fn fetch_keys(http: &reqwest::Client, url: &Url) -> Result<Vec<Jwk>, String> {
    /// Entries are parsed one by one, so that an unsupported key does not discard the others.
    #[derive(Deserialize)]
    struct KeySet {
        keys: Vec<Value>,
    }

    let response = http.get(url.clone()).timeout(FETCH_TIMEOUT).send().await;
    let response = response.map_err(outbound::describe_error)?;
    if !response.status().is_success() {
        return Err(format!("it answered {}", response.status()));
    }
    let key_set: KeySet = serde_json::from_str(&outbound::read_short_body(response).await?)
        .map_err(|error| format!("its body is not a JSON Web Key Set: {error}"))?;
    let keys = key_set.keys.into_iter();
    Ok(keys
        .filter_map(|entry| serde_json::from_value(entry).ok())
        .filter(is_public_signature_key)
        .collect())
}

/// A symmetric key is excluded: whoever can read `jwks_url` could sign with it.
fn is_public_signature_key(jwk: &Jwk) -> bool {
    matches!(
        jwk.common.public_key_use,
        None | Some(PublicKeyUse::Signature)
    ) && DecodingKey::from_jwk(jwk).is_ok_and(|key| key.family() != AlgorithmFamily::Hmac)
}

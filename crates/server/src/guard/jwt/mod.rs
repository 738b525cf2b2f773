//! Verification of signed-in visitors' tokens.

mod crypto;
mod jwks;

use std::sync::Arc;

use axum::http::StatusCode;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, Validation};
use serde::Deserialize;
use serde_json::Value;

use self::jwks::Jwks;
use crate::config::JwtConfig;
use crate::error::{ApiError, Result};

/// Verifies tokens as the `[jwt]` table specifies.
pub struct JwtVerifier {
    config: JwtConfig,
    jwks: Option<Arc<Jwks>>,
    http: reqwest::Client,
}

/// Why a token is rejected, as text for the log.
enum TokenError {
    /// No known key verifies it, which a key rotation would explain.
    UnknownKey(String),
    Invalid(String),
}

#[derive(Deserialize)]
pub struct Claims {
    pub sub: String,
    email: Option<String>,
    /// Some issuers write it as a string.
    #[serde(default = "default_email_verified")]
    email_verified: Value,
}

/// A token's email counts as verified unless `email_verified` says otherwise.
fn default_email_verified() -> Value {
    true.into()
}

impl Claims {
    pub fn email(&self) -> Option<String> {
        let email = self.email.as_deref()?.trim();
        (!email.is_empty()).then(|| email.to_owned())
    }

    pub fn verified_email(&self) -> Option<String> {
        let mark = &self.email_verified;
        self.email().filter(|_| mark == true || mark == "true")
    }
}

impl JwtVerifier {
    pub fn new(config: &JwtConfig, http: reqwest::Client) -> Self {
        crypto::install_provider();
        let jwks_url = config.jwks_url.as_ref();
        Self {
            config: config.clone(),
            jwks: jwks_url.map(|url| Arc::new(Jwks::new(url.0.clone()))),
            http,
        }
    }

    /// Whether anonymous visitors are rejected.
    pub fn is_required(&self) -> bool {
        self.config.required
    }

    /// Starts fetching `jwks_url` periodically, if it is set.
    pub fn spawn_key_refresh(&self) {
        if let Some(jwks) = &self.jwks {
            tokio::spawn(jwks.clone().refresh_forever(self.http.clone()));
        }
    }

    /// Fails with 401, or with 503 if the token's key is unknown and `jwks_url` cannot be fetched.
    pub async fn verify_token(&self, token: &str) -> Result<Claims> {
        let mut result = self.decode_claims(token);
        if let (Err(TokenError::UnknownKey(_)), Some(jwks)) = (&result, &self.jwks) {
            if !jwks.refresh_keys(&self.http).await {
                return Err(ApiError::new(
                    StatusCode::SERVICE_UNAVAILABLE,
                    "jwks_unavailable",
                    "Your sign-in cannot be checked right now. Please try again soon.",
                ));
            }
            result = self.decode_claims(token);
        }
        result.map_err(
            |(TokenError::UnknownKey(cause) | TokenError::Invalid(cause))| {
                tracing::warn!("refused a JWT: {}", crate::text::summarize(&cause, 200));
                ApiError::unauthorized("Your sign-in is not valid any more. Please sign in again.")
            },
        )
    }

    fn decode_claims(&self, token: &str) -> Result<Claims, TokenError> {
        let header = jsonwebtoken::decode_header(token)
            .map_err(|error| TokenError::Invalid(describe_error(error.kind())))?;
        let validation = self.build_validation(self.config.algorithm.unwrap_or(header.alg));
        let published_keys = self.jwks.iter().flat_map(|jwks| jwks.find_keys(&header));
        let mut cause = format!(
            "`jwks_url` has no {:?} key for its `kid` {:?}",
            header.alg,
            header.kid.as_deref().unwrap_or_default()
        );
        for key in self
            .config
            .static_key
            .clone()
            .into_iter()
            .chain(published_keys)
        {
            match jsonwebtoken::decode(token, &key, &validation) {
                Ok(token) => return parse_claims(token.claims).map_err(TokenError::Invalid),
                Err(error) if *error.kind() == ErrorKind::InvalidSignature => {
                    cause = describe_error(error.kind());
                }
                Err(error) => return Err(TokenError::Invalid(describe_error(error.kind()))),
            }
        }
        Err(TokenError::UnknownKey(cause))
    }

    fn build_validation(&self, algorithm: Algorithm) -> Validation {
        let mut validation = Validation::new(algorithm);
        validation.validate_nbf = true;
        if let Some(issuer) = &self.config.issuer {
            validation.set_issuer(&[issuer]);
            validation.required_spec_claims.insert("iss".into());
        }
        if let Some(audience) = &self.config.audience {
            validation.set_audience(&[audience]);
            validation.required_spec_claims.insert("aud".into());
        }
        validation
    }
}

fn parse_claims(payload: Value) -> Result<Claims, String> {
    let claims: Claims = serde_path_to_error::deserialize(payload)
        .map_err(|error| format!("in its claims, {error}"))?;
    match claims.sub.is_empty() {
        true => Err("its `sub` is empty".into()),
        false => Ok(claims),
    }
}

fn describe_error(kind: &ErrorKind) -> String {
    let cause = match kind {
        ErrorKind::ExpiredSignature => "it has expired",
        ErrorKind::ImmatureSignature => "its `nbf` is still to come",
        ErrorKind::InvalidSignature => "its signature does not match the key",
        ErrorKind::InvalidAlgorithm => "its `alg` is not the `algorithm` under [jwt]",
        ErrorKind::InvalidAudience => {
            "its `aud` is not the `audience` under [jwt], or that is not set"
        }
        ErrorKind::InvalidIssuer => "its `iss` is not the `issuer` under [jwt]",
        ErrorKind::MissingRequiredClaim(name) | ErrorKind::InvalidClaimFormat(name) => {
            return format!("it has no valid `{name}`");
        }
        _ => "it cannot be read as a JWT",
    };
    cause.into()
}

use std::sync::{Arc, Once};

use axum::extract::{FromRef, FromRequestParts, OptionalFromRequestParts};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use headers::authorization::Bearer;
use headers::{Authorization, HeaderMapExt};
use ring::digest::{SHA256, digest};
use sago_core::wire::ago::{ANON_ID_HEADER, EMAIL_HEADER};

use super::jwt::JwtVerifier;
use crate::error::{ApiError, Result};

const MIN_ANON_ID_CHARS: usize = 16;

/// The owner of conversations, files and tickets.
#[derive(Clone)]
pub struct Visitor {
    /// `user:` and the verified subject, or `anon:` and a hash, since the id is a credential.
    pub id: String,
    /// The address in a verified token.
    pub verified_email: Option<String>,
    /// An unverified email address, from the page or the token. It grants no access.
    pub claimed_email: Option<String>,
}

/// Identifies visitors by a bearer token if there is a verifier, else by their anonymous id.
#[derive(Clone)]
pub struct Authenticator {
    pub jwt: Option<Arc<JwtVerifier>>,
}

impl Authenticator {
    /// Like [`Self::find_visitor`], but a request without credentials fails with 401.
    pub async fn require_visitor(&self, headers: &HeaderMap) -> Result<Visitor> {
        self.find_visitor(headers).await?.ok_or_else(|| {
            ApiError::unauthorized(&format!("The {ANON_ID_HEADER} header is missing."))
        })
    }

    /// Returns `None` if `headers` has no credentials and sign-in is optional.
    async fn find_visitor(&self, headers: &HeaderMap) -> Result<Option<Visitor>> {
        let text = |name| headers.get(name)?.to_str().ok();
        let claimed_email = text(EMAIL_HEADER).map(str::to_owned);

        let bearer = headers.typed_get::<Authorization<Bearer>>();
        match (&self.jwt, bearer) {
            (Some(jwt), Some(bearer)) => {
                let claims = jwt.verify_token(bearer.token()).await?;
                return Ok(Some(Visitor {
                    id: format!("user:{}", claims.sub),
                    verified_email: claims.verified_email(),
                    claimed_email: claimed_email.or(claims.email()),
                }));
            }
            (Some(jwt), None) if jwt.is_required() => {
                return Err(ApiError::unauthorized("Please sign in to chat."));
            }
            (None, Some(_)) => {
                static WARNING: Once = Once::new();
                WARNING.call_once(|| {
                    tracing::warn!(
                        "ignored a visitor's bearer token, because sago.toml has no [jwt] table to \
                         verify it. Conversations belong to the browser's anonymous id, not the user"
                    );
                });
            }
            _ => {}
        }

        match headers.get(ANON_ID_HEADER) {
            None => Ok(None),
            Some(id) if id.len() < MIN_ANON_ID_CHARS => Err(ApiError::unauthorized(&format!(
                "The visitor id must be a secret of at least {MIN_ANON_ID_CHARS} characters."
            ))),
            Some(id) => {
                let hash = digest(&SHA256, id.as_bytes());
                Ok(Some(Visitor {
                    id: format!("anon:{}", hex::encode(&hash.as_ref()[..16])),
                    verified_email: None,
                    claimed_email,
                }))
            }
        }
    }
}

impl<S: Send + Sync> OptionalFromRequestParts<S> for Visitor
where
    Authenticator: FromRef<S>,
{
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Option<Self>> {
        let authenticator = Authenticator::from_ref(state);
        authenticator.find_visitor(&parts.headers).await
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Visitor
where
    Authenticator: FromRef<S>,
{
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let authenticator = Authenticator::from_ref(state);
        authenticator.require_visitor(&parts.headers).await
    }
}

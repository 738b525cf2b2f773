//! Signing in with the inbox's token.

use std::sync::Arc;

use axum::Form;
use axum::extract::{FromRef, FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use cookie::Cookie;
use headers::authorization::Bearer;
use headers::{Authorization, HeaderMapExt};
use maud::html;
use serde::Deserialize;

use super::document::{brand, document};
use crate::error::{ApiError, Result};
use crate::guard::Caller;
use crate::keys::{INBOX_TOKEN_FILE, Keys};
use crate::store::Store;
use crate::text;

const COOKIE: &str = "sago_inbox";
const SESSION_SECONDS: u32 = 7 * 24 * 60 * 60;

/// A user who is authenticated by a session cookie or by the inbox token as a bearer.
pub struct Operator {
    pub store: Store,
    keys: Arc<Keys>,
    /// `None` for a bearer: no other site can make a browser send that.
    cookie: Option<String>,
}

/// The hidden form field that prevents cross-site request forgery.
#[derive(Deserialize)]
pub struct CsrfToken {
    #[serde(default, rename = "proof")]
    csrf_token: String,
}

impl Operator {
    pub fn create_csrf_token(&self) -> String {
        self.keys
            .sign(&["form", self.cookie.as_deref().unwrap_or_default()])
    }

    pub fn verify_csrf_token(&self, CsrfToken { csrf_token }: &CsrfToken) -> Result<()> {
        match &self.cookie {
            Some(cookie) if !self.keys.verify(&["form", cookie], csrf_token) => Err(
                ApiError::forbidden("This form has expired. Reload the page and try again."),
            ),
            _ => Ok(()),
        }
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Operator
where
    Store: FromRef<S>,
    Arc<Keys>: FromRef<S>,
{
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Response> {
        let (store, keys) = (Store::from_ref(state), Arc::<Keys>::from_ref(state));
        let bearer = parts.headers.typed_get::<Authorization<Bearer>>();
        let cookies: Vec<_> = (parts.headers.get_all(header::COOKIE).iter())
            .flat_map(|line| {
                Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())).flatten()
            })
            .filter(|cookie| cookie.name() == COOKIE)
            .map(|cookie| cookie.value().to_owned())
            .collect();
        let session_keys = keys.clone();
        let cookie = store.run(move |db| {
            for cookie in cookies {
                if db.has_session(&derive_session_id(&session_keys, &cookie))? {
                    return Ok(Some(cookie));
                }
            }
            Ok(None)
        });
        let cookie = cookie.await.map_err(IntoResponse::into_response)?;
        if cookie.is_none() && !bearer.is_some_and(|bearer| is_token(&keys, bearer.token())) {
            let requested_path = parts
                .uri
                .path_and_query()
                .map_or("", |requested_path| requested_path.as_str());
            return Err(sign_in_page(
                requested_path.trim_start_matches("/inbox/"),
                false,
            ));
        }
        Ok(Self {
            store,
            keys,
            cookie,
        })
    }
}

/// The stored form of a session cookie. It depends on the inbox token, so a new token ends every
/// session, and a copy of the database holds no usable cookie.
fn derive_session_id(keys: &Keys, cookie: &str) -> String {
    keys.sign(&["session", keys.inbox_token(), cookie])
}

/// Compares signatures, so that timing reveals nothing about the token.
fn is_token(keys: &Keys, given: &str) -> bool {
    let expected = keys.sign(&["token", keys.inbox_token()]);
    keys.verify(&["token", given.trim()], &expected)
}

#[derive(Deserialize)]
pub struct SignIn {
    token: String,
    #[serde(default)]
    next: String,
}

pub async fn sign_in(
    State(store): State<Store>,
    State(keys): State<Arc<Keys>>,
    caller: Caller,
    Form(form): Form<SignIn>,
) -> Result<Response> {
    if !is_token(&keys, &form.token) {
        return Ok(sign_in_page(&form.next, true));
    }
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "?=&%-_.+".contains(c);
    let is_our_page = form.next.starts_with(char::is_alphabetic) && form.next.chars().all(is_plain);
    let next = if is_our_page && !form.next.starts_with("sign-") {
        &form.next
    } else {
        "tickets"
    };
    let secret = text::new_id();
    let session_id = derive_session_id(&keys, &secret);
    store
        .run(move |db| db.add_session(&session_id, SESSION_SECONDS))
        .await?;
    let secure = if caller.base_url.starts_with("https:") {
        "; Secure"
    } else {
        ""
    };
    let cookie =
        format!("{COOKIE}={secret}; Max-Age={SESSION_SECONDS}; HttpOnly; SameSite=Lax{secure}");
    Ok(([(header::SET_COOKIE, cookie)], Redirect::to(next)).into_response())
}

pub async fn sign_out(
    operator: Operator,
    Form(csrf_token): Form<CsrfToken>,
) -> Result<impl IntoResponse> {
    operator.verify_csrf_token(&csrf_token)?;
    if let Some(cookie) = &operator.cookie {
        let session_id = derive_session_id(&operator.keys, cookie);
        operator
            .store
            .run(move |db| db.delete_session(&session_id))
            .await?;
    }
    Ok((
        [(header::SET_COOKIE, format!("{COOKIE}=; Max-Age=0"))],
        Redirect::to("tickets"),
    ))
}

fn sign_in_page(next: &str, was_wrong: bool) -> Response {
    let form = html! {
        form.sign-in method="post" action="sign-in" {
            (brand())
            h1 { "Sign in" }
            p.quiet { "The token is in the file " code { (INBOX_TOKEN_FILE) } ", in the server’s data folder." }
            input type="hidden" name="next" value=(next);
            label for="token" { "Token" }
            input #token type="password" name="token" autocomplete="current-password" required autofocus;
            @if was_wrong { p.error role="alert" { "That is not the token." } }
            button.button.primary { "Open the inbox" }
        }
    };
    (
        StatusCode::UNAUTHORIZED,
        document("Sign in", html! { main.centered { (form) } }),
    )
        .into_response()
}

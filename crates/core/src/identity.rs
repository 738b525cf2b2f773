//! Who is chatting.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use percent_encoding::{CONTROLS, utf8_percent_encode};
use serde_json::Value;

use crate::hash::hash32;
use crate::json;
use crate::session::User;
use crate::wire::ago::{ANON_ID_HEADER, EMAIL_HEADER, PERMISSION_HEADER};

/// Claims that differ between two tokens of one visitor.
const PASSING_CLAIMS: [&str; 5] = ["iat", "exp", "nbf", "jti", "auth_time"];

/// An empty field is absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Identity {
    /// A credential: it owns the threads of a visitor who has no token.
    pub anonymous_id: String,
    pub email: String,
    pub jwt: String,
    pub permission: String,
    /// The values of the `headers` that are credentials, other than a JWT.
    pub(crate) credentials: Vec<String>,
    /// What [`Self::owner`] was for this same visitor, earlier in the client's life.
    pub(crate) earlier_owners: Vec<String>,
}

/// What a new identity means for the threads of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdentityChange {
    SameOwner,
    /// The same person may be there, but the server sees another owner.
    NewOwner,
    /// A known visitor has left. Nothing of theirs may be shown or sent again.
    SignedOut,
}

impl Identity {
    pub fn headers(&self) -> Vec<(String, String)> {
        let bearer = match self.jwt.as_str() {
            "" => String::new(),
            jwt => format!("Bearer {jwt}"),
        };
        [
            (ANON_ID_HEADER, &self.anonymous_id),
            (EMAIL_HEADER, &self.email),
            ("Authorization", &bearer),
            (PERMISSION_HEADER, &self.permission),
        ]
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
        // `fetch` throws on a header with characters beyond Latin-1.
        .map(|(name, value)| (name.into(), utf8_percent_encode(value, CONTROLS).collect()))
        .collect()
    }

    /// Whose threads a client sees.
    pub(crate) fn owner(&self) -> String {
        match self.jwt.as_str() {
            "" => self.anonymous_id.clone(),
            jwt => subject(jwt),
        }
    }

    /// Every name that this visitor's threads may be kept under. The last is the present one.
    pub(crate) fn owners(&self) -> Vec<String> {
        let mut owners = self.earlier_owners.clone();
        owners.push(self.owner());
        owners
    }

    /// Takes a token that the page gave for the same visitor, who keeps their threads.
    pub(crate) fn renew(&mut self, jwt: &str) {
        if subject(jwt) != self.owner() {
            self.earlier_owners = self.owners();
        }
        self.jwt = jwt.into();
    }

    pub fn get_change_to(&self, next: &Self) -> IdentityChange {
        let same_subject = subject(&self.jwt) == subject(&next.jwt);
        let lost_email = !self.email.is_empty() && !self.email.eq_ignore_ascii_case(&next.email);
        let has_jwt = !self.jwt.is_empty();
        match (has_jwt, same_subject) {
            (true, false) => IdentityChange::SignedOut,
            _ if lost_email || self.loses_credential_to(next) => IdentityChange::SignedOut,
            (false, false) => IdentityChange::NewOwner,
            (false, true) if self.anonymous_id != next.anonymous_id => IdentityChange::NewOwner,
            _ => IdentityChange::SameOwner,
        }
    }

    /// Whether `next` lacks one of the credentials, with nothing to show that it was only renewed.
    fn loses_credential_to(&self, next: &Self) -> bool {
        let is_missing = |credential| !next.credentials.contains(credential);
        let is_renewal = !self.email.is_empty() && next.credentials.len() >= self.credentials.len();
        self.jwt.is_empty() && !is_renewal && self.credentials.iter().any(is_missing)
    }

    /// Who the page says is chatting with the backend at `backend_url`.
    pub(crate) fn to_user(&self, backend_url: &str) -> User {
        let (subject, opaque_token) = match claimed(&self.jwt) {
            Some(subject) => (subject, ""),
            None => (String::new(), self.jwt.as_str()),
        };
        // The order of the headers does not matter.
        let credentials = self.credentials.iter().map(|value| hash32(value));
        let hash_if_present = |text: &str| if text.is_empty() { 0 } else { hash32(text) };
        User {
            backend: hash32(backend_url),
            subject: hash_if_present(&subject),
            email: hash_if_present(&self.email.to_ascii_lowercase()),
            credentials: credentials.fold(hash_if_present(opaque_token), u32::wrapping_add),
        }
    }

    /// What storage may know of the visitor: a hash of the threads' owner, then one of any email.
    pub fn fingerprint(&self) -> String {
        let owner = hash32(&self.owner());
        match self.email.as_str() {
            "" => format!("{owner}:"),
            email => format!("{owner}:{}", hash32(&email.to_ascii_lowercase())),
        }
    }

    /// What this identity means for things stored on an earlier page under `fingerprint`.
    pub fn get_change_from(&self, fingerprint: &str) -> IdentityChange {
        let own = self.fingerprint();
        match own.split(':').next() == fingerprint.split(':').next() {
            false => IdentityChange::NewOwner,
            true if own == fingerprint || fingerprint.ends_with(':') => IdentityChange::SameOwner,
            true => IdentityChange::SignedOut,
        }
    }

    /// Whether `fresh`, which the page gave as a renewal, plainly names someone else.
    pub(crate) fn is_contradicted_by(&self, fresh: &str) -> bool {
        matches!((claimed(&self.jwt), claimed(fresh)), (Some(old), Some(new)) if old != new)
    }
}

/// Whom a token names. A token that cannot be read stands for itself.
fn subject(jwt: &str) -> String {
    claimed(jwt).unwrap_or_else(|| jwt.into())
}

/// Unverified: good for telling two visitors apart in a page, never for granting access.
pub(crate) fn claimed(jwt: &str) -> Option<String> {
    let payload = URL_SAFE_NO_PAD.decode(jwt.split('.').nth(1)?).ok()?;
    let Value::Object(mut claims) = json::parse_bytes(&payload)? else {
        return None;
    };
    if let Some(subject) = claims.get("sub") {
        return Some(json::text(subject));
    }
    for claim in PASSING_CLAIMS {
        claims.insert(claim.into(), Value::Null);
    }
    Some(json::text(&Value::Object(claims)))
}

//! The server's two generated secrets, and signatures made with them.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use ring::hmac;
use ring::rand::{SystemRandom, generate};

use crate::clock;

pub const INBOX_TOKEN_FILE: &str = "inbox-token";
const SIGNING_KEY_FILE: &str = "signing-key";

pub struct Keys {
    signing: hmac::Key,
    inbox_token: String,
}

impl Keys {
    pub fn load(data: &Path) -> anyhow::Result<Self> {
        let secret = |name| {
            let path = data.join(name);
            read_or_create(&path).with_context(|| format!("cannot use {}", path.display()))
        };
        Ok(Self {
            signing: hmac::Key::new(hmac::HMAC_SHA256, secret(SIGNING_KEY_FILE)?.as_bytes()),
            inbox_token: secret(INBOX_TOKEN_FILE)?,
        })
    }

    pub fn inbox_token(&self) -> &str {
        &self.inbox_token
    }

    /// The first part names the purpose, so that no signature serves another.
    pub fn sign(&self, parts: &[&str]) -> String {
        hex::encode(hmac::sign(&self.signing, &encode_parts(parts)))
    }

    /// Derives a UUID-shaped id from `parts` and the signing key.
    pub fn derive_id(&self, parts: &[&str]) -> String {
        let tag = hmac::sign(&self.signing, &encode_parts(parts));
        let bytes = std::array::from_fn(|index| tag.as_ref()[index]);
        uuid::Uuid::from_bytes(bytes).to_string()
    }

    /// Compares in constant time.
    pub fn verify(&self, parts: &[&str], signature: &str) -> bool {
        hex::decode(signature)
            .is_ok_and(|tag| hmac::verify(&self.signing, &encode_parts(parts), &tag).is_ok())
    }

    /// A signed grant of access to `subject` until `expiry`, in seconds since 1970.
    pub fn issue_pass(&self, purpose: &str, subject: &str, expiry: i64) -> String {
        let expiry = expiry.to_string();
        format!("{expiry}.{}", self.sign(&[purpose, subject, &expiry]))
    }

    /// Returns the expiry of `pass` if it was issued for `subject` and has not expired.
    pub fn verify_pass(&self, purpose: &str, subject: &str, pass: &str) -> Option<i64> {
        let (expiry, signature) = pass.split_once('.')?;
        let is_authentic = self.verify(&[purpose, subject, expiry], signature);
        let expiry = expiry.parse().ok()?;
        (is_authentic && expiry >= clock::now() / 1000).then_some(expiry)
    }
}

/// The time `seconds` from now, as the `expiry` of a pass.
pub fn compute_expiry(seconds: u32) -> i64 {
    clock::now() / 1000 + i64::from(seconds)
}

fn encode_parts(parts: &[&str]) -> Vec<u8> {
    sago_core::json::text(&parts).into_bytes()
}

fn read_or_create(path: &Path) -> io::Result<String> {
    match crate::text::read(path) {
        Ok(text) if !text.trim().is_empty() => return Ok(text.trim().to_owned()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let random = generate::<[u8; 32]>(&SystemRandom::new());
    let secret = hex::encode(
        random
            .map_err(|_| io::Error::other("no randomness"))?
            .expose(),
    );
    // An editor that empties a file may leave a byte order mark, and its own permissions.
    let mut file = open_private_file(path)?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    fs::write(path, "")?;
    file.write_all(format!("{secret}\n").as_bytes())?;
    file.sync_all()?;
    Ok(secret)
}

/// Opens `path` for appending. A new file gets mode 0600.
pub fn open_private_file(path: &Path) -> io::Result<fs::File> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)
}

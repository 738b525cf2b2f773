//! The `[jwt]` table: how to verify the tokens of signed-in visitors.

use std::path::{Path, PathBuf};

use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey};
use serde::Deserialize;

use super::values::{HttpUrl, Secret};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JwtConfig {
    /// By default HS256, or with `jwks_url` any algorithm that fits a published key.
    pub algorithm: Option<Algorithm>,
    #[serde(rename = "secret_env")]
    secret: Option<Secret>,
    public_key_file: Option<PathBuf>,
    pub jwks_url: Option<HttpUrl>,
    pub issuer: Option<String>,
    pub audience: Option<String>,
    /// Whether anonymous visitors are rejected.
    #[serde(default)]
    pub required: bool,
    /// Set by `load_key`, unless the keys come from `jwks_url`.
    #[serde(skip)]
    pub static_key: Option<DecodingKey>,
}

impl JwtConfig {
    pub(super) fn load_key(&mut self) -> Result<(), String> {
        if self.jwks_url.is_none() {
            self.algorithm.get_or_insert(Algorithm::HS256);
        }
        let is_symmetric = self.algorithm.map(Algorithm::family) == Some(AlgorithmFamily::Hmac);
        match (&self.secret, &self.public_key_file, &self.jwks_url) {
            (Some(secret), None, None) if is_symmetric => {
                let key = DecodingKey::from_secret(secret.expose().as_bytes());
                self.static_key = Some(key.map_err(|error| error.to_string())?);
            }
            (None, Some(path), None) if !is_symmetric => {
                self.static_key = Some(read_public_key(path, self.algorithm.unwrap_or_default())?);
            }
            (None, None, Some(_)) if !is_symmetric => {}
            _ => {
                return Err("give `secret_env` for an HS `algorithm`, else either \
                            `public_key_file` or `jwks_url`"
                    .into());
            }
        }
        Ok(())
    }
}

fn read_public_key(path: &Path, algorithm: Algorithm) -> Result<DecodingKey, String> {
    let name = path.display();
    let pem = crate::text::read(path).map_err(|cause| format!("cannot read {name}: {cause}"))?;
    let key = match algorithm.family() {
        AlgorithmFamily::Ec => DecodingKey::from_ec_pem(pem.as_bytes()),
        AlgorithmFamily::Ed => DecodingKey::from_ed_pem(pem.as_bytes()),
        _ => DecodingKey::from_rsa_pem(pem.as_bytes()),
    };
    key.map_err(|_| format!("{name} is not a PEM key for {algorithm:?}"))
}

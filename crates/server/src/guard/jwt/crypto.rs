//! A verify-only `jsonwebtoken` backend on `ring`, which TLS already uses. Either built-in
//! backend would add a second cryptography library to the build.

use jsonwebtoken::crypto::{CryptoProvider, JwtVerifier, KeyUtils};
use jsonwebtoken::errors::{Error, ErrorKind};
use jsonwebtoken::signature::{Error as SignatureError, Verifier};
use jsonwebtoken::{Algorithm, DecodingKey, DecodingKeyKind};
use ring::hmac;
use ring::signature::{
    self, RsaParameters, RsaPublicKeyComponents, UnparsedPublicKey, VerificationAlgorithm,
};

static PROVIDER: CryptoProvider = CryptoProvider {
    signer_factory: |_, _| Err(ErrorKind::UnsupportedAlgorithm.into()),
    verifier_factory: create_verifier,
    key_utils: KeyUtils::new_unimplemented(),
};

/// Must be called before the first token is decoded. Later calls have no effect.
pub fn install_provider() {
    let _ = PROVIDER.install_default();
}

struct RingVerifier {
    algorithm: Algorithm,
    key: DecodingKey,
}

fn create_verifier(
    &algorithm: &Algorithm,
    key: &DecodingKey,
) -> Result<Box<dyn JwtVerifier>, Error> {
    // Otherwise a public key could be used as an HMAC secret.
    if key.family() != algorithm.family() {
        return Err(ErrorKind::InvalidAlgorithm.into());
    }
    let key = key.clone();
    Ok(Box::new(RingVerifier { algorithm, key }))
}

impl JwtVerifier for RingVerifier {
    fn algorithm(&self) -> Algorithm {
        self.algorithm
    }
}

impl Verifier<Vec<u8>> for RingVerifier {
    fn verify(&self, message: &[u8], tag: &Vec<u8>) -> Result<(), SignatureError> {
        let key_bytes = self.key.try_get_as_bytes().unwrap_or_default();
        let verify_hmac = |hash| hmac::verify(&hmac::Key::new(hash, key_bytes), message, tag);
        let verify_with = |scheme: &'static dyn VerificationAlgorithm| {
            UnparsedPublicKey::new(scheme, key_bytes).verify(message, tag)
        };
        let verify_rsa = |scheme: &'static RsaParameters| match self.key.kind() {
            DecodingKeyKind::SecretOrDer(_) => verify_with(scheme),
            DecodingKeyKind::RsaModulusExponent { n, e } => {
                // Some issuers pad the modulus with a zero byte, which `ring` rejects.
                let [n, e] = [n, e].map(|number| number.strip_prefix(&[0]).unwrap_or(number));
                RsaPublicKeyComponents { n, e }.verify(scheme, message, tag)
            }
        };
        let result = match self.algorithm {
            Algorithm::HS256 => verify_hmac(hmac::HMAC_SHA256),
            Algorithm::HS384 => verify_hmac(hmac::HMAC_SHA384),
            Algorithm::HS512 => verify_hmac(hmac::HMAC_SHA512),
            Algorithm::RS256 => verify_rsa(&signature::RSA_PKCS1_2048_8192_SHA256),
            Algorithm::RS384 => verify_rsa(&signature::RSA_PKCS1_2048_8192_SHA384),
            Algorithm::RS512 => verify_rsa(&signature::RSA_PKCS1_2048_8192_SHA512),
            Algorithm::PS256 => verify_rsa(&signature::RSA_PSS_2048_8192_SHA256),
            Algorithm::PS384 => verify_rsa(&signature::RSA_PSS_2048_8192_SHA384),
            Algorithm::PS512 => verify_rsa(&signature::RSA_PSS_2048_8192_SHA512),
            Algorithm::ES256 => verify_with(&signature::ECDSA_P256_SHA256_FIXED),
            Algorithm::ES384 => verify_with(&signature::ECDSA_P384_SHA384_FIXED),
            Algorithm::EdDSA => verify_with(&signature::ED25519),
            _ => return Err(SignatureError::new()),
        };
        result.map_err(|_| SignatureError::new())
    }
}

//! Authenticated encryption of values that a client stores and sends back, but may not read or edit.

use base64::prelude::*;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::rand::{SystemRandom, generate};
use sago_ag_ui::{EncryptedEntity, Event, EventKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::keys::Keys;

pub struct Sealer(LessSafeKey);

impl Sealer {
    /// A value opens only under the `scope` that sealed it.
    pub fn new(keys: &Keys, scope: &[&str]) -> Self {
        let tag = keys.sign(&[&["seal"], scope].concat());
        let key = hex::decode(tag).expect("a signature is hexadecimal");
        let key = UnboundKey::new(&CHACHA20_POLY1305, &key).expect("a signature has 32 bytes");
        Self(LessSafeKey::new(key))
    }

    /// Returns the nonce and the encrypted JSON of `value`, in base64.
    pub fn seal_value(&self, value: &impl Serialize) -> String {
        let nonce = generate::<[u8; NONCE_LEN]>(&SystemRandom::new());
        let nonce = nonce.expect("the system provides random bytes").expose();
        let mut bytes = sago_core::json::text(value).into_bytes();
        self.0
            .seal_in_place_append_tag(
                Nonce::assume_unique_for_key(nonce),
                Aad::empty(),
                &mut bytes,
            )
            .expect("the value is within the cipher's size limit");
        BASE64_STANDARD.encode([&nonce[..], &bytes].concat())
    }

    /// `None` if `sealed` is absent, was edited, or belongs to another scope.
    pub fn open_value<T: DeserializeOwned>(&self, sealed: Option<&str>) -> Option<T> {
        let mut bytes = BASE64_STANDARD.decode(sealed?).ok()?;
        let (nonce, ciphertext) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
        let nonce = Nonce::assume_unique_for_key(*nonce);
        let json = self.0.open_in_place(nonce, Aad::empty(), ciphertext).ok()?;
        serde_json::from_slice(json).ok()
    }
}

/// The event that sets the `encryptedValue` of a message or a tool call.
pub fn attach_to(subtype: EncryptedEntity, entity_id: &str, encrypted_value: String) -> Event {
    Event::new(EventKind::ReasoningEncryptedValue {
        subtype,
        entity_id: entity_id.to_owned(),
        encrypted_value,
    })
}

//! What a browser stores about its visitors. The anonymous id and the last conversation have the
//! formats of `@useago/sdk`.

mod owners;
mod user;

use serde_json::Value;

pub use owners::{IdRequest, StoredIds, UserChange};
pub use user::User;

use crate::hash::hash32;
use crate::json::{self, object};

/// The conversation that a stored record names, unless the record is unreadable, is older than
/// `ttl_ms`, or belongs to another id than `anonymous_id`.
pub fn active_thread(record: &str, anonymous_id: &str, now_ms: f64, ttl_ms: f64) -> Option<String> {
    let fields = json::parse(record)?;
    let id = fields["value"].as_str().filter(|id| !id.is_empty())?;
    let age_ms = now_ms - fields["lastMessageAt"].as_f64()?;
    (age_ms <= ttl_ms && !has_other_owner(&fields, anonymous_id)).then(|| id.into())
}

/// Whether a conversation's record belongs to another id than `anonymous_id`.
pub fn is_foreign_record(record: &str, anonymous_id: &str) -> bool {
    json::parse(record).is_some_and(|fields| has_other_owner(&fields, anonymous_id))
}

/// The record of a conversation and the time of its last message. With neither, it is the cleared
/// record. `owner_id` is the anonymous id that it belongs to, where a browser has several.
pub fn thread_record(id: Option<&str>, at_ms: Option<i64>, owner_id: Option<&str>) -> String {
    let mut record = object([("value", id.into()), ("lastMessageAt", at_ms.into())]);
    if let Some(owner_id) = owner_id {
        record["owner"] = hash32(owner_id).into();
    }
    json::text(&record)
}

fn has_other_owner(record: &Value, anonymous_id: &str) -> bool {
    get_record_owner(record).is_some_and(|owner| owner != hash32(anonymous_id))
}

fn get_record_owner(record: &Value) -> Option<u32> {
    Some(record["owner"].as_u64()? as u32)
}

/// A version 4 UUID.
pub fn uuid(random: [u8; 16]) -> String {
    uuid::Builder::from_random_bytes(random)
        .into_uuid()
        .to_string()
}

//! The fields that a provider sends with a tool call and requires back with it.
//!
//! They are stored, sealed, in the call's `encryptedValue`. So no client can read them, and a call
//! that another model or agent made is recognized by a value that does not open.

use sago_ag_ui::Object;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::agent::Run;
use crate::agent::seal::Sealer;

#[derive(Serialize, Deserialize)]
pub struct CallExtras {
    /// Fields of the assistant message. Only its first call has them.
    pub message_fields: Object,
    /// The call's own `extra_content`.
    pub extra_content: Option<Value>,
}

pub fn create_sealer(run: &Run<'_>) -> Sealer {
    let host = run.config.url.as_ref().and_then(|url| url.0.host_str());
    let model = run.config.model.as_deref();
    Sealer::new(
        &run.resources.keys,
        &["model", host.unwrap_or_default(), model.unwrap_or_default()],
    )
}

/// Adds one delta's value of the message field `key` to `fields`.
pub fn merge_field(fields: &mut Object, key: &str, delta: Value) {
    match (fields.get_mut(key), delta) {
        (Some(Value::String(text)), Value::String(more)) => *text += &more,
        (Some(Value::Array(blocks)), Value::Array(more)) => {
            more.into_iter()
                .for_each(|block| merge_block(blocks, block));
        }
        (_, delta) => _ = fields.insert(key.into(), delta),
    }
}

/// OpenRouter streams a block of `reasoning_details` in fragments, and its signature covers the whole.
fn merge_block(blocks: &mut Vec<Value>, fragment: Value) {
    match (blocks.last_mut(), fragment) {
        (Some(Value::Object(last)), Value::Object(fragment))
            if ["type", "index"]
                .iter()
                .all(|key| last.get(*key) == fragment.get(*key))
                && !fragment.contains_key("data") =>
        {
            for (key, value) in fragment {
                match (last.get_mut(&key), value) {
                    (_, Value::Null) => {}
                    (Some(Value::String(text)), Value::String(more))
                        if matches!(&*key, "text" | "summary" | "signature") =>
                    {
                        *text += &more
                    }
                    (_, value) => _ = last.insert(key, value),
                }
            }
        }
        (_, fragment) => blocks.push(fragment),
    }
}

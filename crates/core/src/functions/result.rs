//! Keeping a function's result small enough for a model to read.

use serde_json::Value;

use crate::json::{self, object};

pub const DEFAULT_MAX_BYTES: usize = 50_000;
const PREVIEW_CHARS: usize = 2000;

/// What stands in for a result whose JSON text is over `max_bytes`.
pub fn stand_in(json: &str, max_bytes: usize) -> Option<Value> {
    (json.len() > max_bytes).then(|| preview(json, max_bytes, PREVIEW_CHARS))
}

fn preview(json: &str, max_bytes: usize, chars: usize) -> Value {
    object([
        ("truncated", true.into()),
        ("originalBytes", json.len().into()),
        ("maxBytes", max_bytes.into()),
        (
            "preview",
            json.chars().take(chars).collect::<String>().into(),
        ),
        (
            "hint",
            "The result was too large to send. Ask for less.".into(),
        ),
    ])
}

/// `envelope` with a page's `data` added, cut so that the whole fits in `max_bytes`.
///
/// The data keeps the first whole items of its longest list. If that cannot be enough, a preview
/// stands in for it.
pub fn with_page_data(mut envelope: Value, data: Value, max_bytes: usize) -> Value {
    envelope["data"] = 0.into();
    let budget = max_bytes.saturating_sub(size(&envelope) - 1);
    let text = json::text(&data);
    envelope["data"] = if text.len() <= budget {
        data
    } else {
        shorten_longest_list(data, budget).unwrap_or_else(|| {
            // An escaped character can take six bytes.
            let room = budget.saturating_sub(size(&preview(&text, budget, 0))) / 6;
            preview(&text, budget, room.min(PREVIEW_CHARS))
        })
    };
    envelope
}

fn shorten_longest_list(data: Value, budget: usize) -> Option<Value> {
    let mut data = match data {
        Value::Array(_) => object([("items", data)]),
        other => other,
    };
    let lists = json::entries(&data).filter(|(_, value)| value.is_array());
    let key = lists.max_by_key(|(_, list)| size(list))?.0.clone();
    let mut items = std::mem::take(data[&key].as_array_mut()?);
    data["truncation"] = object([
        ("truncated", true.into()),
        ("returnedItems", items.len().into()),
        ("totalItems", items.len().into()),
        (
            "hint",
            "Only the first items fit. Narrow the filters to see others.".into(),
        ),
    ]);
    let mut used = size(&data);
    if used > budget {
        return None;
    }
    let fits = |item: &&Value| {
        used += size(item) + ",".len();
        used <= budget
    };
    let kept = items.iter().take_while(fits).count();
    items.truncate(kept);
    data["truncation"]["returnedItems"] = kept.into();
    data[&key] = Value::Array(items);
    Some(data)
}

fn size(value: &Value) -> usize {
    json::text(value).len()
}

//! Assigns the numbers in a message to a schema's numeric fields.

use sago_core::json;
use serde_json::Value;

use super::words::{Word, Words, spaced};

const LOWER_BOUND_WORDS: &str = "over above more from least between min minimum lowest";
// `Word` drops a final "s", so "less" is listed as "les".
const UPPER_BOUND_WORDS: &str = "under below les fewer cheaper up most max maximum highest";

#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Lower,
    Upper,
}

pub fn is_number(field: &Value) -> bool {
    matches!(json::string(&field["type"]), "number" | "integer")
}

/// The number that `message` gives for the field `name`. "Over 60" is for a lower bound and never for
/// an upper one. Where several fields could take a number, each needs a word of its name or
/// description beside its own.
pub fn find_number(properties: &Value, name: &str, message: &Words) -> Option<Value> {
    let description = describe_field(name, &properties[name]);
    let (cues, field_bound) = (Words::new(&description), get_field_bound(&description));
    let is_only = !json::entries(properties).any(|(other, field)| {
        other != name
            && is_number(field)
            && get_field_bound(&describe_field(other, field)) != Some(Bound::Lower)
    });
    let words = &message.0;
    let number = words.iter().enumerate().find_map(|(index, word)| {
        let mut neighbours = [index.checked_sub(1), Some(index + 1)]
            .into_iter()
            .flatten();
        let is_cued = neighbours.any(|at| words.get(at).is_some_and(|word| cues.has(word)));
        word.number()
            .filter(|_| match (field_bound, get_number_bound(message, index)) {
                (Some(expected), Some(given)) => expected == given,
                (Some(Bound::Lower), None) => false,
                _ => is_only || is_cued,
            })
    })?;
    // A whole number is written without a point.
    number.to_string().parse().ok()
}

/// Fails with the limit that `value` exceeds, such as "at most 12".
pub fn check_range(field: &Value, value: &Value) -> Result<(), String> {
    let (minimum, maximum) = (&field["minimum"], &field["maximum"]);
    match (minimum.as_f64(), value.as_f64(), maximum.as_f64()) {
        (Some(limit), Some(number), _) if number < limit => Err(format!("at least {minimum}")),
        (_, Some(number), Some(limit)) if number > limit => Err(format!("at most {maximum}")),
        _ => Ok(()),
    }
}

fn describe_field(name: &str, field: &Value) -> String {
    format!("{} {}", spaced(name), json::string(&field["description"]))
}

fn get_field_bound(description: &str) -> Option<Bound> {
    Words::new(description).0.iter().find_map(|word| match () {
        () if word.is_in("min minimum lowest") => Some(Bound::Lower),
        () if word.is_in("max maximum highest") => Some(Bound::Upper),
        () => None,
    })
}

/// The bound that the words around the number at `index` express.
fn get_number_bound(message: &Words, index: usize) -> Option<Bound> {
    let words = &message.0;
    // "20 to 40" and "between 20 and 40"
    let is_range = |range: &[Word]| {
        matches!(range, [low, link, high]
            if low.number().is_some() && link.is_in("to and") && high.number().is_some())
    };
    if words.get(index..index + 3).is_some_and(is_range) {
        return Some(Bound::Lower);
    }
    if is_range(&words[index.saturating_sub(2)..=index]) {
        return Some(Bound::Upper);
    }
    // "more than 60", "no more than 60" and "60 or more"
    let after_or = words
        .get(index + 1)
        .filter(|word| word.is_in("or"))
        .map(|_| index + 2);
    (index.saturating_sub(2)..index)
        .rev()
        .chain(after_or)
        .find_map(|at| {
            let word = words.get(at)?;
            let is_lower = word.is_in(LOWER_BOUND_WORDS);
            let bound = if is_lower != message.is_negated(at) {
                Bound::Lower
            } else {
                Bound::Upper
            };
            (is_lower || word.is_in(UPPER_BOUND_WORDS)).then_some(bound)
        })
}

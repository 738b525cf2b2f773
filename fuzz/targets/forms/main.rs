//! The conditions of ticket forms and of form collectors, and forms read from a JSON Schema.
#![no_main]

mod collector;
mod schema;
mod ticket;

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::Value;

const NAMES: &[&str] = &["a", "b", "c", "d", "e", "f", "g", "h"];
const TEXTS: &[&str] = &[
    "", " ", "a", " a", "1", "1.0", "-2e1", "0x10", "true", "false", "a@b.co", "[1]", "1\n2",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut input = Unstructured::new(input);
    let checks = [ticket::check, collector::check, schema::check];
    // An error only says that the input has run out.
    _ = input.choose(&checks).and_then(|check| check(&mut input));
});

/// Mostly one of a few, so that two of them often meet.
fn text(input: &mut Unstructured) -> Result<String> {
    match input.ratio(3, 4)? {
        true => Ok((*input.choose(TEXTS)?).into()),
        false => input.arbitrary(),
    }
}

fn scalar(input: &mut Unstructured) -> Result<Value> {
    Ok(match input.int_in_range(0..=5)? {
        0 => Value::Null,
        1 => input.arbitrary::<bool>()?.into(),
        2 => input.int_in_range(-2..=20)?.into(),
        3 => (f64::from(input.arbitrary::<i8>()?) / 4.0).into(),
        _ => text(input)?.into(),
    })
}

fn list<T>(
    input: &mut Unstructured,
    most: usize,
    mut item: impl FnMut(&mut Unstructured) -> Result<T>,
) -> Result<Vec<T>> {
    (0..input.int_in_range(0..=most)?)
        .map(|_| item(input))
        .collect()
}

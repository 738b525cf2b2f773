#![allow(dead_code, reason = "each test file uses its own part")]

use proptest::test_runner::{Config, RngSeed};
use sago_ag_ui::{Error, Event, EventStream, Thread};
use serde_json::{Value, json};

/// The same cases on every run, unless `PROPTEST_RNG_SEED` and `PROPTEST_CASES` ask for others.
pub fn seeded() -> Config {
    let config = Config::default();
    Config {
        rng_seed: match config.rng_seed {
            RngSeed::Random => RngSeed::Fixed(1),
            given => given,
        },
        failure_persistence: None,
        ..config
    }
}

/// Every event of a body, and the error that ended it.
pub fn read<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> (Vec<Event>, Option<Error>) {
    let mut stream = EventStream::new();
    let mut items = Vec::new();
    for piece in pieces {
        stream.push(piece);
        items.extend(&mut stream);
    }
    stream.finish();
    items.extend(stream);
    let error = items.pop_if(|item| item.is_err()).and_then(Result::err);
    (
        items
            .into_iter()
            .map(|item| item.expect("only the last item fails"))
            .collect(),
        error,
    )
}

pub fn body(events: &[Value]) -> String {
    events
        .iter()
        .map(|event| format!("data: {event}\n\n"))
        .collect()
}

/// `events` inside one run.
pub fn run(events: Value) -> String {
    let edge = |name: &str| [json!({ "type": name, "threadId": "t", "runId": "r" })];
    body(
        &[
            &edge("RUN_STARTED"),
            &events.as_array().unwrap()[..],
            &edge("RUN_FINISHED"),
        ]
        .concat(),
    )
}

pub fn reduce(mut thread: Thread, events: &[Event]) -> Thread {
    for event in events {
        _ = thread.apply(event);
    }
    thread
}

pub fn messages(thread: &Thread) -> Value {
    json!(thread.messages().collect::<Vec<_>>())
}

/// One of each event, with every field.
pub fn samples() -> Vec<Value> {
    include_str!("events.ndjson")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

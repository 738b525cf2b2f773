//! Each limit of the README, at its value and past it.

mod support;

use sago_ag_ui::sse::{self, MAX_FRAME_BYTES};
use sago_ag_ui::{Codec, ErrorKind, Event, EventStream, Thread, ndjson};
use serde_json::{Value, json};
use support::{body, read};

fn delta(operations: Vec<Value>) -> Event {
    Event::from_value(json!({ "type": "STATE_DELTA", "delta": operations })).unwrap()
}

#[test]
fn a_frame_may_have_10_mib() {
    let is_read = |bytes: usize| {
        let mut decoder = sse::Decoder::default();
        decoder.push(format!("data: {}\n\n", "x".repeat(bytes - "data: ".len())).as_bytes());
        decoder.next().unwrap().is_ok()
    };
    assert!(is_read(MAX_FRAME_BYTES) && !is_read(MAX_FRAME_BYTES + 1));

    let read_line = |bytes: usize| {
        let line = format!(
            r#"{{"type":"{}"}}"#,
            "x".repeat(bytes - r#"{"type":""}"#.len())
        );
        let event = ndjson::Reader::<_, Event>::new(line.as_bytes()).next();
        event.unwrap().map(drop).map_err(|error| error.kind())
    };
    assert_eq!(read_line(MAX_FRAME_BYTES), Ok(()));
    assert_eq!(read_line(MAX_FRAME_BYTES + 1), Err(ErrorKind::TooLarge));
}

#[test]
fn an_endless_frame_is_refused_at_the_limit_but_endless_comments_are_not() {
    let filler = "x".repeat(1 << 20);
    let megabytes_until_refused = |line: String| {
        let mut stream = EventStream::new();
        stream.push(b"data: ");
        (1..30).find_map(|count| {
            stream.push(line.as_bytes());
            Some((count, stream.next()?.unwrap_err().kind()))
        })
    };
    assert_eq!(
        megabytes_until_refused(filler.clone()),
        Some((10, ErrorKind::TooLarge))
    );
    assert_eq!(
        megabytes_until_refused(format!("\ndata:{filler}")),
        Some((10, ErrorKind::TooLarge))
    );
    assert_eq!(megabytes_until_refused(format!("\n:{filler}")), None);
}

#[test]
fn ten_thousand_messages_may_be_open() {
    let start = |id: usize| json!({ "type": "TEXT_MESSAGE_START", "messageId": id });
    let run = [json!({ "type": "RUN_STARTED" })].into_iter();
    let events: Vec<_> = run.chain((1..=10_001).map(start)).collect();
    assert_eq!(
        read([body(&events).as_bytes()]).1.unwrap().to_string(),
        r#"frame 10002: TEXT_MESSAGE_START: "10001" would be open beside 10,000 others"#
    );
}

#[test]
fn copies_may_add_64_mib() {
    // A value counts for 64 bytes more than its text.
    let mut thread = Thread::new(Vec::new(), json!({ "a": "x".repeat((1 << 20) - 64) }));
    let copy = delta(vec![json!({ "op": "copy", "from": "/a", "path": "/b" })]);
    assert_eq!((1..100).find(|_| thread.apply(&copy).is_err()), Some(65));
}

#[test]
fn patches_can_neither_nest_nor_copy_without_bound() {
    let double = json!({ "op": "copy", "from": "", "path": "/-" });
    let mut thread = Thread::new(Vec::new(), json!(["x".repeat(100_000)]));
    let before = thread.state.clone();
    assert_eq!(
        thread.apply(&delta(vec![double; 60])).unwrap_err().kind(),
        ErrorKind::Patch
    );
    assert_eq!(thread.state, before);

    let mut thread = Thread::new(Vec::new(), json!([]));
    let mut deepen = |depth: usize| {
        thread.apply(&delta(vec![
            json!({ "op": "add", "path": "/0".repeat(depth), "value": [] }),
        ]))
    };
    assert_eq!((1..1000).find(|depth| deepen(*depth).is_err()), Some(128));
}

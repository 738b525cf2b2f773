//! Chunk expansion, order checks, and the rules of the reducer that no recording shows.

mod support;

use sago_ag_ui::{Codec, ErrorKind, Event, Message, Thread};
use serde_json::{Value, json};
use support::{body, read, reduce, run};

/// Events in short: `TYPE id`, or `TYPE id subagent`. The id goes into every field that takes one.
fn script(lines: &str) -> Vec<Value> {
    let event = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let id = words.get(1).filter(|id| **id != "-");
        json!({
            "type": words[0], "subagentRunId": words.get(2), "messageId": id, "toolCallId": id,
            "toolCallName": id, "stepName": id, "parentSubagentRunId": id, "name": "n", "delta": "d", "event": 1,
        })
    };
    lines.split(',').map(event).collect()
}

#[test]
fn chunks_open_and_close_their_own_lane() {
    for (given, expanded) in [
        (
            "TEXT_MESSAGE_CHUNK a s, TEXT_MESSAGE_CHUNK",
            "START a, CONTENT a, CONTENT a, END a",
        ),
        (
            "TEXT_MESSAGE_CHUNK a, RAW, NEWER, TEXT_MESSAGE_CHUNK",
            "START a, CONTENT a, RAW, CONTENT a, END a",
        ),
        (
            "TEXT_MESSAGE_CHUNK a, TOOL_CALL_CHUNK c, CUSTOM",
            "START a, CONTENT a, END a, START c, ARGS c, END c, CUSTOM",
        ),
        (
            "REASONING_MESSAGE_CHUNK a, TEXT_MESSAGE_CHUNK b s, CUSTOM - s, REASONING_MESSAGE_CHUNK",
            "START a, CONTENT a, START b, CONTENT b, END b, CUSTOM, CONTENT a, END a",
        ),
    ] {
        let (events, error) = read([run(script(given).into()).as_bytes()]);
        let brief = |event: &Event| {
            let (phase, event) = (
                event.event_type()?.as_str().rsplit('_').next()?,
                json!(event),
            );
            let id = event["messageId"].as_str().or(event["toolCallId"].as_str());
            Some(id.map_or(phase.into(), |id| format!("{phase} {id}")))
        };
        let inner: Vec<String> = events[1..events.len() - 1]
            .iter()
            .filter_map(brief)
            .collect();
        assert_eq!((inner.join(", "), error), (expanded.into(), None));
    }
}

#[test]
fn a_breach_of_order_ends_the_stream_at_its_frame() {
    for lines in [
        "CUSTOM",
        "RUN_STARTED, RUN_STARTED",
        "RUN_STARTED, RUN_FINISHED, CUSTOM",
        "RUN_ERROR, RUN_ERROR",
        "RUN_STARTED, TEXT_MESSAGE_CONTENT a",
        "RUN_STARTED, TOOL_CALL_START a, TOOL_CALL_START a",
        "RUN_STARTED, TEXT_MESSAGE_START a, REASONING_MESSAGE_END a",
        "RUN_STARTED, REASONING_START a, RUN_FINISHED",
        "RUN_STARTED, STEP_STARTED a, STEP_FINISHED a s",
        "RUN_STARTED, TEXT_MESSAGE_START a s, TEXT_MESSAGE_END a other",
        "RUN_STARTED, SUBAGENT_STARTED orphan s",
        "RUN_STARTED, SUBAGENT_STARTED - s, RUN_FINISHED",
        "RUN_STARTED, SUBAGENT_STARTED - s, SUBAGENT_ERROR - s, SUBAGENT_STARTED - s",
        "RUN_STARTED, TEXT_MESSAGE_CHUNK",
        "RUN_STARTED, TEXT_MESSAGE_CHUNK a, TOOL_CALL_CHUNK",
    ] {
        let events = script(lines);
        let error = read([body(&events).as_bytes()]).1.unwrap();
        assert_eq!(
            (error.kind(), error.frame()),
            (ErrorKind::Order, Some(events.len())),
            "{lines}"
        );
    }
}

#[test]
fn what_the_order_allows_passes() {
    for lines in [
        "NEWER, RUN_ERROR",
        "RUN_STARTED, TEXT_MESSAGE_START a, RUN_ERROR, RUN_STARTED, RUN_FINISHED, RUN_ERROR",
        "RUN_STARTED, TOOL_CALL_START a, TEXT_MESSAGE_START a, TOOL_CALL_END a, TOOL_CALL_START a, RUN_ERROR",
        "RUN_STARTED, STEP_STARTED a, STEP_STARTED a s, STEP_FINISHED a, STEP_FINISHED a s, RUN_FINISHED",
        "RUN_STARTED, SUBAGENT_STARTED - s, SUBAGENT_STARTED s child, SUBAGENT_FINISHED - s, SUBAGENT_ERROR - child, RUN_FINISHED",
    ] {
        assert_eq!(read([body(&script(lines)).as_bytes()]).1, None, "{lines}");
    }
}

#[test]
fn a_body_without_a_last_event_is_incomplete() {
    for text in [
        String::new(),
        "<h1>502</h1>".into(),
        body(&script("RUN_STARTED, RUN_FINISHED, RUN_STARTED")),
    ] {
        assert_eq!(
            read([text.as_bytes()]).1.unwrap().kind(),
            ErrorKind::Incomplete
        );
    }
}

#[test]
fn halves_of_a_pair_join_within_their_own_stream() {
    let chunk = |id: &str, delta: &str| json!({ "type": "TEXT_MESSAGE_CHUNK", "messageId": id, "subagentRunId": id, "delta": delta });
    let events = json!([
        chunk("a", "1HIGH"),
        chunk("b", "LOW2HIGH"),
        chunk("a", ""),
        chunk("a", "LOW\\ud83d")
    ]);
    let text = run(events)
        .replace("HIGH", r"\uD83D")
        .replace("LOW", r"\ude00");
    let thread = reduce(Thread::default(), &read([text.as_bytes()]).0);
    let texts: Vec<_> = thread.messages().map(Message::text).collect();
    assert_eq!(texts, ["1😀\\ud83d", "\u{fffd}2\u{fffd}"]);
}

#[test]
fn a_snapshot_moves_only_stray_results() {
    let message = |id: &str| match id {
        "call" => {
            json!({ "id": id, "role": "assistant", "toolCalls": [{ "id": "c", "function": { "name": "f" } }] })
        }
        "result" => json!({ "id": id, "role": "tool", "toolCallId": "c" }),
        role => {
            json!({ "id": id, "role": role, "activityType": "x", "content": if role == "activity" { json!({}) } else { json!("") } })
        }
    };
    let snapshot = |ids: &str| {
        let messages: Vec<_> = ids.split(' ').map(message).collect();
        Event::from_value(json!({ "type": "MESSAGES_SNAPSHOT", "messages": messages })).unwrap()
    };
    for (local, given, merged) in [
        ("user", "result user call", "user call result"),
        (
            "call assistant system",
            "assistant call result",
            "call result assistant",
        ),
        ("call reasoning", "call result", "call reasoning result"),
        (
            "call activity user",
            "call user result",
            "call activity result user",
        ),
    ] {
        let thread = reduce(Thread::default(), &[snapshot(local), snapshot(given)]);
        let ids: Vec<_> = thread
            .messages()
            .map(|message| message.id.as_str())
            .collect();
        assert_eq!(ids.join(" "), merged);
    }
}

#[test]
fn a_breach_reads_the_same_every_time() {
    let text = body(&script(
        "RUN_STARTED, STEP_STARTED b, STEP_STARTED a, STEP_STARTED c, RUN_FINISHED",
    ));
    for _ in 0..20 {
        let error = read([text.as_bytes()]).1.unwrap();
        assert_eq!(
            error.to_string(),
            r#"frame 5: RUN_FINISHED: "a" is still open"#
        );
    }
}

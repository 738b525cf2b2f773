//! One value at a time: encoding, lenient decoding, strict validation and NDJSON.

mod support;

use std::io::Read;

use ErrorKind::*;
use sago_ag_ui::{
    Codec, ErrorKind, Event, EventType, IdKind, Message, MessageProbe, Role, RunAgentInput,
    ToolCall, ndjson,
};
use serde_json::{Value, json};

#[test]
fn every_event_keeps_every_field() {
    let samples = support::samples();
    assert_eq!(samples.len(), 31);
    for (sample, event_type) in samples.into_iter().zip(EventType::ALL) {
        let event = Event::decode_strict(sample.to_string()).unwrap();
        assert_eq!(event.event_type(), Some(*event_type));
        assert_eq!(
            serde_json::from_str::<Value>(&event.encode()).unwrap(),
            sample
        );
        assert_eq!(serde_json::from_value::<Event>(sample).unwrap(), event);
    }
}

#[test]
fn what_was_decoded_is_encoded_as_the_same_event() {
    for (json, encoded) in [
        (
            r#"{"type":"RAW","timestamp":1,"type":"NEW","timestamp":2}"#,
            r#"{"type":"NEW","timestamp":2}"#,
        ),
        (
            r#"{"type":"RAW","event":0.9117647058823529}"#,
            r#"{"type":"RAW","event":0.9117647058823529}"#,
        ),
    ] {
        assert_eq!(Event::decode(json).unwrap().encode(), encoded);
    }
}

#[test]
fn what_has_a_plain_meaning_is_read() {
    let snapshot = |messages: Value| json!({ "type": "MESSAGES_SNAPSHOT", "messages": messages });
    let user =
        |content: Value| snapshot(json!([{ "id": "u", "role": "user", "content": content }]));
    let unchanged = |event: Value| (event.clone(), event);
    for (given, meant) in [
        unchanged(json!({ "type": "NEWER", "timestamp": 1, "metadata": 7, "x": null })),
        unchanged(json!({ "type": "STATE_SNAPSHOT", "snapshot": null })),
        unchanged(json!({ "type": "CUSTOM", "name": "", "value": null })),
        (
            json!({ "type": "TEXT_MESSAGE_START", "messageId": 7, "name": null, "timestamp": 1.9, "x": 1 }),
            json!({ "type": "TEXT_MESSAGE_START", "messageId": "7", "timestamp": 1 }),
        ),
        (
            json!({ "type": "REASONING_MESSAGE_START", "messageId": "r", "role": "assistant" }),
            json!({ "type": "REASONING_MESSAGE_START", "messageId": "r", "role": "reasoning" }),
        ),
        (
            json!({ "type": "RUN_FINISHED", "outcome": { "type": "newer" }, "result": null }),
            json!({ "type": "RUN_FINISHED", "threadId": "", "runId": "" }),
        ),
        (
            json!({ "type": "STATE_DELTA", "delta": [{ "op": "merge" }] }),
            json!({ "type": "STATE_DELTA", "delta": [] }),
        ),
        (
            snapshot(
                json!([{ "role": "critic" }, { "id": "a", "role": "assistant", "content": null }]),
            ),
            snapshot(json!([{ "id": "a", "role": "assistant" }])),
        ),
        (user(json!({ "a": [1] })), user(json!(r#"{"a":[1]}"#))),
        (
            user(
                json!([{ "type": "smell" }, { "type": "binary", "mimeType": "audio/ogg", "url": "u", "filename": "a" }]),
            ),
            user(json!([{
                "type": "audio",
                "source": { "type": "url", "value": "u", "mimeType": "audio/ogg" },
                "metadata": { "filename": "a" },
            }])),
        ),
    ] {
        assert_eq!(json!(Event::decode(given.to_string()).unwrap()), meant);
    }
}

#[test]
fn a_fault_has_a_kind_and_a_place() {
    let in_snapshot = |message: &str| {
        format!(
            r#"{{"type":"MESSAGES_SNAPSHOT","messages":[{{"id":"u","role":"user","content":"c"}},{message}]}}"#
        )
    };
    let with_call = |arguments: &str| {
        in_snapshot(&Message::assistant("a", "", vec![ToolCall::new("c", "f", arguments)]).encode())
    };
    // The last column tells whether lenient decoding takes it.
    for (json, kind, path, is_lenient) in [
        ("{} x".into(), Unmarshal, "", false),
        ("[]".into(), InvalidStructure, "", false),
        ("{}".into(), InvalidEventType, "/type", false),
        (
            r#"{"type":"NEWER"}"#.into(),
            InvalidEventType,
            "/type",
            true,
        ),
        (
            r#"{"type":"STEP_STARTED"}"#.into(),
            InvalidStructure,
            "/stepName",
            false,
        ),
        (
            r#"{"type":"STEP_STARTED","stepName":[]}"#.into(),
            InvalidStructure,
            "/stepName",
            false,
        ),
        (
            r#"{"type":"STEP_STARTED","stepName":""}"#.into(),
            Validation,
            "/stepName",
            true,
        ),
        (
            r#"{"type":"TEXT_MESSAGE_START","messageId":"m"}"#.into(),
            Validation,
            "/role",
            true,
        ),
        (
            r#"{"type":"TEXT_MESSAGE_START","messageId":"m","role":"tool"}"#.into(),
            InvalidStructure,
            "/role",
            false,
        ),
        (
            r#"{"type":"STATE_SNAPSHOT","snapshot":null}"#.into(),
            Validation,
            "/snapshot",
            true,
        ),
        (
            r#"{"type":"STATE_DELTA","delta":[{"op":"remove","path":"a"}]}"#.into(),
            InvalidStructure,
            "/delta/0/path",
            false,
        ),
        (
            in_snapshot(r#"{"id":"x"}"#),
            InvalidMessageType,
            "/messages/1/role",
            false,
        ),
        (
            in_snapshot(r#"{"role":"critic"}"#),
            InvalidMessageType,
            "/messages/1/role",
            true,
        ),
        (
            in_snapshot(r#"{"id":"t","role":"tool"}"#),
            InvalidStructure,
            "/messages/1/toolCallId",
            false,
        ),
        (
            with_call("{"),
            Validation,
            "/messages/1/toolCalls/0/function/arguments",
            true,
        ),
    ] {
        let error = Event::decode_strict(&json).unwrap_err();
        assert_eq!((error.kind(), error.path()), (kind, path), "{json}");
        assert_eq!(Event::decode(&json).is_ok(), is_lenient, "{json}");
    }
    assert_eq!(
        Event::decode("{\n  \"type\": x").unwrap_err().position(),
        Some((2, 11))
    );
    assert_eq!(Event::decode(b"\xff").unwrap_err().kind(), Unmarshal);
}

#[test]
fn nesting_may_reach_128_levels() {
    let nested = |levels: usize| {
        format!(
            r#"{{"type":"RAW","source":"[\"[","event":{}{}}}"#,
            "[".repeat(levels - 1),
            "]".repeat(levels - 1)
        )
    };
    assert!(Event::decode(nested(128)).is_ok());
    for levels in [129, 1_000_000] {
        assert_eq!(Event::decode(nested(levels)).unwrap_err().kind(), TooDeep);
    }
}

#[test]
fn constructors_stamp_the_time_and_leave_empty_fields_out() {
    let event = Event::tool_call_result("m", "c", "ok");
    assert!(event.timestamp.unwrap() > 1_700_000_000_000);
    assert_eq!(
        (json!(event)["role"].clone(), event.type_name()),
        (json!("tool"), "ToolCallResultEvent".into())
    );
    assert!(Event::text_message_start("m").validate().is_ok());

    let message = Message::assistant("a", "", Vec::new()).with_name("");
    assert_eq!(
        (message.encode(), message.type_name()),
        (
            r#"{"id":"a","role":"assistant"}"#.into(),
            "AssistantMessage".into()
        )
    );
    assert_eq!(
        json!(Message::tool("t", "no", "c").with_error("e"))["error"],
        "e"
    );
    assert_eq!(
        MessageProbe::decode(r#"{"role":"tool","content":7}"#)
            .unwrap()
            .role,
        Role::Tool
    );
    assert_ne!(IdKind::ToolCall.generate(), IdKind::ToolCall.generate());
}

#[test]
fn an_input_is_written_with_the_fields_that_older_servers_insist_on() {
    let input = RunAgentInput::decode(
        "\u{feff}{\"threadId\":\"t\",\"runId\":\"r\",\"messages\":[],\"tools\":null}",
    )
    .unwrap();
    let expected = json!({ "threadId": "t", "runId": "r", "state": {}, "messages": [], "tools": [], "context": [], "forwardedProps": {} });
    assert_eq!(json!(input), expected);
}

#[test]
fn a_reader_takes_any_run_of_values_and_stops_at_the_first_error() {
    let message = Message::user("u", "é}").encode();
    let text =
        format!("\u{feff}{message}\r\n\r\n{message}{message}\n{{\"id\"\n{message}\n{message}");
    let mut items: Vec<_> = ndjson::Reader::<_, Message>::new(text.as_bytes()).collect();
    let error = items.pop().unwrap().unwrap_err();
    assert_eq!((error.kind(), error.frame()), (Unmarshal, Some(4)));
    assert_eq!(items, vec![Message::decode(message); 3]);

    let empty = Message::user("u", "").encode();
    let mut strict = ndjson::Reader::<_, Message>::strict(empty.as_bytes());
    assert_eq!(strict.next().unwrap().unwrap_err().kind(), Validation);
}

#[test]
fn a_reader_yields_before_its_source_ends_and_refuses_an_endless_value() {
    let (source, sink) = std::io::pipe().unwrap();
    let mut writer = ndjson::Writer::new(sink);
    let event = Event::step_started("s");
    writer.write(&event).unwrap();
    let reading = std::thread::spawn(|| ndjson::Reader::new(source).next());
    assert_eq!(reading.join().unwrap(), Some(Ok(event.clone())));
    assert_eq!(
        writer.write(&Event::step_started("")).unwrap_err().kind(),
        Validation
    );
    assert_eq!(
        ndjson::Writer::new(&mut [0; 4][..])
            .write(&event)
            .unwrap_err()
            .kind(),
        Marshal
    );

    let endless = br#"{"type":""#.chain(std::io::repeat(b'x'));
    assert_eq!(
        ndjson::Reader::<_, Event>::new(endless)
            .next()
            .unwrap()
            .unwrap_err()
            .kind(),
        TooLarge
    );
}

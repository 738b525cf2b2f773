//! What `sago-ag-ui` parses by hand. The input is the body of a response.
#![no_main]

use libfuzzer_sys::fuzz_target;
use sago_ag_ui::{
    Codec, Error, Event, EventProbe, EventStream, Expander, Message, Thread, Verifier, ndjson, sse,
    surrogates,
};
use serde_json::Value;

fuzz_target!(|body: &[u8]| {
    let piece_bytes = 1 + body.len() % 7;
    let frames = frames(body.chunks(piece_bytes));
    assert_eq!(frames, frames_by_the_standard(body));
    frames.iter().for_each(|frame| check_frame(frame));
    check_ndjson(&frames);
    check_cut_pairs(body);

    let items = items(body.chunks(piece_bytes));
    assert_eq!(items, self::items([body]));
    let events: Vec<Event> = items.into_iter().flatten().collect();
    if !frames.iter().any(|frame| has_surrogate(frame)) {
        assert_eq!(events, events_without_shortcuts(&frames));
    }
    check_reducer(&events);
    // The reducer is public, so it also meets events that no order check has seen.
    check_reducer(&frames.iter().flat_map(Event::decode).collect::<Vec<_>>());
});

fn frames<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    let (mut decoder, mut frames) = (sse::Decoder::default(), Vec::new());
    for piece in pieces {
        decoder.push(piece);
        frames.extend(decoder.next().map(|frame| frame.unwrap().into_owned()));
    }
    decoder.finish();
    while let Some(frame) = decoder.next() {
        frames.push(frame.unwrap().into_owned());
    }
    frames
}

fn frames_by_the_standard(body: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(body).replace("\r\n", "\n");
    let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
    let (mut frames, mut data) = (Vec::new(), Vec::new());
    for line in text.split(['\r', '\n']).chain([""]) {
        if let ("data", value) = line.split_once(':').unwrap_or((line, "")) {
            data.push(value.strip_prefix(' ').unwrap_or(value));
        } else if line.is_empty() && !data.is_empty() {
            frames.push(std::mem::take(&mut data).join("\n"));
        }
    }
    frames
}

fn items<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<Result<Event, Error>> {
    let (mut stream, mut items) = (EventStream::new(), Vec::new());
    for piece in pieces {
        stream.push(piece);
        items.extend(&mut stream);
    }
    stream.finish();
    items.extend(stream);
    items
}

/// Parses, expands and checks every frame in full, which the stream does only for some.
fn events_without_shortcuts(frames: &[String]) -> Vec<Event> {
    let (mut expander, mut verifier) = (Expander::default(), Verifier::default());
    let mut events = Vec::new();
    let is_event = |frame: &&String| !matches!(frame.trim_ascii(), "" | "[DONE]");
    for frame in frames.iter().filter(is_event) {
        let mut expanded = Vec::new();
        let outcome = Event::decode(frame).and_then(|event| expander.expand(event, &mut expanded));
        // Only the body may start with a byte order mark, not each frame.
        if frame.starts_with('\u{feff}') {
            break;
        }
        for event in expanded {
            if verifier.check(&event).is_err() {
                return events;
            }
            events.push(event);
        }
        if outcome.is_err() {
            break;
        }
    }
    events
}

fn check_frame(frame: &str) {
    if let Ok(event) = Event::decode(frame) {
        assert_eq!(Event::decode(event.encode()).as_ref(), Ok(&event));
        let probe = EventProbe::decode(frame).expect("an event can be probed");
        assert_eq!(probe.event_type(), event.event_type());
        assert_eq!(probe.timestamp, event.timestamp);
        if let Ok(strict) = Event::decode_strict(frame) {
            assert_eq!(strict, event);
        }
    }
}

fn check_ndjson(frames: &[String]) {
    let events: Vec<Event> = frames
        .iter()
        .map_while(|frame| Event::decode(frame).ok())
        .collect();
    let lines = frames.join("\n");
    let mut reader = ndjson::Reader::<_, Event>::new(lines.as_bytes());
    if !lines.contains('\u{feff}') {
        let read: Result<Vec<_>, _> = reader.by_ref().take(events.len()).collect();
        assert_eq!(read, Ok(events));
    }
    reader.for_each(drop);
}

/// Streams the input as UTF-16 units, cut at each line end, with most of them made surrogates.
fn check_cut_pairs(body: &[u8]) {
    let unit = |byte: &u8| [0xd83d, 0xde00, 0xfffd, 0x22, 0x5c][usize::from(*byte) % 5];
    let (mut joiner, mut text) = (surrogates::Joiner::default(), String::new());
    let mut units = Vec::new();
    for line in body[..body.len().min(32)].split(|byte| *byte == b'\n') {
        units.extend(line.iter().map(unit));
        let escapes = line.iter().map(|byte| format!("\\u{:04x}", unit(byte)));
        let json = format!(r#"{{"delta":"{}"}}"#, escapes.collect::<String>());
        let parse = |json: &str| serde_json::from_str::<Value>(json);
        let (event, cut) = surrogates::parse(&json, "delta", parse).unwrap();
        let mut piece = event["delta"].as_str().unwrap().to_owned();
        joiner.join(&mut piece, cut);
        text += &piece;
    }
    text.extend(joiner.finish());
    assert_eq!(text, String::from_utf16_lossy(&units));
}

fn check_reducer(events: &[Event]) {
    let mut thread = Thread::default();
    let contents = |thread: &Thread| {
        let messages: Vec<Message> = thread.messages().cloned().collect();
        (messages, thread.state.clone())
    };
    for event in events {
        let before = contents(&thread);
        if thread.apply(event).is_err() {
            assert_eq!(contents(&thread), before);
        }
    }
    for message in thread.messages() {
        assert_eq!(thread.message(&message.id).unwrap().id, message.id);
        for call in message.tool_calls() {
            assert_eq!(thread.tool_call(&call.id).unwrap().id, call.id);
        }
        if let Some(id) = message.tool_call_id() {
            assert_eq!(thread.tool_result(id).unwrap().tool_call_id(), Some(id));
        }
    }
}

fn has_surrogate(frame: &str) -> bool {
    frame.contains("\\ud") || frame.contains("\\uD")
}

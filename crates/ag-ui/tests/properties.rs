//! Random input. For a longer search: `PROPTEST_CASES=1000000 PROPTEST_RNG_SEED=2 cargo test --release`.

mod support;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use sago_ag_ui::{Codec, Event, FrameDecoder, Message, Thread, sse};
use serde_json::{Value, json};

fn split<'a>(bytes: &'a [u8], cuts: &[Index]) -> Vec<&'a [u8]> {
    let mut cuts: Vec<_> = cuts
        .iter()
        .map(|cut| cut.index(bytes.len() + 1))
        .chain([0, bytes.len()])
        .collect();
    cuts.sort();
    cuts.windows(2)
        .map(|pair| &bytes[pair[0]..pair[1]])
        .collect()
}

/// The standard's algorithm, on a whole body.
fn plain_sse(body: &str) -> Vec<String> {
    let body = body
        .strip_prefix('\u{feff}')
        .unwrap_or(body)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let (mut events, mut data) = (Vec::new(), Vec::new());
    for line in body.split('\n').chain([""]) {
        match line.split_once(':').unwrap_or((line, "")) {
            ("data", value) => data.push(value.strip_prefix(' ').unwrap_or(value)),
            _ if line.is_empty() && !data.is_empty() => {
                events.push(std::mem::take(&mut data).join("\n"))
            }
            _ => {}
        }
    }
    events
}

/// A sample event in which some values are swapped for others, ids among them.
fn mutant() -> impl Strategy<Value = Value> {
    fn swap(value: &mut Value, path: &[Index], new: &Value) {
        let children: Vec<&mut Value> = match (&mut *value, path) {
            (Value::Object(fields), [_, ..]) => fields.values_mut().collect(),
            (Value::Array(items), [_, ..]) => items.iter_mut().collect(),
            _ => return *value = new.clone(),
        };
        let chosen = path[0].index(children.len().max(1));
        if let Some(child) = children.into_iter().nth(chosen) {
            swap(child, &path[1..], new);
        }
    }
    let values = json!([
        null,
        true,
        1e300,
        [],
        {},
        "",
        "m",
        "c",
        "a",
        "t",
        "r",
        "/a",
        "/a/0",
        "/a/-",
        "/~",
        "tool",
        "activity"
    ]);
    let swaps = vec(
        (
            vec(any::<Index>(), 1..5),
            select(values.as_array().unwrap().clone()),
        ),
        0..3,
    );
    (select(support::samples()), swaps).prop_map(|(mut event, swaps)| {
        swaps
            .iter()
            .for_each(|(path, new)| swap(&mut event, path, new));
        event
    })
}

proptest! {
    #![proptest_config(support::seeded())]

    #[test]
    fn sse_follows_the_standard_however_it_is_split(
        words in vec(select(&["data", "data:", "data: ", ":", " ", "\n", "\n", "\r", "\r\n", "é", "\u{2028}", "\u{feff}", "id"][..]), 0..60),
        cuts in vec(any::<Index>(), 0..40),
    ) {
        let body = words.concat();
        let (mut decoder, mut events) = (sse::Decoder::default(), Vec::new());
        for piece in split(body.as_bytes(), &cuts) {
            decoder.push(piece);
            // One at a time, so that bytes also arrive while frames are still unread.
            events.extend(decoder.next().map(|data| data.unwrap().into_owned()));
        }
        decoder.finish();
        while let Some(data) = decoder.next() {
            events.push(data.unwrap().into_owned());
        }
        prop_assert_eq!(events, plain_sse(&body));
    }

    #[test]
    fn text_cut_between_any_utf_16_units_reads_as_it_would_whole(
        pieces in vec(vec(select(&[0xd83d_u16, 0xde00, 0xfffd, 0x22, 0x5c, 0x61][..]), 0..4), 1..8),
    ) {
        let chunks: Vec<_> = (0..pieces.len()).map(|index| json!({ "type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": format!("<{index}>") })).collect();
        let mut body = support::run(chunks.into());
        for (index, piece) in pieces.iter().enumerate() {
            let escaped: String = piece.iter().map(|unit| format!("\\u{unit:04x}")).collect();
            body = body.replace(&format!("<{index}>"), &escaped);
        }
        let thread = support::reduce(Thread::default(), &support::read([body.as_bytes()]).0);
        prop_assert_eq!(thread.message("m").unwrap().text(), String::from_utf16_lossy(&pieces.concat()));
    }

    #[test]
    fn a_frame_that_resembles_the_last_reads_as_it_does_alone(
        layout in select(&[
            r#"{"type":"TEXT_MESSAGE_CONTENT","timestamp":$1,"messageId":"m","delta":$2}"#,
            r#"{"delta": $2, "type": "TEXT_MESSAGE_CONTENT", "messageId": "m", "timestamp": $1}"#,
            r#"{"x":{"delta":$2},"type":"TEXT_MESSAGE_CONTENT","messageId":"m","\u0064elta":"d"}"#,
            r#"{"delta":$2,"type":"TEXT_MESSAGE_CONTENT","messageId":"m","delta" :"d","n":$1}"#,
            r#"{"type":"TEXT_MESSAGE_CONTENT","messageId":"m","delta":$2,"metadata":{"k":$1}}"#,
        ][..]),
        odd_values in vec((
            select(&["1", "25", "0", "07", "1.5", "-3", "null", "99999999999999999999", ""][..]),
            select(&[r#""é""#, r#""""#, r#""\"\\""#, r#""\é""#, r#""a","delta":"b""#, "\"\t\"", "7", r#""x"#][..]),
        ), 1..4),
    ) {
        let mut decoder = FrameDecoder::default();
        decoder.push(r#"{"type":"RUN_STARTED"}"#);
        decoder.push(r#"{"type":"TEXT_MESSAGE_START","messageId":"m"}"#);
        prop_assert_eq!(decoder.by_ref().count(), 2);
        for (time, text) in odd_values.into_iter().flat_map(|odd| [("1", r#""a""#), ("1", r#""b""#), odd]) {
            let frame = layout.replace("$1", time).replace("$2", text);
            decoder.push(&frame);
            let alone = Event::decode(&frame).ok();
            prop_assert_eq!(&decoder.next().unwrap().ok(), &alone);
            if alone.is_none() {
                break;
            }
        }
    }

    #[test]
    fn whatever_decodes_survives_encoding(json in mutant()) {
        if let Ok(event) = Event::decode(json.to_string()) {
            _ = event.validate();
            prop_assert_eq!(Event::decode(event.encode()), Ok(event));
        }
    }

    #[test]
    fn any_events_leave_a_thread_whose_lookups_are_true(events in vec(mutant(), 0..40)) {
        let mut thread = Thread::default();
        for event in events.into_iter().filter_map(|json| Event::from_value(json).ok()) {
            let before = (support::messages(&thread), thread.state.clone());
            if thread.apply(&event).is_err() {
                prop_assert_eq!((support::messages(&thread), thread.state.clone()), before);
            }
            for message in thread.messages() {
                prop_assert_eq!(&thread.message(&message.id).unwrap().id, &message.id);
                prop_assert!(Message::decode(message.encode()).is_ok());
                for call in message.tool_calls() {
                    prop_assert_eq!(&thread.tool_call(&call.id).unwrap().id, &call.id);
                }
                if let Some(id) = message.tool_call_id() {
                    prop_assert_eq!(thread.tool_result(id).unwrap().tool_call_id(), Some(id));
                }
            }
        }
    }

    #[test]
    fn a_checkpoint_counts_only_messages_that_are_as_they_were(batches in vec(vec(mutant(), 0..4), 0..20)) {
        let mut thread = Thread::default();
        for events in batches {
            let before: Vec<Message> = thread.messages().cloned().collect();
            for event in events.into_iter().filter_map(|json| Event::from_value(json).ok()) {
                _ = thread.apply(&event);
            }
            let unchanged = thread.checkpoint();
            prop_assert!(thread.messages().take(unchanged).eq(&before[..unchanged]));
            prop_assert_eq!(thread.checkpoint(), thread.messages().count());
        }
    }

    #[test]
    fn a_damaged_body_reads_the_same_however_it_is_split(
        damage in vec((any::<Index>(), select(&b"\n\r\"\\{[u:\xff\xc3d"[..])), 0..4),
        cuts in vec(any::<Index>(), 0..20),
    ) {
        let mut body = include_bytes!("recordings/pydantic-state-activity.sse").to_vec();
        for (at, byte) in damage {
            *at.get_mut(&mut body) = byte;
        }
        prop_assert_eq!(support::read(split(&body, &cuts)), support::read([&body[..]]));
    }
}

//! However a stream's bytes are split, framed or cut, the client sees the same answer.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use sago_core::client::Output;
use sago_core::event::TurnEvent;
use sago_core::model::Status;
use serde_json::json;

use crate::driver::{Driver, seeded};

/// Escapes every UTF-16 unit, as some servers do, so that a piece can end in half a pair.
fn escaped(units: &[u16]) -> String {
    let escapes: String = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
    format!(r#"{{"content":"{escapes}"}}"#)
}

prop_compose! {
    /// A whole stream, and the text that it spells.
    fn stream()(
        pieces in prop::collection::vec(("[ a\\n\\r\"\\\\}é語😀\u{2028}]{0,6}", any::<Option<Index>>()), 0..8),
        line_end in select(["\n", "\r\n", "\r"].as_slice()),
        space in select(["", " "].as_slice()),
        pings in any::<bool>(),
        closed in any::<bool>(),
    ) -> (Vec<u8>, String) {
        let mut frames = vec![json!({"message_id": "m1", "thread": {"id": "c1"}}).to_string()];
        for (piece, cut) in &pieces {
            let units: Vec<u16> = piece.encode_utf16().collect();
            match cut.map(|cut| units.split_at(cut.index(units.len() + 1))) {
                Some((head, tail)) => frames.extend([escaped(head), escaped(tail)]),
                None => frames.push(json!({"content": piece}).to_string()),
            }
        }
        frames.push(json!({"tool_call_data": true, "type": "reasoning", "id": "é"}).to_string());
        frames.push(json!({"status": "DONE"}).to_string());
        let gap = match pings {
            true => format!("{line_end}{line_end}: ping{line_end}{line_end}"),
            false => line_end.repeat(2),
        };
        let lines: Vec<String> = frames.iter().map(|frame| format!("data:{space}{frame}")).collect();
        let body = lines.join(&gap) + if closed { &gap } else { "" };
        (body.into_bytes(), pieces.into_iter().map(|(piece, _)| piece).collect())
    }
}

fn play<'a>(reads: impl IntoIterator<Item = &'a [u8]>, report_frames: bool) -> Driver {
    let mut driver = Driver::new();
    driver.client.report_frames(report_frames);
    driver.send();
    let request = driver.answer(200);
    reads
        .into_iter()
        .for_each(|read| driver.feed(request, read));
    driver.end(request);
    driver
}

fn chunks(driver: &Driver) -> String {
    let chunks = driver.events().into_iter().filter_map(|event| match event {
        TurnEvent::Chunk(text) => Some(text.as_str()),
        _ => None,
    });
    chunks.collect()
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_split_gives_the_same_outputs(
        (body, text) in stream(),
        cuts in prop::collection::vec(any::<Index>(), 0..12),
        report_frames in any::<bool>(),
    ) {
        let whole = play([body.as_slice()], report_frames);
        let answer = whole.ended().unwrap();
        prop_assert_eq!((&answer.content, answer.status), (&text, Status::Done));
        prop_assert_eq!(chunks(&whole), text);

        let mut cuts: Vec<usize> = cuts.iter().map(|cut| cut.index(body.len())).chain([0, body.len()]).collect();
        cuts.sort_unstable();
        let split = play(cuts.windows(2).map(|cut| &body[cut[0]..cut[1]]), report_frames);
        prop_assert_eq!(&split.log, &whole.log);
        prop_assert_eq!(&play(body.chunks(1), report_frames).log, &whole.log);
    }

    #[test]
    fn a_stream_cut_anywhere_fails_and_keeps_its_text((body, text) in stream(), cut in any::<Index>()) {
        let last_brace = body.iter().rposition(|byte| *byte == b'}').unwrap();
        let driver = play([&body[..=cut.index(last_brace)]], false);
        let answer = driver.ended().unwrap();
        prop_assert_eq!(answer.status, Status::Error);
        prop_assert!(text.starts_with(&answer.content));
        prop_assert_eq!(&chunks(&driver), &answer.content);
    }

    #[test]
    fn a_corrupt_stream_still_settles_once(
        (mut body, _) in stream(),
        damage in prop::collection::vec((any::<Index>(), any::<u8>()), 1..6),
    ) {
        for (place, byte) in damage {
            *place.get_mut(&mut body) = byte;
        }
        let driver = play([body.as_slice()], false);
        let settles = driver.log.iter().filter(|output| matches!(output, Output::Settle(..)));
        prop_assert_eq!(settles.count(), 1);
        prop_assert!(!driver.client.is_generating());
    }
}

//! The responses of four real frameworks, however their bytes are split.

mod support;

use std::fs;
use std::path::Path;

use sago_ag_ui::{Codec, EventKind, RunAgentInput};
use serde_json::{Value, json};

fn replay(input: &RunAgentInput, pieces: Vec<&[u8]>) -> Value {
    let (events, error) = support::read(pieces);
    assert_eq!(error, None);
    let thread = support::reduce(input.clone().into(), &events);
    let mut report = json!({ "messages": support::messages(&thread), "state": thread.state });
    if let EventKind::RunError { message, .. } = &events.last().unwrap().kind {
        report["error"] = json!(message);
    }
    report
}

#[test]
fn every_recording_reduces_to_what_the_official_client_holds() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings");
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| path.extension().unwrap() == "sse");
    assert_eq!(paths.len(), 18);
    for path in paths {
        let read = |extension| fs::read_to_string(path.with_extension(extension)).unwrap();
        let input = RunAgentInput::decode(read("input.json")).unwrap();
        let mut expected: Value = serde_json::from_str(&read("expected.json")).unwrap();
        if path.ends_with("pydantic-legacy-thinking.sse") {
            expected["messages"][1]["id"] = json!(format!("{}-thinking-1", input.run_id));
        }
        for line_end in ["\n", "\r\n", "\r"] {
            let body = read("sse").replace('\n', line_end);
            for size in [1, 2, 3, 7, 64, 1000, usize::MAX] {
                let pieces = body.as_bytes().chunks(size).collect();
                assert_eq!(
                    replay(&input, pieces),
                    expected,
                    "{path:?} in {line_end:?} by {size}"
                );
            }
        }
    }
}

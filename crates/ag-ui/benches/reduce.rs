//! Times decoding and reducing one SSE body, and prints `{ms, text}`: the median time of a pass, and
//! the length of the assistant's text in UTF-16 units. Arguments: the file, and how many passes.

use std::time::Instant;

use sago_ag_ui::{EventStream, Role, Thread};

const READ_BYTES: usize = 16 * 1024;

fn reduce(body: &[u8]) -> Result<Thread, sago_ag_ui::Error> {
    let (mut stream, mut thread) = (EventStream::without_raw(), Thread::default());
    for bytes in body.chunks(READ_BYTES) {
        stream.push(bytes);
        stream.try_for_each(|event| thread.apply(&event?))?;
    }
    stream.finish();
    stream.try_for_each(|event| thread.apply(&event?))?;
    Ok(thread)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench");
    let recording = "tests/recordings/pydantic-markdown.sse";
    let body = std::fs::read(arguments.next().unwrap_or(recording.into()))?;
    let passes: u32 = arguments.next().map_or(Ok(1000), |count| count.parse())?;

    let mut thread = reduce(&body)?;
    let mut times = Vec::new();
    for _ in 0..passes.max(1) {
        let start = Instant::now();
        thread = reduce(std::hint::black_box(&body))?;
        times.push(start.elapsed());
    }
    times.sort();
    let ms = times[times.len() / 2].as_secs_f64() * 1000.0;
    let answers = thread
        .messages()
        .filter(|message| message.role() == Role::Assistant);
    let text: usize = answers
        .map(|message| message.text().encode_utf16().count())
        .sum();
    println!("{}", serde_json::json!({ "ms": ms, "text": text }));
    Ok(())
}

//! Reads NDJSON as another thread writes it, and builds a message from its deltas.

use std::{io, thread};

use sago_ag_ui::{Event, EventKind, Thread, ndjson};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (source, sink) = io::pipe()?;
    let agent = thread::spawn(move || {
        let mut writer = ndjson::Writer::new(sink);
        writer.write_line(&Event::text_message_start("answer"))?;
        for word in "One word at a time.".split_inclusive(' ') {
            writer.write_line(&Event::text_message_content("answer", word))?;
        }
        writer.write_line(&Event::text_message_end("answer"))
    });

    let mut thread = Thread::default();
    for event in ndjson::Reader::<_, Event>::new(source) {
        let event = event?;
        thread.apply(&event)?;
        if let EventKind::TextMessageContent { message_id, .. } = &event.kind
            && let Some(message) = thread.message(message_id)
        {
            println!("{}", message.text());
        }
    }
    Ok(agent.join().expect("the agent does not panic")?)
}

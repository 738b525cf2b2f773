//! Replays a recorded response onto its request, and prints `{messages, state, error?}`.
//!
//! `cargo run -p sago-ag-ui --example replay -- INPUT.json STREAM.sse`
//!
//! The stream may be a pipe. `error` is the message of `RUN_ERROR`, or says why the stream is bad.

use std::fs::{self, File};
use std::io::Read;
use std::process::ExitCode;

use sago_ag_ui::{Codec, EventKind, EventStream, RunAgentInput, Thread};
use serde_json::{Value, json};

type Failure = Box<dyn std::error::Error>;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, stream] = &arguments[..] else {
        eprintln!("usage: replay INPUT.json STREAM.sse");
        return ExitCode::from(2);
    };
    let outcome = read_thread(input)
        .map_err(|cause| (input, cause))
        .and_then(|thread| replay(thread, stream).map_err(|cause| (stream, cause)));
    match outcome {
        Ok(report) => println!("{report:#}"),
        Err((path, cause)) => {
            eprintln!("{path}: {cause}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn read_thread(path: &str) -> Result<Thread, Failure> {
    Ok(RunAgentInput::decode(fs::read(path)?)?.into())
}

fn replay(mut thread: Thread, path: &str) -> Result<Value, Failure> {
    let mut body = File::open(path)?;
    let mut stream = EventStream::without_raw();
    let mut buffer = vec![0; 64 * 1024];
    let mut error = None;
    'body: loop {
        let length = body.read(&mut buffer)?;
        match length {
            0 => stream.finish(),
            _ => stream.push(&buffer[..length]),
        }
        for event in &mut stream {
            let event = match event {
                Ok(event) => event,
                Err(fault) => {
                    // What breaks after a RUN_ERROR is only its consequence.
                    error.get_or_insert(fault.to_string());
                    break 'body;
                }
            };
            if let Err(warning) = thread.apply(&event) {
                eprintln!("warning: {warning}");
            }
            if let EventKind::RunError { message, .. } = event.kind {
                error = Some(message);
            }
        }
        if length == 0 {
            break;
        }
    }
    let messages: Vec<_> = thread.messages().collect();
    let mut report = json!({ "messages": messages, "state": thread.state });
    if let Some(error) = error {
        report["error"] = error.into();
    }
    Ok(report)
}

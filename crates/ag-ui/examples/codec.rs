//! Builds an input, sends it through JSON, and tells failures apart.

use sago_ag_ui::{Codec, Context, Error, ErrorKind, Event, IdKind, Message, RunAgentInput, Tool};
use serde_json::json;

fn main() -> Result<(), Error> {
    let messages = vec![
        Message::system(IdKind::Message.generate(), "Answer briefly."),
        Message::user(IdKind::Message.generate(), "Is it cold in Oslo?").with_name("Ada"),
    ];
    let mut input = RunAgentInput::new(IdKind::Thread.generate(), IdKind::Run.generate(), messages);
    let parameters = json!({ "type": "object", "properties": { "city": { "type": "string" } } });
    input.tools.push(Tool::new(
        "weather",
        "Today's weather in a city",
        parameters,
    ));
    input.context.push(Context::new("Units", "metric"));

    let json = input.encode_strict()?;
    println!("{json}");
    assert_eq!(RunAgentInput::decode(&json)?, input);

    for json in [
        r#"{"type":"STEP_STARTED""#,
        r#"{"type":"STEP_STARTED"}"#,
        r#"{"type":"STEP_STARTED","stepName":""}"#,
        r#"{"type":"STEP_SKIPPED"}"#,
    ] {
        let error = Event::decode_strict(json).expect_err("each is wrong in its own way");
        match error.kind() {
            ErrorKind::Unmarshal => println!("not JSON: {error}"),
            ErrorKind::InvalidEventType => println!("a newer event, which `decode` keeps: {error}"),
            kind => println!("{kind:?} at {}", error.path()),
        }
    }
    Ok(())
}

//! One question and three runs: the agent calls a tool of the client's, asks for approval, and answers.

use sago_ag_ui::{
    Error, Event, IdKind, Interrupt, Message, Outcome, Resume, RunAgentInput, Thread, ToolCall,
};
use serde_json::json;

fn main() -> Result<(), Error> {
    let mut thread = Thread::default();
    thread.push(Message::user("question", "Cancel my order."));
    let mut resume = None;
    loop {
        let mut input = thread.input("thread", IdKind::Run.generate());
        input.resume = resume.take();
        for event in agent(&input) {
            thread.apply(&event)?;
        }

        let calls: Vec<ToolCall> = thread.pending_tool_calls().cloned().collect();
        if calls.is_empty() && thread.interrupts.is_empty() {
            break;
        }
        for call in calls {
            thread.push(Message::tool(IdKind::Message.generate(), "A-7", call.id));
        }
        for interrupt in &thread.interrupts {
            let answer = Resume::new(&interrupt.id, Some(json!(true)));
            resume.get_or_insert_with(Vec::new).push(answer);
        }
    }
    for message in thread.messages() {
        let calls: Vec<_> = message
            .tool_calls()
            .iter()
            .map(|call| &call.function.name)
            .collect();
        println!("{}: {:?} {calls:?}", message.role(), message.text());
    }
    Ok(())
}

fn agent(input: &RunAgentInput) -> Vec<Event> {
    let mut events = vec![Event::run_started(&input.thread_id, &input.run_id)];
    let mut outcome = None;
    let order = input
        .messages
        .iter()
        .find(|message| message.tool_call_id().is_some());
    match (order.map(Message::text), &input.resume) {
        (None, _) => events.extend([
            Event::tool_call_start("call", "current_order", None),
            Event::tool_call_args("call", "{}"),
            Event::tool_call_end("call"),
        ]),
        (Some(order), None) => {
            let interrupts = vec![Interrupt {
                id: "sure".into(),
                reason: "confirmation".into(),
                message: Some(format!("Cancel {order}?")),
                ..Interrupt::default()
            }];
            outcome = Some(Outcome::Interrupt { interrupts });
        }
        (Some(order), Some(_)) => events.extend([
            Event::text_message_start("answer"),
            Event::text_message_content("answer", format!("{order} is cancelled.")),
            Event::text_message_end("answer"),
        ]),
    }
    events.push(Event::run_finished(
        &input.thread_id,
        &input.run_id,
        outcome,
    ));
    events
}

//! Bytes through the SSE decoder, each wire's decoder and the turn machine.
//!
//! The first byte picks the wire and the size of a read. Zero bytes part the bodies of one chat.
#![no_main]

mod driver;

use driver::{Browser, Driver};
use sago_core::client::Output;
use sago_core::event::{Event, TurnEvent};
use sago_core::model::{Conversation, Message, ToolCall};

const MAX_BODIES: usize = 6;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, rest)) = input.split_first() else {
        return;
    };
    let play = |read_bytes: usize, report_frames: bool| {
        let browser = (choice & 1 == 1).then(Browser::default);
        let mut driver = Driver::new(browser.clone());
        driver.client.report_frames(report_frames);
        let bodies = rest.split(|byte| *byte == 0).take(MAX_BODIES);
        driver.chat(bodies.collect(), read_bytes);
        (driver, browser)
    };
    let (mut whole, browser) = play(usize::MAX, false);
    // Reporting frames also turns the decoders' short cuts off.
    let (split, _) = play(usize::from(choice >> 1) + 1, true);
    assert_eq!(comparable(&whole.log), comparable(&split.log));

    if let Some(browser) = browser {
        assert!(!whole.client.is_generating(), "all was answered");
        let thread = whole.thread();
        assert_eq!(Driver::new(Some(browser)).thread(), thread, "a reload");
        let stored = Conversation::read(&thread);
        for answer in events(&whole.log).filter_map(ended) {
            // A retry replaces a failed answer.
            if let Some(kept) = stored.messages().iter().find(|kept| kept.id == answer.id) {
                assert_eq!(
                    (&kept.content, kept.status),
                    (&answer.content, answer.status)
                );
            }
        }
    }
    whole.client.destroy();
    whole.drain();
    check_turns(&whole.log);
});

/// A burst of an activity's patches is shown once for each read.
fn comparable(log: &[Output]) -> Vec<&Output> {
    let counts = |output: &&Output| match output {
        Output::Emit(Event::Turn(_, TurnEvent::Frame(_))) => false,
        Output::Emit(Event::Turn(_, TurnEvent::ToolCall(call))) => call.kind != ToolCall::PROGRESS,
        _ => true,
    };
    log.iter().filter(counts).collect()
}

/// Each turn ends once, with the text that its events spelled, and runs no call twice.
fn check_turns(log: &[Output]) {
    let mut turns = Vec::new();
    for output in log {
        match output {
            Output::Emit(Event::Turn(turn, _)) if !turns.contains(turn) => turns.push(*turn),
            _ => {}
        }
    }
    for turn in turns {
        let (mut text, mut is_heard, mut ends, mut invoked) = (String::new(), false, 0, Vec::new());
        for output in log {
            match output {
                Output::Emit(Event::Turn(id, event)) if *id == turn => match event {
                    TurnEvent::Started(_) => is_heard = true,
                    // Until the next stream has named its answer, its text raises no event.
                    TurnEvent::Paused { .. } => is_heard = false,
                    TurnEvent::Chunk(chunk) => text += chunk,
                    TurnEvent::Revised(answer) => text.clone_from(&answer.content),
                    TurnEvent::FunctionInvoked(call) if !call.invocation_id.is_empty() => {
                        assert!(!invoked.contains(&call));
                        invoked.push(call);
                    }
                    TurnEvent::Ended(answer) => {
                        ends += 1;
                        assert!(answer.status.is_final());
                        assert!(!is_heard || text == answer.content);
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        assert_eq!(ends, 1);
    }
}

fn events(log: &[Output]) -> impl Iterator<Item = &TurnEvent> {
    log.iter().filter_map(|output| match output {
        Output::Emit(Event::Turn(_, event)) => Some(event),
        _ => None,
    })
}

fn ended(event: &TurnEvent) -> Option<&Message> {
    match event {
        TurnEvent::Ended(answer) => Some(answer),
        _ => None,
    }
}

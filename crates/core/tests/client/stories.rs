//! Single courses of events that need a clock, a limit or a second tab.

use sago_core::client::{Output, Page, Rejoin};
use sago_core::event::TurnEvent;
use sago_core::model::{Conversation, Message, Status};
use sago_core::wire::Operation;
use serde_json::json;

use crate::driver::{Driver, frame, start};

fn failure(driver: &Driver) -> &str {
    let message = driver.events().into_iter().find_map(|event| match event {
        TurnEvent::Failed(_, error) => Some(&error.message),
        _ => None,
    });
    message.unwrap()
}

#[test]
fn a_stop_in_the_middle_of_a_frame_is_followed_by_silence() {
    let mut driver = Driver::new();
    driver.send();
    let request = driver.answer(200);
    driver.feed(request, start() + r#"data: {"content":"Hel"#);
    driver.client.stop(None);
    driver.drain();
    assert!(driver.log.contains(&Output::Abort(request)));

    driver.log.clear();
    driver.feed(request, "lo\"}\n\n");
    driver.end(request);
    assert_eq!(driver.log, []);
}

#[test]
fn keep_alives_hold_a_stream_open_and_five_silent_minutes_fail_it() {
    let mut driver = Driver::new();
    driver.send();
    let request = driver.answer(200);
    driver.feed(request, start() + &frame(json!({"content": "So far"})));
    for minute in 1..=10 {
        driver.pass_time_to(f64::from(minute) * 60_000.0);
        driver.feed(request, ": heartbeat\n\n");
    }
    assert_eq!(driver.client.next_deadline(), Some(900_000.0));

    driver.pass_time_to(900_000.0);
    let answer = driver.ended().unwrap();
    assert_eq!(
        (answer.content.as_str(), answer.status),
        ("So far", Status::Error)
    );
    assert!(failure(&driver).contains("five minutes"));
    assert!(driver.log.contains(&Output::Abort(request)));
}

#[test]
fn an_upload_has_ten_more_minutes_for_each_file() {
    let mut driver = Driver::new();
    let message = sago_core::client::Outgoing {
        files: vec![sago_core::Opaque::new(()); 2],
        ..Default::default()
    };
    driver.client.send(message, Default::default());
    driver.drain();
    assert_eq!(driver.client.next_deadline(), Some(25.0 * 60_000.0));
    driver.pass_time_to(25.0 * 60_000.0);
    assert!(failure(&driver).contains("has not answered"));
}

#[test]
fn a_frame_past_the_limit_fails_the_turn_before_it_ends() {
    let mut driver = Driver::new();
    driver.send();
    let request = driver.answer(200);
    driver.feed(request, "data: ");
    for _ in 0..11 {
        driver.feed(request, vec![b'a'; 1 << 20]);
    }
    assert!(failure(&driver).contains("10 MiB"));
    assert!(driver.log.contains(&Output::Abort(request)));
}

#[test]
fn half_an_emoji_that_is_never_completed_is_replaced() {
    let mut driver = Driver::new();
    driver.send();
    let request = driver.answer(200);
    driver.feed(
        request,
        start() + "data: {\"content\":\"a\\ud83d\"}\n\n" + &frame(json!({"content": "b"})),
    );
    driver.feed(
        request,
        "data: {\"content\":\"\\ud83d\"}\n\ndata: {\"status\":\"DONE\"}",
    );
    driver.end(request);
    assert_eq!(driver.ended().unwrap().content, "a\u{fffd}b\u{fffd}");
}

#[test]
fn of_two_tabs_only_the_one_that_takes_over_runs_a_function() {
    for (how, judged, generating) in [(Rejoin::TakeOver, 1, true), (Rejoin::Watch, 0, false)] {
        let mut driver = Driver::new();
        let answer = Message {
            id: "m1".into(),
            ..Message::default()
        };
        driver.client.rejoin(answer, how);
        let request = driver.answer(200);
        let call = |id, status| {
            frame(
                json!({"type": "client_function", "function_name": "f", "id": id, "status": status}),
            )
        };
        driver.feed(
            request,
            start() + &call("k0", "done") + &call("k1", "waiting_input"),
        );
        driver.feed(
            request,
            frame(json!({"status": "WAITING_CLIENT", "waiting_tool_call_ids": ["k1"]})),
        );
        driver.end(request);
        assert_eq!(driver.urls(), ["messages/m1/stream"]);
        assert_eq!(
            driver
                .log
                .iter()
                .filter(|output| matches!(output, Output::Judge(..)))
                .count(),
            judged
        );
        assert_eq!(driver.client.is_generating(), generating);
    }
}

#[test]
fn a_restored_pause_on_a_confirmation_resumes_once_it_is_answered() {
    let call = json!({"id": "t1", "type": "confirmation_input", "status": "waiting_input"});
    let message = json!({"id": "m1", "status": "WAITING_CLIENT", "tool_call_data": [call]});
    let mut driver = Driver::new();
    let thread = Conversation::read(&json!({"id": "c1", "messages": [message]}));
    let (turn, _) = driver.client.resume_pending(&thread, &[]).unwrap();
    driver.client.handle_gate_open(turn, Page::default());
    driver.drain();
    assert_eq!(driver.urls(), [""; 0]);

    driver
        .client
        .request(Operation::SubmitToolCall("t1".into(), json!({})));
    let request = driver.answer(200);
    driver.feed(request, r#"{"resume": {"ready": true}}"#);
    driver.end(request);
    driver.client.handle_gate_open(turn, Page::default());
    driver.drain();
    assert_eq!(
        driver.urls(),
        ["tool-calls/t1/submit", "messages/m1/continue"]
    );
}

#[test]
fn a_stop_after_the_text_is_final_still_discards_a_call_that_has_not_begun() {
    let mut driver = Driver::new();
    driver.send();
    let request = driver.answer(200);
    driver.feed(
        request,
        start() + &frame(json!({"type": "client_function", "function_name": "f", "id": "k1"})),
    );
    let Some(Output::Judge(call, _)) = driver
        .log
        .iter()
        .find(|output| matches!(output, Output::Judge(..)))
    else {
        panic!("the page was not asked");
    };
    driver.client.handle_judgement(*call, true);
    driver.feed(request, frame(json!({"status": "DONE"})));
    driver.client.stop(None);
    driver.client.decide_call("k1", true);
    driver.drain();
    assert!(
        !driver
            .log
            .iter()
            .any(|output| matches!(output, Output::Run(..)))
    );
}

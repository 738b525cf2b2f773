use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sago_core::client::Outgoing;
use sago_core::error::{Class, Error};
use sago_core::event::{AnswerIds, TurnEvent, TurnId};
use sago_core::json::lenient;
use sago_core::model::{Conversation, Message, Status};
use sago_core::transcript::{Change, Key, Progress, Transcript};
use serde_json::{Value, json};

fn ask(transcript: &mut Transcript, text: &str, turn: u32) -> Key {
    let sent = Outgoing {
        content: text.into(),
        idempotency_key: format!("key-{text}"),
        ..Outgoing::default()
    };
    let (answer, _) = transcript.ask(sent, Vec::new(), 0.0);
    transcript.follow(answer, TurnId(turn));
    answer
}

fn started(thread: &str, id: &str) -> TurnEvent {
    TurnEvent::Started(AnswerIds {
        conversation_id: thread.into(),
        message_id: id.into(),
    })
}

fn chunk(text: &str) -> TurnEvent {
    TurnEvent::Chunk(text.into())
}

fn answer(id: &str, text: &str, status: Status) -> Box<Message> {
    Box::new(Message {
        id: id.into(),
        content: text.into(),
        status,
        ..Message::default()
    })
}

fn ended(id: &str, text: &str, status: Status) -> TurnEvent {
    TurnEvent::Ended(answer(id, text, status))
}

fn failure(id: &str, text: &str, error: Error) -> [TurnEvent; 2] {
    [
        TurnEvent::Failed(AnswerIds::default(), error),
        ended(id, text, Status::Error),
    ]
}

fn not_found() -> Error {
    Error {
        status: Some(404),
        ..Error::new(Class::Api, "not_found", "No such thing.")
    }
}

fn feed(
    transcript: &mut Transcript,
    turn: u32,
    events: impl IntoIterator<Item = TurnEvent>,
) -> Vec<Change> {
    transcript.take_changes();
    for event in events {
        transcript.handle(TurnId(turn), &event);
    }
    transcript.take_changes()
}

fn thread(messages: Value) -> Conversation {
    lenient(&json!({ "id": "c", "messages": messages }))
}

/// Each entry as its text, with `…` while open and `!` once failed.
fn shown(transcript: &Transcript) -> String {
    let lines = transcript.entries().iter().map(|entry| {
        let mark = match entry.progress {
            Progress::Settled => "",
            Progress::Failed(_) => "!",
            _ => "…",
        };
        format!("{}{mark}", entry.message.content)
    });
    lines.collect::<Vec<_>>().join("|")
}

#[test]
fn a_token_is_one_append_and_sending_is_free_before_the_follow_ups() {
    let mut transcript = Transcript::default();
    assert!(!transcript.can_send(" \n", 0) && transcript.can_send("", 1));
    let key = ask(&mut transcript, "Hi", 1);
    feed(&mut transcript, 1, [started("c", "m"), chunk("He")]);
    assert_eq!(
        feed(&mut transcript, 1, [chunk("llo")]),
        [Change::Appended(key, 2)]
    );
    assert!(!transcript.can_send("More", 0));

    let whole = TurnEvent::AnswerComplete(answer("m", "Hello", Status::Done));
    assert!(feed(&mut transcript, 1, [whole]).contains(&Change::Answered(key)));
    ask(&mut transcript, "More", 2);
    let changes = feed(&mut transcript, 1, [ended("m", "Hello", Status::Done)]);
    assert!(!changes.contains(&Change::Answered(key)));
    assert_eq!(shown(&transcript), "Hi|Hello|More|…");
}

#[test]
fn a_stopped_turn_keeps_its_text_and_is_heard_no_more() {
    let mut transcript = Transcript::default();
    ask(&mut transcript, "One", 1);
    feed(
        &mut transcript,
        1,
        [
            started("c", "m"),
            chunk("Par"),
            ended("m", "Par", Status::Canceled),
        ],
    );
    ask(&mut transcript, "Two", 2);
    assert_eq!(feed(&mut transcript, 1, [chunk("tial")]), []);
    feed(&mut transcript, 2, [ended("", "", Status::Canceled)]);
    assert_eq!(shown(&transcript), "One|Par|Two");
}

#[test]
fn a_failed_send_stays_and_is_repeated_under_its_key_at_the_end() {
    let mut transcript = Transcript::default();
    let failed = ask(&mut transcript, "One", 1);
    feed(
        &mut transcript,
        1,
        failure("", "", Error::network("Offline")),
    );
    ask(&mut transcript, "Two", 2);
    assert!(transcript.retry(failed, "spare".into(), 0.0).is_none());
    feed(
        &mut transcript,
        2,
        [started("c", "m"), ended("m", "Yes", Status::Done)],
    );
    assert_eq!(shown(&transcript), "One|!|Two|Yes");

    let (_, sent) = transcript.retry(failed, "spare".into(), 0.0).unwrap();
    assert_eq!(
        [sent.idempotency_key, sent.conversation_id],
        ["key-One", "c"]
    );
    assert_eq!(shown(&transcript), "Two|Yes|One|…");
}

#[test]
fn a_dropped_answer_is_rejoined_and_fails_for_its_first_cause() {
    let mut transcript = Transcript::default();
    let key = ask(&mut transcript, "Hi", 1);
    feed(&mut transcript, 1, [started("c", "m"), chunk("Par")]);
    let changes = feed(
        &mut transcript,
        1,
        failure("m", "Par", Error::stream("Cut")),
    );
    assert!(changes.contains(&Change::Dropped(key, 0)) && transcript.is_busy());
    transcript.follow(key, TurnId(2));
    feed(&mut transcript, 2, failure("m", "Par", not_found()));
    assert_eq!(
        transcript.entry(key).unwrap().progress,
        Progress::Failed(Some(Error::stream("Cut")))
    );

    // The text outlasts an attempt that fails, and gives way to one that starts.
    for (turn, events, expected) in [
        (3, failure("", "", Error::network("Offline")), "Hi|Par!"),
        (4, [started("c", "n"), chunk("New")], "Hi|New…"),
    ] {
        assert_eq!(transcript.retry(key, "spare".into(), 0.0).unwrap().0, key);
        transcript.follow(key, TurnId(turn));
        feed(&mut transcript, turn, events);
        assert_eq!(shown(&transcript), expected);
    }
}

#[test]
fn only_turns_of_the_open_thread_are_adopted() {
    let mut transcript = Transcript::default();
    transcript.open("c");
    assert_eq!(
        feed(&mut transcript, 1, [started("other", "x"), chunk("No")]),
        []
    );
    let changes = feed(
        &mut transcript,
        2,
        [started("c", "m"), ended("m", "Yes", Status::Done)],
    );
    assert!(changes.contains(&Change::Behind(0)));
    assert_eq!(shown(&transcript), "Yes");
}

#[test]
fn a_newer_copy_keeps_keys_and_unsent_questions_and_hides_hidden_messages() {
    let mut transcript = Transcript::default();
    let key = ask(&mut transcript, "Hi", 1);
    feed(
        &mut transcript,
        1,
        [started("c", "m"), ended("m", "Hello", Status::Done)],
    );
    ask(&mut transcript, "Unsent", 2);
    feed(
        &mut transcript,
        2,
        failure("", "", Error::network("Offline")),
    );
    assert!(transcript.load(&thread(json!([
        { "id": "q", "role": "user", "content": "Hi" }, { "id": "m", "content": "Hello" },
        { "id": "h", "role": "user", "content": "Secret", "hidden": true },
        { "id": "r", "role": "user", "content": "Other tab" }, { "id": "n", "content": "Wri", "status": "IN_PROGRESS" },
    ]))));
    assert_eq!(shown(&transcript), "Hi|Hello|Other tab|Wri…|Unsent|!");
    assert_eq!(transcript.entries()[1].key, key);
    assert_eq!(transcript.unfollowed_answer().unwrap().message.id, "n");
}

#[test]
fn after_a_reload_a_question_comes_back_unless_the_server_has_it() {
    let first = [
        json!({ "id": "q", "role": "user", "content": "Yes" }),
        json!({ "id": "m", "content": "Sure?" }),
    ];
    let again = json!({ "id": "r", "role": "user", "content": "Yes" });
    let reloaded = |later: &[Value]| {
        let mut transcript = Transcript::default();
        transcript.open("c");
        transcript.load(&thread([&first, later].concat().into()));
        transcript
    };
    let mut before = reloaded(&[]);
    ask(&mut before, "Yes", 1);
    feed(&mut before, 1, [started("c", "n"), chunk("Par")]);
    for (later, expected) in [
        (vec![], "Yes|Sure?|Yes|Par!"),
        (vec![again.clone()], "Yes|Sure?|Yes|Par!"),
        (
            vec![again, json!({ "id": "n", "content": "Partial" })],
            "Yes|Sure?|Yes|Partial",
        ),
    ] {
        let mut after = reloaded(&later);
        after.restore(before.unfinished().remove(0), 0.0);
        assert_eq!(shown(&after), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_order_of_events_loses_or_doubles_a_question(steps in prop::collection::vec(0..8u8, 0..40)) {
        let mut transcript = Transcript::default();
        let (mut turn, mut asked) = (0, 0);
        for step in steps {
            let id = format!("m{turn}");
            match step {
                0 if !transcript.is_busy() => {
                    (turn, asked) = (turn + 1, asked + 1);
                    ask(&mut transcript, &asked.to_string(), turn);
                }
                1 => drop(feed(&mut transcript, turn, [started("c", &id)])),
                2 => drop(feed(&mut transcript, turn, [chunk("x")])),
                3 => drop(feed(&mut transcript, turn, [ended(&id, "x", Status::Done)])),
                4 => drop(feed(&mut transcript, turn, [ended("", "", Status::Canceled)])),
                5 => drop(feed(&mut transcript, turn, failure("", "", Error::network("Offline")))),
                6 if transcript.turns().is_empty() => drop(transcript.give_up()),
                _ => {
                    let failed = transcript.entries().iter().find(|entry| entry.has_failed()).map(|entry| entry.key);
                    if let Some((key, _)) = failed.and_then(|key| transcript.retry(key, "spare".into(), 0.0)) {
                        turn += 1;
                        transcript.follow(key, TurnId(turn));
                    }
                }
            }
            let entries = transcript.entries();
            prop_assert_eq!(entries.iter().filter(|entry| !entry.is_answer()).count(), asked);
            prop_assert!(entries.is_sorted_by_key(|entry| entry.key.0));
        }
    }
}

use sago_core::model::Status;
use sago_core::wire::ago::SendBody;

use super::{create_caller, open_app};
use crate::app::App;
use crate::error::Result;
use crate::store::{Filter, StoredMessage};
use crate::turn::{self, Question};

/// Sends a question to the default agent, and waits until its answer has ended.
async fn send_question(
    app: &App,
    owner: &str,
    conversation_id: Option<&str>,
    key: &str,
) -> Result<()> {
    let caller = create_caller();
    let question = Question {
        owner: owner.into(),
        base_url: caller.base_url,
        address: caller.address,
        body: SendBody {
            content: "Hello".into(),
            conversation_id: conversation_id.map(Into::into),
            idempotency_key: Some(key.into()),
            ..SendBody::default()
        },
        files: Vec::new(),
    };
    let mut frames = turn::start(&app.turns, question).await?;
    while frames.next().await.is_some() {}
    Ok(())
}

/// Returns the messages of all conversations of `owner`.
async fn list_messages(app: &App, owner: &'static str) -> Vec<StoredMessage> {
    let messages = app.store.run(move |db| {
        let mut messages = Vec::new();
        for conversation in db.list_conversations(&Filter::all_of(owner))? {
            messages.extend(db.list_messages(&conversation.id)?);
        }
        Ok(messages)
    });
    messages.await.unwrap()
}

#[tokio::test]
async fn a_repeated_key_replaces_the_answer_only_if_it_failed() {
    let (app, _directory) = open_app("");
    let send_and_list_ids = async || {
        send_question(&app, "a", None, "key").await.unwrap();
        let messages = list_messages(&app, "a").await;
        Vec::from_iter(messages.into_iter().map(|stored| stored.message.id))
    };
    let first_ids = send_and_list_ids().await;
    assert_eq!(send_and_list_ids().await, first_ids);

    let answer_id = first_ids[1].clone();
    let failed = app
        .store
        .run(move |db| db.change_status(&answer_id, Status::Done, Status::Error));
    assert!(failed.await.unwrap());
    let retried_ids = send_and_list_ids().await;
    assert_eq!(retried_ids.len(), 2);
    assert_eq!(retried_ids[0], first_ids[0]);
    assert_ne!(retried_ids[1], first_ids[1]);
}

#[tokio::test]
async fn a_conversation_accepts_only_its_owners_messages_up_to_the_limit() {
    let (app, _directory) = open_app("limits.thread_messages = 4");
    send_question(&app, "a", None, "1").await.unwrap();
    let conversation_id = list_messages(&app, "a").await.remove(0).conversation_id;
    for (owner, key, expected_error) in [
        ("b", "2", Some("not_found")),
        ("a", "3", None),
        ("a", "4", Some("thread_too_long")),
    ] {
        let result = send_question(&app, owner, Some(&conversation_id), key).await;
        assert_eq!(result.err().map(|error| error.code), expected_error);
    }
    assert_eq!(list_messages(&app, "a").await.len(), 4);
}

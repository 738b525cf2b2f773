use sago_core::model::Attachment;
use serde_json::{Value, json};

use super::{create_caller, open_app};
use crate::app::App;
use crate::error::Result;
use crate::guard::Visitor;
use crate::store::{File, StoredTicket};
use crate::text::new_id;
use crate::tickets::validate_ticket;

fn create_visitor(id: &str) -> Visitor {
    Visitor {
        id: id.into(),
        verified_email: None,
        claimed_email: None,
    }
}

fn validate_fields(app: &App, visitor: Visitor, fields: Value) -> Result<StoredTicket> {
    let form = app.config.ticket_form.to_public().unwrap();
    validate_ticket(&form, serde_json::from_value(fields).unwrap(), visitor)
}

/// Every call uses the same idempotency key.
async fn save_ticket(app: &App, owner: &str, subject: &str, filenames: &[&str]) -> Result<i64> {
    let fields = json!({ "subject": subject, "body": "Details" });
    let ticket = validate_fields(app, create_visitor(owner), fields)?;
    let create_file = |&name: &&str| File {
        attachment: Attachment {
            id: new_id(),
            name: name.into(),
            content_type: Some("text/plain".into()),
            ..Attachment::default()
        },
        bytes: name.into(),
    };
    let files = filenames.iter().map(create_file).collect();
    app.tickets
        .clone()
        .save_ticket(create_caller(), ticket, Some("key".into()), files)
        .await
}

async fn load_ticket(app: &App, id: i64) -> StoredTicket {
    app.store.run(move |db| db.get_ticket(id)).await.unwrap()
}

#[test]
fn an_invalid_ticket_is_rejected_with_the_name_of_the_field() {
    let (app, _directory) = open_app("");
    for (fields, expected_param) in [
        (json!({ "body": "Details" }), "subject"),
        (json!({ "subject": "Help" }), "body"),
        (
            json!({ "subject": "Help", "body": "Details", "email": "invalid" }),
            "email",
        ),
    ] {
        let error = validate_fields(&app, create_visitor("a"), fields)
            .err()
            .unwrap();
        assert_eq!(error.param.as_deref(), Some(expected_param));
    }
}

#[test]
fn a_verified_email_overrides_a_typed_one_which_overrides_a_claimed_one() {
    let (app, _directory) = open_app("");
    let (verified, typed, claimed) = ("v@example.com", "t@example.com", "c@example.com");
    for (verified_email, typed_email, claimed_email, expected) in [
        (Some(verified), typed, claimed, (verified, true)),
        (None, typed, claimed, (typed, false)),
        (None, "", claimed, (claimed, false)),
        (None, "", "invalid", ("", false)),
    ] {
        let visitor = Visitor {
            verified_email: verified_email.map(Into::into),
            claimed_email: Some(claimed_email.into()),
            ..create_visitor("a")
        };
        let fields = json!({ "subject": "Help", "body": "Details", "email": typed_email });
        let ticket = validate_fields(&app, visitor, fields).unwrap();
        assert_eq!((ticket.email.as_str(), ticket.email_verified), expected);
    }
}

#[tokio::test]
async fn a_repeated_key_reopens_the_ticket_only_if_it_was_edited() {
    let (app, _directory) = open_app("");
    let id = save_ticket(&app, "a", "Help", &[]).await.unwrap();
    app.store
        .run(move |db| db.set_ticket_closed(id, true))
        .await
        .unwrap();
    for (subject, is_closed) in [("Help", true), ("Edited", false)] {
        assert_eq!(save_ticket(&app, "a", subject, &[]).await.unwrap(), id);
        let ticket = load_ticket(&app, id).await;
        assert_eq!((&*ticket.subject, ticket.closed), (subject, is_closed));
    }
    assert_ne!(save_ticket(&app, "b", "Help", &[]).await.unwrap(), id);
}

#[tokio::test]
async fn a_revision_over_the_file_limit_is_rolled_back() {
    let (app, _directory) = open_app("limits.files = 1");
    let id = save_ticket(&app, "a", "Help", &["a.txt"]).await.unwrap();
    let error = save_ticket(&app, "a", "Edited", &["b.txt"]).await;
    assert_eq!(error.unwrap_err().code, "too_many_files");
    assert_eq!(load_ticket(&app, id).await.subject, "Help");
}

#[tokio::test]
async fn an_unchanged_repeat_does_not_count_towards_the_rate_limit() {
    let (app, _directory) = open_app("limits.tickets_per_hour = 1");
    let id = save_ticket(&app, "a", "Help", &[]).await.unwrap();
    assert_eq!(save_ticket(&app, "a", "Help", &[]).await.unwrap(), id);
    let error = save_ticket(&app, "a", "Edited", &[]).await.unwrap_err();
    assert_eq!(error.code, "rate_limited");
}

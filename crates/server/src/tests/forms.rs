use serde_json::{Value, json};

use super::{create_caller, open_app};
use crate::app::App;
use crate::error::Result;
use crate::forms::NewSubmission;
use crate::store::Filter;

const CONFIG: &str = "
    [forms.quote.schema]
    type = 'object'
    required = ['city']
    properties.city.type = 'string'";

async fn submit_form(app: &App, name: &str, values: Value, key: Option<&str>) -> Result<Value> {
    let submission = NewSubmission {
        owner: "a".into(),
        form_name: name.into(),
        values: serde_json::from_value(values).unwrap(),
        idempotency_key: key.map(Into::into),
    };
    app.forms
        .clone()
        .submit_form(&create_caller(), submission)
        .await
}

async fn count_submissions(app: &App) -> usize {
    let submissions = app
        .store
        .run(|db| db.list_submissions(&Filter::all_of("a")));
    submissions.await.unwrap().len()
}

#[tokio::test]
async fn an_unknown_form_or_a_missing_field_stores_nothing() {
    let (app, _directory) = open_app(CONFIG);
    let result = submit_form(&app, "other", json!({ "city": "Oslo" }), None).await;
    assert_eq!(result.unwrap_err().code, "not_found");
    let result = submit_form(&app, "quote", json!({}), None).await;
    assert_eq!(result.unwrap_err().param.as_deref(), Some("city"));
    assert_eq!(count_submissions(&app).await, 0);
}

#[tokio::test]
async fn only_submissions_with_the_same_key_are_deduplicated() {
    let (app, _directory) = open_app(CONFIG);
    for (key, expected_count) in [
        (Some("1"), 1),
        (Some("1"), 1),
        (Some("2"), 2),
        (None, 3),
        (None, 4),
    ] {
        submit_form(&app, "quote", json!({ "city": "Oslo" }), key)
            .await
            .unwrap();
        assert_eq!(count_submissions(&app).await, expected_count, "{key:?}");
    }
}

//! Feedback and forms, which need no page each.

use axum::extract::Query;
use maud::{Html, html};
use sago_core::model::{Feedback, Rating};
use serde_json::Value;

use super::layout;
use super::listing::Listing;
use super::section::Section;
use super::session::Operator;
use crate::error::Result;
use crate::store::{Db, StoredFeedback, Submission};
use crate::text;

pub async fn feedback(operator: Operator, Query(listing): Query<Listing>) -> Result<Html> {
    listing
        .page(&operator, Section::Feedback, Db::list_feedback, rating)
        .await
}

fn rating(given: &StoredFeedback) -> Html {
    let conversation = layout::link("conversation", "id", &given.conversation_id);
    let title = match given.feedback.comment.as_str() {
        "" => "No comment",
        comment => comment,
    };
    layout::row(
        &format!("{conversation}#{}", given.message_id),
        title,
        &text::summarize(&given.answer, 160),
        render_rating(&given.feedback),
        given.created_at,
    )
}

pub fn render_rating(feedback: &Feedback) -> Html {
    html! {
        @for reason in &feedback.reasons { span.tag { (reason.replace('_', " ")) } }
        @match feedback.rating {
            Rating::Positive => span.tag.good { "Helpful" },
            Rating::Negative => span.tag.bad { "Not helpful" },
        }
    }
}

pub async fn forms(operator: Operator, Query(listing): Query<Listing>) -> Result<Html> {
    listing
        .page(&operator, Section::Forms, Db::list_submissions, submission)
        .await
}

pub fn submission(submission: &Submission) -> Html {
    html! {
        div.submission {
            p { strong { (submission.form) } (layout::visitor_link(&submission.owner)) (layout::time(submission.created_at)) }
            dl {
                @for (key, value) in &submission.values {
                    div { dt { (key) } dd dir="auto" { @match value { Value::String(text) => (text), other => (other) } } }
                }
            }
        }
    }
}

use std::sync::Arc;

use axum::Form;
use axum::extract::{Query, State};
use axum::response::Redirect;
use maud::{Html, html};
use sago_core::model::TicketForm;
use serde::Deserialize;

use super::conversations::Transcript;
use super::layout::{self, Id, ROOT};
use super::listing::Listing;
use super::section::Section;
use super::session::{CsrfToken, Operator};
use crate::config::Config;
use crate::error::Result;
use crate::file_links::FileLinks;
use crate::store::{Db, StoredTicket};
use crate::text;
use crate::turn::TurnRegistry;

pub async fn list(operator: Operator, Query(listing): Query<Listing>) -> Result<Html> {
    listing
        .page(&operator, Section::Tickets, Db::list_tickets, row)
        .await
}

pub fn row(ticket: &StoredTicket) -> Html {
    let from = match ticket.email.as_str() {
        "" => layout::visitor_name(&ticket.owner),
        email => email.to_owned(),
    };
    let detail = format!(
        "#{} · {from} · {}",
        ticket.id,
        text::summarize(&ticket.body, 160)
    );
    layout::row(
        &format!("ticket?id={}", ticket.id),
        subject(ticket),
        &detail,
        tags(ticket),
        ticket.created_at,
    )
}

fn subject(ticket: &StoredTicket) -> &str {
    if ticket.subject.is_empty() {
        "No subject"
    } else {
        &ticket.subject
    }
}

fn tags(ticket: &StoredTicket) -> Html {
    html! {
        @if matches!(ticket.priority.as_str(), "High" | "Urgent") { span.tag.bad { (ticket.priority) } }
        @if ticket.closed { span.tag { "Closed" } } @else { span.tag.good { "Open" } }
    }
}

pub async fn show(
    State(config): State<Arc<Config>>,
    State(registry): State<TurnRegistry>,
    State(file_links): State<FileLinks>,
    operator: Operator,
    Query(Id { id }): Query<Id<i64>>,
) -> Result<Html> {
    let loaded = operator.store.run(move |db| {
        let ticket = db.get_ticket(id)?;
        let mut files = db.list_ticket_files(id)?;
        file_links.sign_all(ROOT, &mut files);
        let transcript = ticket
            .conversation_id
            .as_ref()
            .map(|id| Transcript::load(db, &registry, &file_links, id));
        Ok((transcript.transpose()?, ticket, files))
    });
    let (transcript, ticket, files) = loaded.await?;
    let form = config.ticket_form.to_public().unwrap_or_default();
    let content = html! {
        header.top {
            h1 dir="auto" { (subject(&ticket)) " " span.quiet { "#" (id) } }
            form method="post" {
                (layout::render_csrf_field(&operator))
                button.button name="closed" value=(!ticket.closed) { @if ticket.closed { "Reopen" } @else { "Close ticket" } }
            }
            @if !ticket.email.is_empty() { a.button.primary href=(reply_link(&ticket)) { "Reply by email" } }
        }
        div.columns {
            div {
                section.card.padded { p.text dir="auto" { (ticket.body) } (layout::files(&files)) }
                @if let Some(transcript) = transcript { h2 { "Conversation" } (transcript.view()) }
            }
            (details(&ticket, &form))
        }
    };
    layout::page(&operator, Section::Tickets, subject(&ticket), content).await
}

fn details(ticket: &StoredTicket, form: &TicketForm) -> Html {
    html! {
        dl.card.padded {
            dt { "Status" } dd.tags { (tags(ticket)) }
            @if !ticket.email.is_empty() {
                dt { "Email" }
                dd { (ticket.email) " " span.tag.good[ticket.email_verified] { @if ticket.email_verified { "Verified" } @else { "Not verified" } } }
            }
            dt { "From" } dd { (layout::visitor_link(&ticket.owner)) }
            dt { "Received" } dd { (layout::time(ticket.created_at)) }
            @if form.show_typology { dt { "Type" } dd { (ticket.typology) } }
            @if form.show_priority { dt { "Priority" } dd { (ticket.priority) } }
            @for answer in &ticket.custom_fields {
                @let field = form.fields.iter().find(|field| field.id == answer.id);
                dt { (field.and_then(|field| field.title.as_ref()).unwrap_or(&answer.id)) }
                dd dir="auto" { (answer.value) }
            }
        }
    }
}

fn reply_link(ticket: &StoredTicket) -> String {
    let encode =
        |text| percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC);
    let address = encode(&ticket.email).to_string().replace("%40", "@");
    format!(
        "mailto:{address}?subject=Re%3A%20{}",
        encode(&ticket.subject)
    )
}

#[derive(Deserialize)]
pub struct Change {
    closed: bool,
    #[serde(flatten)]
    csrf_token: CsrfToken,
}

pub async fn set_closed(
    operator: Operator,
    Query(Id { id }): Query<Id<i64>>,
    Form(change): Form<Change>,
) -> Result<Redirect> {
    operator.verify_csrf_token(&change.csrf_token)?;
    operator
        .store
        .run(move |db| db.set_ticket_closed(id, change.closed))
        .await?;
    Ok(Redirect::to(&format!("ticket?id={id}")))
}

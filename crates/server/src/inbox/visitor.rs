//! Shows and deletes the stored data of one visitor.

use axum::Form;
use axum::extract::{Query, State};
use axum::response::Redirect;
use maud::{Html, html};

use super::layout::{self, Id};
use super::section::Section;
use super::session::{CsrfToken, Operator};
use super::{conversations, lists, tickets};
use crate::error::Result;
use crate::store::Filter;
use crate::turn::TurnRegistry;

pub async fn show(operator: Operator, Query(Id { id }): Query<Id<String>>) -> Result<Html> {
    let filter = Filter::all_of(&id);
    let loaded = operator.store.run(move |db| {
        Ok((
            db.list_tickets(&filter)?,
            db.list_conversations(&filter)?,
            db.list_submissions(&filter)?,
        ))
    });
    let (tickets, stored_conversations, submissions) = loaded.await?;
    let groups: [(_, Vec<_>); 3] = [
        ("Tickets", tickets.iter().map(tickets::row).collect()),
        (
            "Conversations",
            stored_conversations
                .iter()
                .map(conversations::row)
                .collect(),
        ),
        ("Forms", submissions.iter().map(lists::submission).collect()),
    ];
    let name = layout::visitor_name(&id);
    let content = html! {
        header.top { h1 { (name) } }
        @if groups.iter().all(|(_, rows)| rows.is_empty()) {
            div.card.empty { h2 { "Nothing is kept" } p.quiet { "This server holds no data of this visitor." } }
        } @else {
            @for (title, rows) in groups {
                @if !rows.is_empty() { h2 { (title) } (layout::list(rows)) }
            }
            h2 { "Delete this visitor’s data" }
            form.card.padded.deletion method="post" {
                (layout::render_csrf_field(&operator))
                label { input type="checkbox" required; "Delete their conversations, files, tickets, forms and feedback for good" }
                button.button.danger { "Delete" }
            }
        }
    };
    layout::page(&operator, Section::Conversations, &name, content).await
}

pub async fn delete(
    State(registry): State<TurnRegistry>,
    operator: Operator,
    Query(Id { id }): Query<Id<String>>,
    Form(csrf_token): Form<CsrfToken>,
) -> Result<Redirect> {
    operator.verify_csrf_token(&csrf_token)?;
    let page = layout::link("visitor", "id", &id);
    let deleted = operator.store.run(move |db| {
        registry.stop_all_of(&id);
        db.delete_visitor(&id)
    });
    deleted.await?;
    operator.store.flush().await;
    Ok(Redirect::to(&page))
}

//! What the inbox's pages have in common.

use maud::{Html, html};
use sago_core::model::Attachment;
use serde::Deserialize;

use super::document::{brand, document};
use super::section::Section;
use super::session::Operator;
use crate::clock;
use crate::error::Result;

/// From a page of the inbox to the server's root.
pub const ROOT: &str = "..";

/// The query of a page that shows one thing.
#[derive(Deserialize)]
pub struct Id<T> {
    pub id: T,
}

pub async fn page(
    operator: &Operator,
    current: Section,
    title: &str,
    content: Html,
) -> Result<Html> {
    let counts = operator
        .store
        .run(|db| Ok((db.count_open_tickets()?, db.count_failing_deliveries()?)));
    let (open_tickets, undelivered) = counts.await?;
    let body = html! {
        header.sidebar {
            (brand())
            nav aria-label="Sections" {
                @for section in Section::ALL {
                    a href=(section.path()) aria-current=[(section == current).then_some("page")] {
                        (section.icon())
                        (section.about().name)
                        @if section == Section::Tickets && open_tickets > 0 { span.count { (open_tickets) } }
                    }
                }
            }
            form method="post" action="sign-out" { (render_csrf_field(operator)) button.plain { "Sign out" } }
        }
        main {
            @if undelivered > 0 {
                p.notice { "Events that the webhook has not accepted yet: " (undelivered) ". The server’s log says why." }
            }
            (content)
        }
    };
    Ok(document(title, body))
}

pub fn render_csrf_field(operator: &Operator) -> Html {
    html! { input type="hidden" name="proof" value=(operator.create_csrf_token()); }
}

pub fn list(rows: impl IntoIterator<Item = Html>) -> Html {
    html! { ul.card.rows { @for row in rows { li { (row) } } } }
}

pub fn row(href: &str, title: &str, detail: &str, tags: Html, at: i64) -> Html {
    html! {
        a.row href=(href) {
            span.lines { strong dir="auto" { (title) } span.quiet dir="auto" { (detail) } }
            span.tags { (tags) }
            (time(at))
        }
    }
}

pub fn link(page: &str, key: &str, value: &str) -> String {
    let value: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
    format!("{page}?{key}={value}")
}

pub fn time(at: i64) -> Html {
    let iso = clock::format_iso(at);
    let label = match (clock::now() - at) / 60_000 {
        ..1 => "just now".to_owned(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..1440 => format!("{} h ago", minutes / 60),
        _ => iso[..10].to_owned(),
    };
    html! { time.quiet datetime=(iso) title=(iso) { (label) } }
}

pub fn visitor_name(owner: &str) -> String {
    match owner.split_once(':') {
        Some(("user", subject)) => format!("User {subject}"),
        _ => format!(
            "Visitor {}",
            crate::text::take_prefix(owner.trim_start_matches("anon:"), 6)
        ),
    }
}

pub fn visitor_link(owner: &str) -> Html {
    html! { a href=(link("visitor", "id", owner)) { (visitor_name(owner)) } }
}

pub fn files(files: &[Attachment]) -> Html {
    html! {
        @if !files.is_empty() {
            ul.files {
                @for file in files {
                    li { a href=[&file.url] {
                        @if file.is_safe_image { img src=[&file.url] alt="" loading="lazy"; }
                        strong { (file.name) }
                        span.quiet { (file.file_size.unwrap_or_default().div_ceil(1024)) " KiB" }
                    } }
                }
            }
        }
    }
}

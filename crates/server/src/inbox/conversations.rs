use std::collections::HashMap;

use axum::extract::{Query, State};
use maud::{Html, html};
use pulldown_cmark::{Event, Tag, TagEnd};
use sago_core::model::{Feedback, Message, Role, Status, ToolCall};

use super::layout::{self, Id, ROOT};
use super::listing::Listing;
use super::lists::render_rating;
use super::section::Section;
use super::session::Operator;
use crate::docs;
use crate::error::Result;
use crate::file_links::FileLinks;
use crate::store::{Db, Filter, StoredConversation};
use crate::turn::TurnRegistry;

pub async fn list(operator: Operator, Query(listing): Query<Listing>) -> Result<Html> {
    listing
        .page(
            &operator,
            Section::Conversations,
            Db::list_conversations,
            row,
        )
        .await
}

pub fn row(conversation: &StoredConversation) -> Html {
    let (href, from) = (
        layout::link("conversation", "id", &conversation.id),
        layout::visitor_name(&conversation.owner),
    );
    layout::row(
        &href,
        title(conversation),
        &from,
        html! {},
        conversation.last_message_at,
    )
}

fn title(conversation: &StoredConversation) -> &str {
    if conversation.title.is_empty() {
        "Untitled"
    } else {
        &conversation.title
    }
}

pub async fn show(
    State(registry): State<TurnRegistry>,
    State(file_links): State<FileLinks>,
    operator: Operator,
    Query(Id { id }): Query<Id<String>>,
) -> Result<Html> {
    let transcript = operator
        .store
        .run(move |db| Transcript::load(db, &registry, &file_links, &id))
        .await?;
    let conversation = &transcript.conversation;
    let content = html! {
        header.top { h1 dir="auto" { (title(conversation)) } }
        div.columns {
            (transcript.view())
            dl.card.padded {
                dt { "From" } dd { (layout::visitor_link(&conversation.owner)) }
                dt { "Started" } dd { (layout::time(conversation.created_at)) }
                dt { "Last message" } dd { (layout::time(conversation.last_message_at)) }
            }
        }
    };
    layout::page(
        &operator,
        Section::Conversations,
        title(conversation),
        content,
    )
    .await
}

pub struct Transcript {
    conversation: StoredConversation,
    messages: Vec<Message>,
    /// By the id of its message.
    feedback: HashMap<String, Feedback>,
}

impl Transcript {
    pub fn load(
        db: &Db,
        registry: &TurnRegistry,
        file_links: &FileLinks,
        id: &str,
    ) -> Result<Self> {
        let conversation = db.get_conversation_of_any_owner(id)?;
        let feedback = db
            .list_feedback(&Filter::all_of(&conversation.owner))?
            .into_iter();
        Ok(Self {
            messages: registry.load_transcript(db, file_links, id, ROOT)?,
            feedback: feedback
                .map(|given| (given.message_id, given.feedback))
                .collect(),
            conversation,
        })
    }

    pub fn view(&self) -> Html {
        html! { ol.card.padded.transcript { @for message in &self.messages { (self.message(message)) } } }
    }

    fn message(&self, message: &Message) -> Html {
        let feedback = self.feedback.get(&message.id);
        let status_label = match message.status {
            Status::Canceled => Some("Stopped"),
            Status::Error => Some("Failed"),
            Status::Done => None,
            _ => Some("In progress"),
        };
        html! {
            li.question[message.role == Role::User] id=(message.id) {
                @if message.role == Role::Assistant {
                    div.prose dir="auto" { (render_markdown(&message.content)) }
                } @else if !message.content.is_empty() {
                    p.text dir="auto" { (message.content) }
                }
                (layout::files(&message.attachments))
                p.tags {
                    @if message.hidden { span.tag { "Hidden from the visitor" } }
                    @for source in &message.sources { span.tag { "Source: " (source.title) } }
                    @for call in &message.tool_calls { span.tag { (describe(call)) } }
                    @if let Some(status_label) = status_label { span.tag.bad[message.status == Status::Error] { (status_label) } }
                    @if let Some(given) = feedback { (render_rating(given)) }
                }
                @if let Some(given) = feedback.filter(|given| !given.comment.is_empty()) {
                    p.text.comment dir="auto" { (given.comment) }
                }
            }
        }
    }
}

fn describe(call: &ToolCall) -> String {
    match (
        sago_core::ticket::filed_ticket(call),
        call.tool_name.as_str(),
    ) {
        (Some(ticket), _) => format!("Filed ticket #{}", ticket.id),
        (None, ToolCall::TICKETING) => "Offered the ticket form".into(),
        (None, "") => call.kind.clone(),
        (None, name) => format!("{name}: {}", call.status),
    }
}

/// An answer's Markdown. A visitor can steer a model, so links, images and HTML stay text.
fn render_markdown(markdown: &str) -> Html {
    let safe_events = docs::parser(markdown).filter_map(|event| match event {
        Event::Html(html) | Event::InlineHtml(html) => Some(Event::Text(html)),
        Event::Start(Tag::Link { .. } | Tag::Image { .. })
        | Event::End(TagEnd::Link | TagEnd::Image) => None,
        event => Some(event),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, safe_events);
    Html::from_already_escaped(html)
}

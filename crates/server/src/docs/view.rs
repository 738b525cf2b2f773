//! `GET /docs/{path}`: a page for a source to link to, when the site publishes none.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use maud::{DOCTYPE, Html, html};
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

use super::Docs;
use super::format::Format;
use super::markdown::{anchor, plain};
use crate::error::{ApiError, Result};
use crate::guard::Authenticator;

/// The page shares an origin with the inbox, so nothing in it may run.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src https: data:; \
                      sandbox allow-popups allow-popups-to-escape-sandbox";

pub async fn show(
    State(docs): State<Arc<Docs>>,
    State(authenticator): State<Authenticator>,
    Path(path): Path<String>,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let expiry = authorize_page(&docs, &authenticator, &path, query.get("pass"), &headers).await?;
    let render = move || -> Result<_> {
        let index = docs.index();
        let page = index
            .page(&path)?
            .ok_or_else(|| ApiError::not_found("page"))?;
        // Relative, so that it holds behind any proxy.
        let root = vec![".."; path.split('/').count()].join("/");
        let location = docs.site(&index, &root).locate_page(&path, page.url);
        let mut events: Vec<_> = location.parse_with_links(&page.markdown).collect();
        drop(index);
        if let Some((signer, expiry)) = docs.link_signer.as_ref().zip(expiry) {
            for event in &mut events {
                if let Event::Start(Tag::Link { dest_url, .. }) = event
                    && dest_url.starts_with(&root)
                {
                    *dest_url = signer.sign_links(dest_url, &root, expiry).into();
                }
            }
        }
        let has_title = matches!(
            events.first(),
            Some(Event::Start(Tag::Heading {
                level: HeadingLevel::H1,
                ..
            }))
        );
        Ok(html! {
            (DOCTYPE)
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (page.title) }
            style { (Html::from_already_escaped_const(include_str!("page.css"))) }
            main {
                @if !has_title { h1 { (page.title) } }
                (Html::from_already_escaped(to_html(&events, Format::preserves_line_breaks(&path))))
            }
        })
    };
    let page = tokio::task::spawn_blocking(render).await??;
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    Ok((headers, page))
}

/// Where sign-in is required, accepts a valid `pass` or token, and returns the expiry for the
/// page's links. They inherit that of `pass`, so that following links never extends access.
async fn authorize_page(
    docs: &Docs,
    authenticator: &Authenticator,
    path: &str,
    pass: Option<&String>,
    headers: &HeaderMap,
) -> Result<Option<i64>> {
    let Some(signer) = &docs.link_signer else {
        return Ok(None);
    };
    let Some(pass) = pass else {
        authenticator.require_visitor(headers).await?;
        return Ok(Some(signer.compute_expiry()));
    };
    signer.verify_pass(path, pass).map(Some).ok_or_else(|| {
        ApiError::forbidden("This link has expired. Reload the conversation for a new one.")
    })
}

/// Headings get anchors, and raw HTML shows as text.
fn to_html(events: &[Event], preserves_line_breaks: bool) -> String {
    let safe = events.iter().enumerate().map(|(index, event)| {
        let mut event = event.clone();
        match &mut event {
            Event::Html(html) | Event::InlineHtml(html) => return Event::Text(html.clone()),
            Event::SoftBreak if preserves_line_breaks => return Event::HardBreak,
            Event::Start(Tag::Heading { id, .. }) => {
                let is_inside = |event: &&Event| !matches!(event, Event::End(TagEnd::Heading(_)));
                let heading = plain(events[index..].iter().take_while(is_inside));
                *id = Some(anchor(&heading).into());
            }
            _ => {}
        }
        event
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, safe);
    html
}

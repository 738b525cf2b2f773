use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use sago_core::model::{Conversation, ConversationPage, Role};
use serde::Deserialize;

use crate::docs::Docs;
use crate::error::{ApiError, Result};
use crate::file_links::FileLinks;
use crate::guard::{Caller, Visitor};
use crate::store::{Filter, Store};
use crate::turn::TurnRegistry;

#[derive(Deserialize)]
pub struct Paging {
    page: Option<u32>,
    page_size: Option<u32>,
}

pub async fn list(
    State(store): State<Store>,
    visitor: Visitor,
    paging: Result<Query<Paging>, QueryRejection>,
) -> Result<Json<ConversationPage>> {
    let paging = paging
        .map_err(|_| ApiError::bad_request("`page` and `page_size` must be whole numbers."))?;
    let limit = i64::from(paging.page_size.unwrap_or(50).clamp(1, 100));
    let offset = i64::from(paging.page.unwrap_or(1).saturating_sub(1)) * limit;
    let page = store.run(move |db| {
        let total = db.count_conversations(&visitor.id)?;
        let filter = Filter {
            owner: Some(visitor.id),
            offset,
            limit,
            ..Filter::default()
        };
        Ok(ConversationPage {
            data: db
                .list_conversations(&filter)?
                .into_iter()
                .map(Into::into)
                .collect(),
            has_more: offset + limit < total,
            total: Some(total.unsigned_abs()),
        })
    });
    page.await.map(Json)
}

pub async fn show(
    State(store): State<Store>,
    State(registry): State<TurnRegistry>,
    State(file_links): State<FileLinks>,
    State(docs): State<Arc<Docs>>,
    Path(id): Path<String>,
    caller: Caller,
    visitor: Visitor,
) -> Result<Json<Conversation>> {
    let loaded = store.run(move |db| {
        let conversation = db.get_conversation(&visitor.id, &id)?;
        let mut messages = registry.load_transcript(db, &file_links, &id, &caller.base_url)?;
        for answer in messages
            .iter_mut()
            .filter(|message| message.role == Role::Assistant)
        {
            answer.feedback = db.get_feedback(&answer.id)?;
            if let Some(signer) = &docs.link_signer {
                let source_urls = answer.sources.iter_mut().flat_map(|source| &mut source.url);
                signer.sign_all(source_urls.chain([&mut answer.content]), &caller.base_url);
            }
        }
        Ok(Conversation {
            messages: Some(messages),
            ..conversation.into()
        })
    });
    loaded.await.map(Json)
}

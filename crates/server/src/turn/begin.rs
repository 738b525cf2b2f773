//! Opens an answer's stream: for a new question, after a pause, or to rejoin it.

use std::net::IpAddr;
use std::sync::Arc;

use sago_core::model::{Attachment, Message, Role, Status, ToolCall};
use sago_core::wire::ago::{ContinueBody, SendBody};

use super::runner::Turn;
use super::{FrameReceiver, LiveAnswer, TurnService, expire_replies, interrupts, requests, retry};
use crate::config::Limits;
use crate::error::{ApiError, Result};
use crate::guard::Caller;
use crate::store::{AgentState, Db, File, StoredMessage};
use crate::{clock, text};

const TITLE_CHARS: usize = 60;

pub struct Question {
    pub owner: String,
    pub base_url: String,
    pub address: IpAddr,
    pub body: SendBody,
    pub files: Vec<File>,
}

/// Stores a question and starts its answer. A repeat joins the answer that it already has.
pub async fn start(service: &Arc<TurnService>, question: Question) -> Result<FrameReceiver> {
    spawn_turn(service, move |service, db| {
        let Question {
            owner,
            base_url,
            body,
            ..
        } = &question;
        let key = body.idempotency_key.as_deref();
        let earlier = key
            .map(|key| db.find_answer_by_key(owner, key))
            .transpose()?;
        let agent = service.config.get_agent(body.agent_id.as_deref())?;

        let client_state = ContinueBody {
            client_functions: body.client_functions.clone(),
            client_context: body.client_context.clone(),
        };

        let (conversation_id, question_id) = match earlier.flatten() {
            Some(earlier) if !is_retry(service, db, &earlier)? => {
                return Ok((join_answer(service, db, owner, base_url, &earlier)?, None));
            }
            Some(mut failed) if retry::can_continue(&failed) => {
                retry::discard_failed_round(db, &mut failed)?;
                expire_replies(db, &mut failed)?;
                let files = get_question_files(service, db, owner, base_url, &failed)?;
                let replies = failed.replies.clone();
                let turn = resume_turn(
                    service,
                    db,
                    owner,
                    base_url,
                    question.address,
                    failed,
                    client_state,
                )?;
                return Ok((turn.live().subscribe(files, Some(&replies)), Some(turn)));
            }
            Some(failed) => {
                db.delete_message(&failed.message.id)?;
                (failed.conversation_id, failed.question_id)
            }
            None => store_question(&service.config.limits, db, &question)?,
        };
        let agent = service.quota.spend_turn(
            &service.config,
            db,
            agent,
            question.address,
            &body.content,
        )?;
        let stored = StoredMessage {
            conversation_id,
            question_id,
            message: Message {
                agent: Some(agent.to_public()),
                ..new_message(Role::Assistant, Status::InProgress)
            },
            agent_state: AgentState {
                awaits_functions: body.client_functions_mode.as_deref() == Some("pause"),
                ..AgentState::default()
            },
            replies: Default::default(),
        };
        db.add_message(&stored, key)?;

        let files = get_question_files(service, db, owner, base_url, &stored)?;
        let title = db.get_conversation(owner, &stored.conversation_id)?.title;
        let is_first = db.count_messages(&stored.conversation_id)? == 2;
        let mut turn = Turn::new(
            service.registry.acquire_lease(owner, &stored),
            stored,
            base_url,
            client_state,
        );
        turn.title = Some(title).filter(|title| is_first && !title.is_empty());
        Ok((turn.live().subscribe(files, None), Some(turn)))
    })
    .await
}

/// Resumes a paused answer whose calls all have replies, or one that failed to deliver them.
pub async fn continue_answer(
    service: &Arc<TurnService>,
    owner: String,
    caller: Caller,
    id: String,
    client_state: ContinueBody,
) -> Result<FrameReceiver> {
    spawn_turn(service, move |service, db| {
        let mut stored = db.get_message(&owner, &id)?;
        let is_ready = requests::get_resume_state(&stored).is_some_and(|resume| resume.ready)
            || interrupts::are_undelivered(&stored) && is_retry(service, db, &stored)?;
        if !is_ready {
            return Err(ApiError::not_waiting());
        }
        expire_replies(db, &mut stored)?;
        // The client shows a reply as accepted until the stream restates its call.
        let has_expired = stored.replies.values().any(|it| it == ToolCall::EXPIRED);
        let replies = has_expired.then(|| stored.replies.clone());
        let turn = resume_turn(
            service,
            db,
            &owner,
            &caller.base_url,
            caller.address,
            stored,
            client_state,
        )?;
        Ok((
            turn.live().subscribe(Vec::new(), replies.as_ref()),
            Some(turn),
        ))
    })
    .await
}

fn resume_turn(
    service: &TurnService,
    db: &Db,
    owner: &str,
    base_url: &str,
    address: IpAddr,
    mut stored: StoredMessage,
    client_state: ContinueBody,
) -> Result<Turn> {
    let agent_id = stored.message.agent.as_ref().map(|agent| agent.id.as_str());
    let agent = service.config.get_agent(agent_id)?;
    service
        .quota
        .spend_turn(&service.config, db, agent, address, "")?;
    db.change_status(
        &stored.message.id,
        stored.message.status,
        Status::InProgress,
    )?;
    stored.message.status = Status::InProgress;
    Ok(Turn::new(
        service.registry.acquire_lease(owner, &stored),
        stored,
        base_url,
        client_state,
    ))
}

pub async fn rejoin(
    service: &Arc<TurnService>,
    owner: String,
    base_url: String,
    id: String,
) -> Result<FrameReceiver> {
    service
        .transact(move |service, db| match db.get_message(&owner, &id)? {
            stored if stored.message.role == Role::User => Err(ApiError::not_found("answer")),
            stored => join_answer(service, db, &owner, &base_url, &stored),
        })
        .await
}

/// Runs `open` and spawns its turn in one task, so that a disconnect cannot cancel it in between.
async fn spawn_turn(
    service: &Arc<TurnService>,
    open: impl FnOnce(&TurnService, &Db) -> Result<(FrameReceiver, Option<Turn>)> + Send + 'static,
) -> Result<FrameReceiver> {
    let tasks = &service.tasks.tracker;
    let service = service.clone();
    let opened = tasks.spawn(async move {
        let (frames, turn) = service.transact(open).await?;
        if let Some(turn) = turn {
            service.tasks.tracker.spawn(turn.run(service.clone()));
        }
        Ok(frames)
    });
    opened.await?
}

fn join_answer(
    service: &TurnService,
    db: &Db,
    owner: &str,
    base_url: &str,
    stored: &StoredMessage,
) -> Result<FrameReceiver> {
    let live = service
        .registry
        .find_live_answer(stored)
        .unwrap_or_else(|| {
            let finished = LiveAnswer::new(owner, stored);
            finished.end(
                service.registry.get_current_message(stored).status,
                None,
                None,
            );
            Arc::new(finished)
        });
    let files = get_question_files(service, db, owner, base_url, stored)?;
    Ok(live.subscribe(files, Some(&stored.replies)))
}

/// Whether `earlier` failed and is the conversation's last message, so that a repeated request
/// retries it.
fn is_retry(service: &TurnService, db: &Db, earlier: &StoredMessage) -> Result<bool> {
    let last = db.find_last_message_id(&earlier.conversation_id)?;
    Ok(
        service.registry.get_current_message(earlier).status == Status::Error
            && last.as_ref() == Some(&earlier.message.id),
    )
}

/// Returns the ids of the conversation and the question.
fn store_question(
    limits: &Limits,
    db: &Db,
    question: &Question,
) -> Result<(String, Option<String>)> {
    let Question {
        owner, body, files, ..
    } = question;
    let conversation_id = match body.conversation_id.as_deref() {
        None | Some("") => text::new_id(),
        Some(id) => db.get_conversation(owner, id)?.id,
    };
    if db.count_messages(&conversation_id)? as usize + 2 > limits.thread_messages {
        return Err(ApiError::conversation_full());
    }
    let title = match (body.content.trim(), files.first()) {
        _ if body.hidden => "",
        ("", Some(file)) => &file.attachment.name,
        (content, _) => content,
    };
    db.upsert_conversation(
        &conversation_id,
        owner,
        &text::summarize(title, TITLE_CHARS),
    )?;

    let stored = StoredMessage {
        conversation_id,
        message: Message {
            content: body.content.clone(),
            hidden: body.hidden,
            attachments: files.iter().map(|file| file.attachment.clone()).collect(),
            ..new_message(Role::User, Status::Done)
        },
        ..StoredMessage::default()
    };
    db.add_message(&stored, None)?;
    db.add_message_files(&stored.message.id, files)?;
    Ok((stored.conversation_id, Some(stored.message.id)))
}

fn get_question_files(
    service: &TurnService,
    db: &Db,
    owner: &str,
    base_url: &str,
    answer: &StoredMessage,
) -> Result<Vec<Attachment>> {
    let question_id = answer.question_id.as_deref().unwrap_or_default();
    let mut files = db.get_message(owner, question_id)?.message.attachments;
    service.file_links.sign_all(base_url, &mut files);
    Ok(files)
}

fn new_message(role: Role, status: Status) -> Message {
    Message {
        id: text::new_id(),
        role,
        status,
        created_at: clock::to_timestamp(clock::now()),
        ..Message::default()
    }
}

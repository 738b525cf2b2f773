//! Starting runs: for a question, for its retry, and after a pause.

use sago_ag_ui as ag_ui;
use serde_json::Value;

use super::record::Record;
use super::run::{Cause, Run};
use super::store::Shared;
use super::{AgUi, Platform, files, input};
use crate::config::Config;
use crate::error::Error;
use crate::model::{Message, Role, Status, Timestamp, Upload};
use crate::wire::ago::{ContinueBody, SendBody};
use crate::wire::{Action, Errand};

const MAX_TITLE_CHARS: usize = 60;

impl AgUi {
    pub(super) fn send(
        &self,
        body: SendBody,
        uploads: Vec<Upload>,
        config: &Config,
    ) -> Result<Action, Error> {
        let known = body
            .conversation_id
            .as_ref()
            .and_then(|id| self.0.borrow_mut().get(id));
        let is_retry = |record: &Shared| record.borrow().is_retried_by(&body);
        if uploads.is_empty() || known.as_ref().is_some_and(is_retry) {
            return self.ask(body, Vec::new(), config);
        }
        let held = known.map_or(0, |record| files::bytes_in(&record.borrow().thread));
        let room = files::MAX_THREAD_FILE_BYTES.saturating_sub(held);
        let wire = self.clone();
        let then = move |mut files: Value, config: &Config| {
            let files = files.as_array_mut().map(std::mem::take);
            wire.ask(body, files.unwrap_or_default(), config)
                .unwrap_or_else(Action::failed)
        };
        Ok(Action::Errand(
            Errand::new("readFiles", room.into(), uploads),
            Box::new(then),
        ))
    }

    pub(super) fn continue_answer(
        &self,
        message_id: &str,
        page: ContinueBody,
        config: &Config,
    ) -> Result<Action, Error> {
        let shared = self.0.borrow_mut().holder_of_message(message_id)?;
        let mut record = shared.borrow_mut();
        let has_failed_to_resume = record.status() == Status::Error && record.rounds > 0;
        let can_go_on = record.is_ready() || has_failed_to_resume;
        if !record.is_last_answer(message_id) || !can_go_on || record.is_running {
            return Err(Error::api(
                409,
                "not_resumable",
                "The answer is not ready to go on.",
            ));
        }
        if has_failed_to_resume {
            record.drop_unfinished_output();
            record.close_loose_ends(&*self.0.borrow().platform);
        } else {
            record.rounds += 1;
        }
        drop(record);
        Ok(self.start(shared, page, Cause::Resume, config))
    }

    fn ask(&self, body: SendBody, files: Vec<Value>, config: &Config) -> Result<Action, Error> {
        let mut store = self.0.borrow_mut();
        store.select(config);
        let platform = store.platform.clone();
        let named = body.conversation_id.clone();
        let known = named.as_ref().and_then(|id| store.get(id));
        let shared =
            known.unwrap_or_else(|| store.create(named.unwrap_or_else(|| platform.new_id())));
        let mut record = shared.borrow_mut();
        if record.is_running {
            return Err(Error::api(
                409,
                "conversation_busy",
                "The last question is still being answered.",
            ));
        }
        store.current = record.key.clone();
        let cause = if record.is_retried_by(&body) {
            record.transcript.pop();
            record.drop_unfinished_output();
            record.close_loose_ends(&*platform);
            Cause::Resume
        } else {
            record.add_question(&body, files, &*platform);
            Cause::Question
        };
        record.transcript.push(message(Role::Assistant, &*platform));
        record.agent = body.agent_id.unwrap_or_default();
        record.rounds = 0;
        drop((record, store));
        let page = ContinueBody {
            client_functions: body.client_functions,
            client_context: body.client_context,
        };
        Ok(self.start(shared, page, cause, config))
    }

    fn start(&self, shared: Shared, page: ContinueBody, cause: Cause, config: &Config) -> Action {
        let platform = self.0.borrow().platform.clone();
        shared.borrow_mut().expire_replies(&*platform);
        let (request, tools) = input::request(&shared.borrow(), page, config, &*platform);
        Action::Stream(
            request,
            Box::new(Run::new(self.clone(), shared, tools, cause, &config.ag_ui)),
        )
    }
}

impl Record {
    fn is_retried_by(&self, body: &SendBody) -> bool {
        self.status() == Status::Error
            && body.idempotency_key.as_ref() == Some(&self.idempotency_key)
            && self
                .question()
                .is_some_and(|question| question.content == body.content)
            && self.since_question().is_some()
    }

    /// A new question abandons whatever the last answer was waiting for.
    fn add_question(&mut self, body: &SendBody, files: Vec<Value>, platform: &dyn Platform) {
        self.break_off(Status::Canceled);
        self.close_loose_ends(platform);
        self.cancel_replies();
        let (content, attachments) = files::attach(&body.content, files);
        let question = Message {
            content: body.content.clone(),
            attachments,
            hidden: body.hidden,
            ..message(Role::User, platform)
        };
        if self.transcript.is_empty() || self.title.is_empty() {
            self.title = title(&question);
        }
        self.thread
            .push(ag_ui::Message::user(question.id.as_str(), content));
        self.transcript.push(question);
        let key = body.idempotency_key.clone().unwrap_or_default();
        self.earlier_idempotency_key = std::mem::replace(&mut self.idempotency_key, key);
    }
}

fn message(role: Role, platform: &dyn Platform) -> Message {
    Message {
        id: platform.new_id(),
        role,
        created_at: Timestamp::EpochMs(platform.now()),
        ..Message::default()
    }
}

fn title(question: &Message) -> String {
    let text = match (question.content.trim(), question.attachments.first()) {
        _ if question.hidden => "",
        ("", Some(file)) => &file.name,
        (text, _) => text,
    };
    text.chars()
        .take_while(|letter| !matches!(letter, '\r' | '\n'))
        .take(MAX_TITLE_CHARS)
        .collect()
}

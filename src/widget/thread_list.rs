//! The visitor's other threads.

use std::cell::{Cell, RefCell};

use js_sys::Date;
use leptos::prelude::*;
use sago_core::model::{Conversation, Timestamp};
use wasm_bindgen_futures::spawn_local;

use super::{Chat, Loading, Screen, Stage};
use crate::driver::to_js;

#[derive(Default)]
pub struct ThreadList {
    threads: RefCell<Vec<Conversation>>,
    changed: ArcTrigger,
    /// Counts requests, so that only the latest is used.
    requests: Cell<u32>,
    /// `None` before the first reply.
    succeeded: Cell<Option<bool>>,
}

impl ThreadList {
    /// Newest first.
    pub fn get(&self) -> (Vec<Conversation>, Loading) {
        self.changed.track();
        let loading = match self.succeeded.get() {
            None => Loading::Busy,
            Some(true) => Loading::Idle,
            Some(false) => Loading::Failed,
        };
        (self.threads.borrow().clone(), loading)
    }
}

/// Milliseconds since the epoch.
pub fn last_active(thread: &Conversation) -> f64 {
    match thread
        .last_message_at
        .as_ref()
        .or(thread.created_at.as_ref())
    {
        Some(Timestamp::Iso(text)) => Date::parse(text),
        Some(Timestamp::EpochMs(time)) => *time,
        None => Date::now(),
    }
}

impl Chat {
    /// A failure keeps the old list.
    pub async fn refresh_threads(&self) {
        let list = &self.thread_list;
        let request = list.requests.get() + 1;
        list.requests.set(request);
        let page = self.client.conversations().await;
        if list.requests.get() != request || self.stage.get() == Stage::Closed {
            return;
        }
        let is_first = list.succeeded.replace(Some(page.is_ok())).is_none();
        if let Ok(page) = page {
            list.threads.replace(page.data);
        }
        self.publish_threads();
        if is_first && let Some(id) = self.thread_to_resume() {
            self.open(&id).await;
        }
    }

    pub fn refresh_threads_soon(&self) {
        let chat = self.clone();
        spawn_local(async move { chat.refresh_threads().await });
    }

    pub(super) fn rename_thread(&self, id: &str, title: &str) {
        for thread in self.thread_list.threads.borrow_mut().iter_mut() {
            if thread.id == id {
                thread.title = title.into();
            }
        }
        self.publish_threads();
    }

    pub(super) fn clear_threads(&self) {
        let list = &self.thread_list;
        list.requests.update(|requests| requests + 1);
        list.threads.take();
        self.publish_threads();
    }

    /// The newest, if it is recent and the visitor is still on an untouched home screen.
    fn thread_to_resume(&self) -> Option<String> {
        let is_untouched = self.stage.get() == Stage::Started
            && self.screen.get_untracked() == Screen::Home
            && self.host.draft().is_empty();
        let threads = self.thread_list.threads.borrow();
        let newest = threads.first().filter(|_| is_untouched)?;
        let age = (Date::now() - last_active(newest)).clamp(0.0, f64::MAX);
        (age < self.settings.resumes_listed_within_ms).then(|| newest.id.clone())
    }

    fn publish_threads(&self) {
        let threads = to_js(&*self.thread_list.threads.borrow());
        self.thread_list.changed.notify();
        self.host.set_threads(threads);
    }
}

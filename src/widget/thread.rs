//! Which thread is open: resuming, loading and leaving.

use std::rc::Rc;

use js_sys::Date;
use leptos::prelude::*;
use sago_core::json::{self, lenient};
use sago_core::model::{Conversation, Status};
use wasm_bindgen_futures::spawn_local;

use super::tabs::News;
use super::thread_list::last_active;
use super::{Block, Chat, Loading, Screen, Stage};

/// A page may register its functions some time after it mounts the widget.
const RESUME_ATTEMPTS: u32 = 60;
const RESUME_PAUSE_MS: u32 = 250;
const RELOAD_PAUSE_MS: u32 = 3000;

impl Chat {
    /// Opens what the page or the last visit asks for. Only the first call does anything.
    pub fn start(&self) {
        if self.stage.get() != Stage::Mounted {
            return;
        }
        let kept = self.recall();
        let thread = match self.settings.conversation_id.as_str() {
            "" => json::string(&kept["thread"]),
            asked_for => asked_for,
        };
        self.move_on(thread);
        if json::string(&kept["questionsIn"]) == thread {
            self.unfinished.replace(lenient(&kept["questions"]));
        }
        self.stage.set(Stage::Started);
        if !thread.is_empty() || !self.unfinished.borrow().is_empty() {
            self.screen.set(Screen::Chat);
        }
        self.load();
        self.remember(false);
        if self.settings.load_threads {
            self.refresh_threads_soon();
        }
    }

    /// Ends when the thread has loaded, or failed to.
    pub async fn open(&self, id: &str) {
        self.show(Screen::Chat);
        if id != self.conversation_id() && self.stage.get() != Stage::Closed {
            self.leave_thread(id);
            self.load();
        }
        self.until(&|| self.loading.get_untracked() != Loading::Busy)
            .await;
    }

    pub fn new_conversation(&self) {
        self.show(self.settings.first_screen());
        self.leave_thread("");
        self.host.set_draft("");
        self.files.take();
        self.host.keep_focus();
    }

    pub fn conversation_id(&self) -> String {
        self.transcript.borrow().conversation_id().into()
    }

    /// Fetches the open thread, with a spinner in its place.
    pub fn load(&self) {
        if self.conversation_id().is_empty() {
            return self.take_in(None);
        }
        self.loading.set(Loading::Busy);
        self.tell_tabs(News::Opened);
        self.reload();
    }

    /// The network is back: what it cut short is fetched again.
    pub fn catch_up(&self) {
        let last = self.transcript.borrow().entries().last().cloned();
        let was_cut = last.is_some_and(|last| last.has_failed() && !last.never_started());
        if was_cut || self.loading.get_untracked() == Loading::Failed {
            self.reload();
        }
    }

    /// Fetches the open thread behind what is on show.
    pub(super) fn reload(&self) {
        self.edition.update(|edition| edition + 1);
        let (chat, id, edition) = (self.clone(), self.conversation_id(), self.edition.get());
        spawn_local(async move {
            let copy = chat.client.conversation(&id).await;
            let is_current = || chat.edition.get() == edition;
            // What this tab has seen happen, its forms already hold, and the visitor may have added to it.
            let is_refresh = !chat.is_unannounced.get();
            let is_news = !is_refresh || chat.is_watching.get();
            if let Some(conversation) = copy.as_ref().ok().filter(|_| is_news && is_current()) {
                chat.is_unannounced.set(false);
                chat.client.announce_loaded(conversation, is_refresh);
            }
            if !is_current() {
                return;
            }
            let is_first = chat.loading.get_untracked() == Loading::Busy;
            match copy {
                Ok(conversation) => chat.take_in(Some(conversation)),
                Err(error) if is_first && matches!(error.status, Some(403 | 404)) => {
                    chat.is_unannounced.set(false);
                    chat.edit(|transcript| transcript.open(""));
                    chat.host.record_thread("", 0.0);
                    chat.take_in(None);
                    if chat.transcript.borrow().entries().is_empty() {
                        chat.screen.set(chat.settings.first_screen());
                    }
                }
                Err(_) if is_first => chat.loading.set(Loading::Failed),
                Err(_) if chat.transcript.borrow().is_busy() => {
                    chat.later(RELOAD_PAUSE_MS, Box::new(Self::reload))
                }
                Err(_) => chat.is_behind.set(true),
            }
            chat.waiters.take();
        });
    }

    fn take_in(&self, conversation: Option<Rc<Conversation>>) {
        self.loading.set(Loading::Idle);
        if let Some(conversation) = &conversation {
            if !self.edit(|transcript| transcript.load(conversation)) {
                return self.is_behind.set(true);
            }
            self.host
                .record_thread(&conversation.id, last_active(conversation));
        }
        for question in self.unfinished.take() {
            self.edit(|transcript| transcript.restore(question, Date::now()));
        }
        if let Some(conversation) = conversation {
            self.pick_up(conversation, RESUME_ATTEMPTS);
        }
    }

    /// Goes on with an answer that was being written or was paused when the thread was loaded.
    fn pick_up(&self, conversation: Rc<Conversation>, attempts: u32) {
        let Some(answer) = self.transcript.borrow().unfollowed_answer().cloned() else {
            return;
        };
        if answer.message.status != Status::WaitingClient {
            self.rejoin(answer.key);
        } else if self.is_watching.get() {
            // It is another tab's to resume.
        } else if let Some(turn) = self.client.resume_pending(&conversation) {
            self.follow(answer.key, turn);
        } else if attempts > 0 {
            // After the last attempt it is nobody's, and a new message abandons it.
            self.later(
                RESUME_PAUSE_MS,
                Box::new(move |chat| chat.pick_up(conversation, attempts - 1)),
            );
        }
    }

    /// Stops the running turn, unless it is another tab's, and empties the thread.
    pub(super) fn leave_thread(&self, next: &str) {
        if self.is_watching.get() {
            let turns = self.transcript.borrow().turns();
            turns.into_iter().for_each(|turn| self.client.leave(turn));
        } else {
            drop(self.stop());
        }
        self.host.record_thread("", 0.0);
        self.move_on(next);
    }

    pub(super) fn move_on(&self, next: &str) {
        self.visit.update(|visit| *visit += 1);
        self.edition.update(|edition| edition + 1);
        self.timer.take();
        self.previews.take();
        self.kept.take();
        self.unfinished.take();
        self.is_behind.set(false);
        self.is_unannounced.set(!next.is_empty());
        self.is_watching.set(false);
        self.block.set(Block::None);
        self.loading.set(Loading::Idle);
        self.edit(|transcript| transcript.open(next));
    }
}

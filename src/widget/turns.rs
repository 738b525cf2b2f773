//! Sending, stopping and retrying.

use js_sys::Date;
use leptos::prelude::*;
use sago_core::client::{Outgoing, Rejoin};
use sago_core::event::TurnId;
use sago_core::model::{Status, Upload};
use sago_core::transcript::{Key, Transcript};
use sago_core::wire::Operation;
use wasm_bindgen_futures::spawn_local;

use super::{Chat, Loading, Picked, Screen};
use crate::driver::random_uuid;

impl Chat {
    /// Sends what is in the composer. It is cleared only once it can go.
    pub fn submit(&self) {
        self.touch();
        let chat = self.clone();
        if self.is_loading() {
            return spawn_local(async move {
                if chat.until(&|| !chat.is_loading()).await {
                    chat.submit();
                }
            });
        }
        let text = self.host.draft();
        if self.can_submit(&text, self.files.list().len()) {
            self.leave_home();
            self.host.set_draft("");
            self.ask(&text, self.files.take());
            self.host.keep_focus();
        }
    }

    pub fn can_submit(&self, text: &str, files: usize) -> bool {
        match self.screen.get() {
            Screen::Home => Transcript::default().can_send(text, files),
            _ => self.transcript().can_send(text, files),
        }
    }

    /// Sends as soon as no other answer is open, and ends when this one has ended or paused.
    pub async fn send(&self, text: String, files: Vec<Picked>) {
        if !Transcript::default().can_send(&text, files.len()) {
            return;
        }
        self.touch();
        let is_free =
            || !self.is_loading() && self.transcript.borrow().can_send(&text, files.len());
        if !self.until(&is_free).await {
            return;
        }
        let answer = self.ask(&text, files);
        let is_over = || {
            let transcript = self.transcript.borrow();
            transcript.entry(answer).is_none_or(|entry| {
                let is_running = entry.is_open() || transcript.is_followed(answer);
                !is_running || entry.message.status == Status::WaitingClient
            })
        };
        self.until(&is_over).await;
    }

    /// Sends a starter or a suggested reply, and leaves the composer as it is.
    pub fn say(&self, text: String) {
        self.leave_home();
        self.host.grow();
        self.host.keep_focus();
        let chat = self.clone();
        spawn_local(async move { chat.send(text, Vec::new()).await });
    }

    /// The future need not be awaited.
    pub fn stop(&self) -> impl Future<Output = ()> + use<> {
        let turns = self.transcript.borrow().turns();
        let mut verdict = None;
        for turn in turns {
            verdict = Some(self.client.stop(Some(turn)));
        }
        // Between two attempts to rejoin there is no turn, and the server must still be told.
        if verdict.is_none()
            && let Some(id) = self.edit(Transcript::give_up).filter(|id| !id.is_empty())
        {
            self.timer.take();
            drop(self.client.request(Operation::Stop(id)));
        }
        async move {
            if let Some(verdict) = verdict {
                verdict.await;
            }
        }
    }

    pub fn retry(&self, answer: Key) {
        let again = self.edit(|transcript| transcript.retry(answer, random_uuid(), Date::now()));
        if let Some((answer, outgoing)) = again {
            self.dispatch(answer, outgoing);
            self.host.keep_focus();
        }
    }

    /// Puts a question that never left back into the composer, ahead of what is there.
    pub fn take_back(&self, answer: Key) {
        let Some(sent) = self.edit(|transcript| transcript.take_back(answer)) else {
            return;
        };
        let draft = format!("{}\n{}", sent.content, self.host.draft());
        self.host.set_draft(draft.trim_matches('\n'));
        for file in sent.files.iter().filter_map(Upload::get::<web_sys::File>) {
            self.files.push(file.clone());
        }
        self.host.keep_focus();
    }

    pub(super) fn rejoin(&self, answer: Key) {
        let open = self
            .transcript
            .borrow()
            .entry(answer)
            .filter(|entry| entry.is_open())
            .cloned();
        let Some(open) = open else { return };
        let how = match self.is_watching.get() {
            true => Rejoin::Watch,
            false => Rejoin::TakeOver,
        };
        self.follow(answer, self.client.rejoin(&open.message, how));
    }

    pub(super) fn follow(&self, answer: Key, turn: TurnId) {
        self.edit(|transcript| transcript.follow(answer, turn));
    }

    fn is_loading(&self) -> bool {
        self.loading.get_untracked() == Loading::Busy || self.host.awaits_forms()
    }

    /// What is sent from the home screen begins a thread: the one behind it is not on show.
    fn leave_home(&self) {
        let has_thread =
            !self.conversation_id().is_empty() || !self.transcript.borrow().entries().is_empty();
        if has_thread && self.screen.get_untracked() == Screen::Home {
            self.leave_thread("");
        }
    }

    fn ask(&self, text: &str, files: Vec<Picked>) -> Key {
        let outgoing = Outgoing {
            content: text.trim().into(),
            files: files.iter().map(Picked::upload).collect(),
            idempotency_key: random_uuid(),
            ..Outgoing::default()
        };
        let previews = files.iter().map(Picked::preview).collect();
        self.previews.borrow_mut().extend(files);
        self.show(Screen::Chat);
        let (answer, outgoing) =
            self.edit(|transcript| transcript.ask(outgoing, previews, Date::now()));
        self.host
            .notify("onMessageSent", &outgoing.content.as_str().into());
        self.dispatch(answer, outgoing);
        answer
    }

    fn dispatch(&self, answer: Key, outgoing: Outgoing) {
        // The page's callback may have stopped the turn or left the thread.
        if self
            .transcript
            .borrow()
            .entry(answer)
            .is_none_or(|entry| !entry.is_open())
        {
            return;
        }
        self.edition.update(|edition| edition + 1);
        self.is_watching.set(false);
        self.jump.notify();
        self.follow(answer, self.client.send(outgoing));
        if self.loading.get_untracked() == Loading::Failed {
            self.loading.set(Loading::Idle);
            self.is_behind.set(true);
        }
        // The request leaves now, and the server is at work while the views are built.
        self.client.drain();
    }
}

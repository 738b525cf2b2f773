//! Hearing what the client has to tell.

use js_sys::Date;
use sago_core::event::{Event, TurnEvent};
use sago_core::json::object;
use sago_core::model::Status;

use super::Chat;
use super::tabs::News;
use crate::driver::to_js;

impl Chat {
    pub(super) fn handle(&self, event: &Event) {
        match event {
            Event::Turn(turn, event) => {
                let answer = self.edit(|transcript| transcript.handle(*turn, event));
                if answer.is_some() {
                    self.follow_up(event);
                }
            }
            Event::CallAnswered { id, status } => self.close_call(id, status),
            Event::IdentityChanged => self.forget_visitor(),
            _ => {}
        }
    }

    fn follow_up(&self, event: &TurnEvent) {
        match event {
            TurnEvent::Started(ids) => {
                self.host.record_thread(&ids.conversation_id, Date::now());
                self.tell_tabs(News::Running);
            }
            TurnEvent::Superseded => {
                self.is_behind.set(true);
                self.is_watching.set(true);
            }
            TurnEvent::QuestionStored(_) => self.release_previews(),
            TurnEvent::Title {
                conversation_id,
                title,
            } => self.rename_thread(conversation_id, title),
            TurnEvent::Complete(answer) if answer.status == Status::Done => {
                let (id, content) = (answer.id.as_str().into(), answer.content.as_str().into());
                self.host.notify(
                    "onMessageReceived",
                    &to_js(&object([("id", id), ("content", content)])),
                );
            }
            TurnEvent::Ended(answer) if !answer.id.is_empty() => {
                self.host
                    .record_thread(&self.conversation_id(), Date::now());
                self.tell_tabs(News::Changed);
                if self.is_behind.take() {
                    self.reload();
                }
                if self.settings.load_threads {
                    self.refresh_threads_soon();
                }
            }
            _ => {}
        }
    }

    /// A pasted file stays in memory for as long as it has an address.
    fn release_previews(&self) {
        let transcript = self.transcript.borrow();
        let entries = transcript.entries().iter().rev();
        let shown = entries.flat_map(|entry| &entry.message.attachments);
        let is_shown = |url: &str| shown.clone().any(|file| file.url.as_deref() == Some(url));
        let mut previews = self.previews.borrow_mut();
        previews.retain(|picked| is_shown(picked.url()));
    }
}

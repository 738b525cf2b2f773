//! Rating an answer. The posting is a lazy part, which the first thumb loads.

use sago_core::error::Error;
use sago_core::json::{self, object};
use sago_core::model::{Feedback, Rating};
use sago_core::transcript::{Key, Verdict};
use wasm_bindgen_futures::spawn_local;

use super::Chat;
use crate::driver::{js_error, to_js};
use crate::lazy::lazy;

lazy!(mod ratings: fn(&Chat, Key) = Chat::post_rating);

impl Chat {
    pub fn rate(&self, answer: Key, edit: &mut dyn FnMut(&mut Verdict)) {
        self.edit(|transcript| transcript.rate(answer, edit));
    }

    pub fn press_thumb(&self, answer: Key, rating: Rating) {
        self.rate(answer, &mut |it| it.press(rating, self.settings.asks_why));
        let chat = self.clone();
        spawn_local(async move {
            match ratings::load().await {
                Ok(post) => post(&chat, answer),
                Err(error) => {
                    chat.rate(answer, &mut |it| it.posted(rating, false));
                    chat.host.notify("feedback.onError", &js_error(error));
                }
            }
        });
    }

    /// Posts the pressed thumb, until the server has the last one pressed.
    pub fn post_rating(&self, answer: Key) {
        let mut due = None;
        self.rate(answer, &mut |verdict| due = verdict.take_post());
        let (Some(rating), chat) = (due, self.clone()) else {
            return;
        };
        spawn_local(async move {
            let outcome = chat.post_feedback(answer, rating, &[], "").await;
            chat.rate(answer, &mut |it| it.posted(rating, outcome.is_ok()));
            chat.post_rating(answer);
        });
    }

    /// Tells the page how it went, too.
    pub async fn post_feedback(
        &self,
        answer: Key,
        rating: Rating,
        reasons: &[String],
        comment: &str,
    ) -> Result<(), Error> {
        let entry = self.transcript.borrow().entry(answer).cloned();
        let id = &entry.unwrap_or_default().message.id;
        let feedback = Feedback::new(rating, reasons, comment);
        let told = object([
            ("messageId", id.as_str().into()),
            ("rating", json::value(&rating)),
            ("reasons", feedback.reasons.as_slice().into()),
            ("comment", feedback.comment.as_str().into()),
        ]);
        let outcome = self.client.submit_feedback(id, feedback).await;
        match &outcome {
            Ok(_) => self.host.notify("feedback.onSubmit", &to_js(&told)),
            Err(error) => self
                .host
                .notify("feedback.onError", &js_error(error.clone())),
        };
        outcome.map(drop)
    }
}

//! Sending the visitor's reply: one at a time, with the last failure on show.

use std::pin::Pin;

use leptos::prelude::*;
use sago_core::error::Error;
use wasm_bindgen_futures::spawn_local;

use crate::components::controls::Notice;
use crate::components::failure::explain;
use crate::components::flow::live;
use crate::widget::{Chat, chat, label};

type Work = Pin<Box<dyn Future<Output = Result<(), Error>>>>;

#[derive(Clone, Default)]
pub(super) struct Attempt {
    /// Stays set after a success, since a reply is sent only once.
    pub is_sending: ArcRwSignal<bool>,
    /// The label of its title, and its text.
    pub problem: ArcRwSignal<Option<(&'static str, String)>>,
}

impl Attempt {
    /// `title` gives the label that heads a failure.
    pub fn run(&self, title: fn(&Error) -> &'static str, work: Work) {
        if self.is_sending.get_untracked() {
            return;
        }
        self.is_sending.set(true);
        self.problem.set(None);
        let (attempt, chat): (Self, Chat) = (self.clone(), chat());
        spawn_local(async move {
            if let Err(error) = work.await {
                attempt.is_sending.set(false);
                let text = explain(&chat, &error);
                attempt.problem.set(Some((title(&error), text)));
            }
        });
    }

    pub fn alert(&self) -> AnyView {
        let problem = self.problem.clone();
        live(move || {
            let (title, text) = problem.get()?;
            Some(view! { <Notice names="ago-ticket-form__error" tone="danger" title=label(title) text /> }.into_any())
        })
    }
}

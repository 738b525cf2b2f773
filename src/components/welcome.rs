//! What an empty thread opens with.

use std::rc::Rc;

use gloo_timers::callback::Interval;
use leptos::prelude::*;

use super::controls::{Group, built};
use super::deferred::deferred;
use super::flow::{When, live};
use super::follow_ups::follow_ups;
use super::text::{Markdown, Surface};
use crate::hooks::use_effect;
use crate::lazy::lazy;
use crate::markdown::MarkdownView;
use crate::widget::{Loading, chat};

lazy!(mod typed_welcome: fn() -> AnyView = || view! { <TypedWelcome /> }.into_any());

fn is_empty() -> bool {
    let chat = chat();
    chat.loading.get() == Loading::Idle && chat.transcript().entries().is_empty()
}

#[component]
pub fn Welcome() -> impl IntoView {
    // Once begun, a typed welcome stays above the thread.
    let has_begun = RwSignal::new(false);
    let is_typed = chat().settings.welcome_pace.is_some();
    let shows =
        move || !chat().settings.welcome.is_empty() && (is_empty() || has_begun.get_untracked());
    view! {
        <When is=shows>
            {if is_typed {
                has_begun.set(true);
                deferred!(typed_welcome())
            } else {
                view! {
                    <Group names="ago-chat-widget__welcome">
                        <Markdown names="sg-welcome-text" source=chat().settings.welcome.clone() />
                        {follow_ups(&chat().settings.welcome_replies)}
                    </Group>
                }
                .into_any()
            }}
        </When>
    }
}

/// A local answer that appears a word at a time, and at once if the visitor sends or avoids motion.
#[component]
fn TypedWelcome() -> impl IntoView {
    let is_whole = RwSignal::new(!chat().host.allows_motion());
    let draw = built(move |element| {
        let chat = chat();
        let view = Rc::new(MarkdownView::new(element, chat.markdown.clone()));
        let pace = chat.settings.welcome_pace.unwrap_or_default() as u32;
        let (typist, text, mut typed) = (view.clone(), chat.settings.welcome.clone(), 0);
        let mut ticker = Some(Interval::new(pace, move || {
            match text[typed..].split_inclusive(' ').next() {
                Some(word) => {
                    typed += word.len();
                    typist.append(word);
                }
                None => is_whole.set(true),
            }
        }));
        use_effect(Box::new(move || {
            if (is_whole.get() || !is_empty()) && ticker.take().is_some() {
                view.replace(&chat.settings.welcome);
                view.finish();
            }
        }));
    });
    let replies = move || {
        follow_ups(&chat().settings.welcome_replies).filter(|_| is_whole.get() && is_empty())
    };
    view! {
        <Group names="ago-message ago-message--assistant">
            <Surface names="ago-message__content" draw />
            {live(replies)}
        </Group>
    }
}

//! The row under an answer: copy, thumbs and the time.

use leptos::prelude::*;
use sago_core::model::{Rating, Status, Timestamp};
use sago_core::transcript::{Entry, Key, Progress, Report};

use super::controls::{Button, Group, Icon, built, notice, part};
use super::deferred::deferred;
use super::flow::{When, live};
use super::icons;
use super::overlays::{Overlay, overlays};
use super::text::Surface;
use crate::driver::to_js;
use crate::widget::{chat, label};

#[component]
pub fn Actions(key: Key) -> impl IntoView {
    let has_text = move || {
        let entry = chat().entry(key);
        !entry.is_open() && !entry.message.content.trim().is_empty()
    };
    let copy = move |click| {
        let text = &chat().entry(key).message.content;
        chat().host.copy_answer(&click, text);
    };
    view! {
        <When is=has_text>
            <Group names="ago-message__actions">
                <button {..part("ago-message__copy sg-icon-button")} type="button" title=label("copyAnswer") aria-label=label("copyAnswer") on:click=copy>
                    <Icon outline=icons::COPY />
                </button>
                {chat().settings.feedback.then(|| live(move || thumbs(&chat().entry(key))))}
                <Time at=chat().entry(key).message.created_at.clone() />
            </Group>
            {chat().settings.feedback.then(|| report(key))}
        </When>
    }
}

fn thumbs(entry: &Entry) -> Option<AnyView> {
    let (key, message) = (entry.key, &entry.message);
    let is_whole = entry.progress == Progress::Settled && message.status == Status::Done;
    if !is_whole || message.id.is_empty() || !chat().client.takes_feedback() {
        return None;
    }
    let thumb = |rating, names, name| {
        let press = move || chat().press_thumb(key, rating);
        let pressed = entry.verdict.rating == Some(rating);
        view! { <Button names icon=icons::THUMB label=label(name) pressed press /> }.into_any()
    };
    let both = vec![
        thumb(
            Rating::Positive,
            "ago-feedback__thumb ago-feedback__thumb--up sg-icon-button",
            "feedback.helpful",
        ),
        thumb(
            Rating::Negative,
            "ago-feedback__thumb ago-feedback__thumb--down sg-icon-button",
            "feedback.notHelpful",
        ),
    ];
    Some(view! { <Group names="ago-feedback">{both}</Group> }.into_any())
}

fn report(key: Key) -> AnyView {
    let is_begun = move || chat().entry(key).verdict.report != Report::Closed;
    let refusal = move || {
        let has_failed = chat().entry(key).verdict.has_failed;
        has_failed.then(|| notice("ago-feedback__error", "danger", "ratingFailed"))
    };
    view! {
        {live(refusal)}
        <When is=is_begun>{deferred!(overlays(Overlay::Report(key)))}</When>
    }
    .into_any()
}

#[component]
pub fn Time(at: Timestamp) -> impl IntoView {
    let draw = built(move |element| chat().host.stamp(element, to_js(&at)));
    view! { <Surface names="ago-message__time" draw /> }
}

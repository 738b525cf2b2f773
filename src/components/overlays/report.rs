//! The question of what went wrong, after a thumbs-down.

use leptos::prelude::*;
use sago_core::model::{FEEDBACK_REASONS, Rating};
use sago_core::transcript::{Key, Report};
use wasm_bindgen_futures::spawn_local;

use crate::components::controls::{Button, Group, Icon, Notice, Text, part};
use crate::components::failure::explain;
use crate::components::flow::{live, switch};
use crate::components::icons;
use crate::widget::{chat, label};

#[derive(Default)]
struct Draft {
    reasons: Vec<String>,
    comment: String,
    is_sending: bool,
    failure: Option<String>,
}

pub fn report(key: Key) -> AnyView {
    let is_sent = move || chat().entry(key).verdict.report == Report::Sent;
    let draw = move |_| match is_sent() {
        false => panel(key),
        true => view! {
            <Group names="ago-feedback__thanks">
                <Icon outline=icons::CHECK />
                <Text names="sg-label" text=label("feedback.thanks") />
            </Group>
        }
        .into_any(),
    };
    switch(Box::new(move || is_sent().into()), Box::new(draw))
}

fn panel(key: Key) -> AnyView {
    let saved_draft = chat().kept(&key.0.to_string(), || {
        let stored = chat().entry(key).message.feedback.clone();
        let (reasons, comment) = stored
            .map(|it| (it.reasons, it.comment))
            .unwrap_or_default();
        ArcRwSignal::new(Draft {
            reasons,
            comment,
            ..Draft::default()
        })
    });
    let draft = RwSignal::from(ArcRwSignal::clone(&saved_draft));
    let chip = move |reason: &'static str| {
        let toggle = move || {
            let mut draft = draft.write();
            let reasons = &mut draft.reasons;
            match reasons.iter().position(|known| known == reason) {
                Some(index) => drop(reasons.remove(index)),
                None => reasons.push(reason.into()),
            }
        };
        live(move || {
            let pressed = draft.read().reasons.iter().any(|known| known == reason);
            let text = label(&format!("feedback.reasons.{reason}"));
            Some(
                view! { <Button names="ago-feedback__reason" text pressed press=toggle /> }
                    .into_any(),
            )
        })
    };
    let send = move || {
        let disabled = draft.with(|it| it.reasons.is_empty() && it.comment.trim().is_empty());
        let press = move || post(key, draft.into());
        Some(view! { <Button names="ago-feedback__send sg-button sg-primary" text=label("feedback.send") disabled press /> }.into_any())
    };
    let failure = move || {
        let text = draft.read().failure.clone()?;
        Some(view! { <Notice names="ago-feedback__error" tone="danger" text /> }.into_any())
    };
    let dismiss = move || {
        chat().host.keep_focus();
        chat().rate(key, &mut |verdict| verdict.report = Report::Closed);
    };
    let hint = label("feedback.commentPlaceholder");
    view! {
        <Group names="ago-feedback__panel" role="group" label=label("feedback.whatWentWrong")>
            <Text names="ago-feedback__title" text=label("feedback.whatWentWrong") />
            <Group names="ago-feedback__reasons">{Vec::from(FEEDBACK_REASONS.map(chip))}</Group>
            <textarea
                {..part("ago-feedback__comment sg-control")}
                rows="2"
                maxlength="5000"
                dir="auto"
                aria-label=hint.clone()
                placeholder=hint
                on:input=move |event| draft.write().comment = event_target_value(&event)
            >
                {draft.read_untracked().comment.clone()}
            </textarea>
            {live(failure)}
            <Group names="sg-form-actions">
                <Button names="ago-feedback__dismiss sg-button" text=label("dismiss") press=dismiss />
                {live(send)}
            </Group>
        </Group>
    }
    .into_any()
}

fn post(key: Key, draft: ArcRwSignal<Draft>) {
    if std::mem::replace(&mut draft.write().is_sending, true) {
        return;
    }
    draft.write().failure = None;
    let (reasons, comment) = draft.with(|it| (it.reasons.clone(), it.comment.clone()));
    let chat = chat();
    spawn_local(async move {
        let posted = chat.post_feedback(key, Rating::Negative, &reasons, &comment);
        if let Err(error) = posted.await {
            let mut draft = draft.write();
            (draft.is_sending, draft.failure) = (false, Some(explain(&chat, &error)));
            return;
        }
        draft.write().is_sending = false;
        chat.host.keep_focus();
        chat.host.announce_text(&chat.host.label("feedback.thanks"));
        chat.rate(key, &mut |verdict| verdict.reported());
        chat.post_rating(key);
    });
}

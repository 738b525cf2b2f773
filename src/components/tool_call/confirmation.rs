//! A yes or no that the agent waits for.

use leptos::prelude::*;
use sago_core::json;
use sago_core::model::ToolCall;
use sago_core::schema::title_from;
use sago_core::transcript::{Key, Standing};
use serde_json::Value;

use super::attempt::Attempt;
use super::list::Place;
use super::status_line::line;
use crate::components::controls::{Button, Group, Text, built, part};
use crate::components::flow::live;
use crate::components::icons;
use crate::widget::{Reply, chat, label};

#[component]
pub(super) fn Confirmation(place: Place) -> impl IntoView {
    let attempt = Attempt::clone(&chat().kept(&place.name(), Attempt::default));
    let (is_sending, alert) = (attempt.is_sending.clone(), attempt.alert());
    let decide = Callback::new(move |yes| {
        let (chat, call) = (chat(), place.call());
        let work = async move { chat.reply(&call.id, Reply::Decision(yes)).await };
        attempt.run(|_| "tool.replyFailed", Box::pin(work));
    });
    let subject = live(move || {
        let call = place.call();
        let text = question_of(&call).unwrap_or_else(|| label("tool.question"));
        Some(
            view! {
                <Text names="ago-toolcall-card__title" text />
                {arguments(&call.arguments.unwrap_or_default())}
            }
            .into_any(),
        )
    });
    view! {
        <Card names="ago-toolcall-card ago-confirmation" answer=place.answer yes="tool.confirm" is_sending decide>
            {subject}
            {alert}
        </Card>
    }
}

/// What is asked, above the two buttons that answer it.
#[component]
pub(super) fn Card(
    names: &'static str,
    answer: Key,
    /// The label of the button that agrees.
    yes: &'static str,
    is_sending: ArcRwSignal<bool>,
    decide: Callback<bool>,
    children: Children,
) -> impl IntoView {
    let announce = built(move |card| {
        if chat().entry(answer).is_open() {
            chat().host.announce(Some(card));
        }
    });
    // The next card slides under the pointer, and must not take the second half of a double click.
    let single = |click: web_sys::MouseEvent| {
        if click.detail() > 1 {
            click.stop_propagation();
        }
    };
    // The buttons are never disabled, which would drop the keyboard's focus.
    let is_busy = move || is_sending.get().then_some("true");
    view! {
        <div {..part(names)} aria-busy=is_busy node_ref=announce on:click:capture=single>
            {children()}
            <Group names="sg-form-actions">
                <Button names="ago-toolcall-card__reject sg-button" text=label("tool.reject") press=move || decide.run(false) />
                <Button names="ago-toolcall-card__accept sg-button sg-primary" text=label(yes) press=move || decide.run(true) />
            </Group>
        </div>
    }
    .into_any()
}

/// All that a call would be run with, so that nothing is agreed to unseen.
pub(super) fn arguments(arguments: &Value) -> Option<AnyView> {
    let row = |(name, value): (&String, &Value)| {
        view! {
            <Text names="sg-argument-name" text=title_from(name) />
            <Text names="sg-argument-value" text=json::as_text(value) />
        }
        .into_any()
    };
    let rows: Vec<AnyView> = json::entries(arguments).map(row).collect();
    (!rows.is_empty())
        .then(|| view! { <Group names="ago-toolcall-card__arguments">{rows}</Group> }.into_any())
}

/// What is left of a confirmation or a form that is no longer open.
#[component]
pub(super) fn Outcome(call: ToolCall, standing: Standing) -> impl IntoView {
    let (state, outline, verdict) = match standing {
        Standing::Accepted if call.kind == ToolCall::FORM => {
            ("done", icons::CHECK, "formSubmitted")
        }
        Standing::Accepted => ("done", icons::CHECK, "tool.confirmed"),
        Standing::Refused => ("idle", icons::CLOSE, "tool.rejected"),
        Standing::Expired => ("failed", icons::CLOSE, "tool.answerTooLate"),
        Standing::Open | Standing::Lapsed => ("idle", icons::DOT, "tool.expired"),
    };
    line(
        state,
        outline,
        None,
        question_of(&call),
        Some(label(verdict)),
    )
}

pub(super) fn question_of(call: &ToolCall) -> Option<String> {
    let given = [&call.message, &call.tool_display_name].into_iter();
    given.flatten().find(|text| !text.is_empty()).cloned()
}

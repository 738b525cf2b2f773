//! What an agent did or is doing.

use leptos::prelude::*;
use sago_core::model::ToolCall;
use sago_core::schema::title_from;

use super::list::Place;
use crate::components::controls::{Group, Icon, Text, optional_text, part};
use crate::components::flow::{Read, live};
use crate::components::icons;
use crate::widget::{chat, label};

#[component]
pub(super) fn StatusLine(place: Place) -> impl IntoView {
    live(move || {
        let call = place.call();
        let (state, outline) = match () {
            _ if is_running(place) => ("running", icons::ARC),
            _ if call.has_succeeded() => ("done", icons::CHECK),
            _ if call.has_failed() => ("failed", icons::CLOSE),
            _ => ("idle", icons::DOT),
        };
        let title = title_of(&call);
        let detail = call.message.clone().filter(|message| *message != title);
        let verdict = call.has_failed().then(|| label("tool.failed"));
        Some(line(state, outline, Some(title), detail, verdict))
    })
}

/// `state` is for the style sheet.
pub(super) fn line(
    state: &'static str,
    outline: &'static str,
    title: Option<String>,
    detail: Option<String>,
    verdict: Option<String>,
) -> AnyView {
    let pieces = [
        ("ago-toolcall-status__title", title),
        ("ago-toolcall-status__detail", detail),
        ("ago-toolcall-status__verdict", verdict),
    ];
    let piece = |(names, text)| optional_text(names, text);
    let pieces: Vec<AnyView> = pieces.into_iter().filter_map(piece).collect();
    view! {
        <div {..part("ago-toolcall-status")} data-state=state>
            <Icon outline />
            <Group names="sg-pieces">{pieces}</Group>
        </div>
    }
    .into_any()
}

/// Nothing spins once the answer has ended, whatever the call last said.
pub(super) fn is_running(place: Place) -> bool {
    let says_so = place.read(|call| match call.kind.as_str() {
        ToolCall::PROGRESS => !call.is_over(),
        _ => call.status == "running",
    });
    says_so && chat().entry(place.answer).is_open()
}

pub(super) fn title_of(call: &ToolCall) -> String {
    let given = [&call.tool_display_name, &call.message].into_iter();
    match given.flatten().find(|text| !text.is_empty()) {
        Some(text) => text.clone(),
        None if call.tool_name.is_empty() => {
            label("ticket.unknownToolCall").replace("{type}", &call.kind)
        }
        None => title_from(&call.tool_name),
    }
}

#[component]
pub(super) fn Reasoning(place: Place) -> impl IntoView {
    let summary = move || (label("tool.reasoning"), 0, is_running(place));
    let thought = move || {
        let text = place.read(|call| call.message.clone())?;
        Some(view! { <Text names="ago-toolcall-reasoning__text" text /> }.into_any())
    };
    view! { <Fold names="ago-toolcall-reasoning" summary>{live(thought)}</Fold> }
}

/// A disclosure that starts closed.
#[component]
pub(super) fn Fold(
    names: &'static str,
    /// Its text, how many things it holds (0 shows no count), and whether one is under way.
    #[prop(into)]
    summary: Read<(String, usize, bool)>,
    children: Children,
) -> impl IntoView {
    let heading = move || {
        let (text, count, is_running) = summary.get();
        let (names, outline) = match is_running {
            true => ("sg-fold-mark sg-spinning", icons::ARC),
            false => ("sg-fold-mark sg-chevron", icons::FORWARD),
        };
        let count = (count > 0)
            .then(|| view! { <Text names="sg-count" text=count.to_string() /> }.into_any());
        Some(
            view! {
                <Group names><Icon outline /></Group>
                <Text names="sg-clipped" text />
                {count}
            }
            .into_any(),
        )
    };
    view! {
        <details {..part(names)}>
            <summary {..part("sg-fold-summary")}>{live(heading)}</summary>
            <Group names="sg-fold-body">{children()}</Group>
        </details>
    }
    .into_any()
}

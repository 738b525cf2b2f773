//! Where each call stands, and which view draws it.

use leptos::prelude::*;
use sago_core::model::ToolCall;
use sago_core::transcript::{Key, Standing};

use super::Side;
use super::approval::Approvals;
use super::confirmation::{Confirmation, Outcome};
use super::custom::CustomCall;
use super::schema_form::SchemaCall;
use super::status_line::{Fold, Reasoning, StatusLine, is_running, title_of};
use super::ticket::TicketCall;
use crate::components::controls::{FORM_CONTROLS, Group};
use crate::components::flow::{When, each, switch};
use crate::hooks::use_effect;
use crate::widget::{chat, label};

const LABELS: &str = include_str!("../../../js/labels/tool-calls.json");
const STYLE: &str = concat!(
    include_str!("../../../style/tool-call.css"),
    include_str!("../../../style/form.css"),
);

/// An answer's calls, each in a signal of its own, so that news of one wakes no other. Client
/// functions are left out: only stored answers list them, which would shift the rest.
type Calls = RwSignal<Vec<ArcRwSignal<ToolCall>>>;

/// Where a call is. A newer state of it takes the same place, so its view stays.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub answer: Key,
    index: usize,
    calls: Calls,
}

impl Place {
    /// A view that reads the call runs again when it changes.
    pub fn read<T>(self, read: impl FnOnce(&ToolCall) -> T) -> T {
        let call = self.calls.read_untracked().get(self.index).cloned();
        call.unwrap_or_default().with(read)
    }

    pub fn call(self) -> ToolCall {
        self.read(ToolCall::clone)
    }

    pub fn standing(self) -> Standing {
        self.read(|call| chat().transcript().standing(self.answer, call))
    }

    /// For [`Chat::kept`](crate::widget::Chat::kept).
    pub fn name(self) -> String {
        self.read(|call| format!("{}/{}", self.answer.0, call.id))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Line,
    Reasoning,
    Confirmation,
    Form,
    Ticket,
    Custom,
}

impl Shape {
    fn of(call: &ToolCall) -> Self {
        match call.kind.as_str() {
            _ if chat().settings.custom_tools.contains(&call.tool_name) => Self::Custom,
            _ => Self::built_in(call),
        }
    }

    fn built_in(call: &ToolCall) -> Self {
        match call.kind.as_str() {
            _ if call.is_ticket_form() => Self::Ticket,
            ToolCall::FORM => Self::Form,
            ToolCall::CONFIRMATION => Self::Confirmation,
            ToolCall::REASONING => Self::Reasoning,
            _ => Self::Line,
        }
    }
}

pub(super) fn calls(answer: Key, side: Side, is_drawn: RwSignal<bool>) -> AnyView {
    chat().host.add_labels(LABELS);
    chat().host.adopt(FORM_CONTROLS);
    chat().host.adopt(STYLE);
    let calls = follow(answer);
    let place = move |index: u32| Place {
        answer,
        index: index as usize,
        calls,
    };
    let matching = move |holds: fn(Place) -> bool| {
        let indices = 0..calls.read().len() as u32;
        indices.filter(|&it| holds(place(it))).collect::<Vec<_>>()
    };
    let list = move |holds| {
        each(
            Box::new(move || matching(holds)),
            Box::new(move |index| dispatch(place(index))),
        )
    };
    if side == Side::Below {
        is_drawn.set(true);
        return view! {
            <Group names="ago-toolcalls">{list(is_below)}<Approvals answer /></Group>
        }
        .into_any();
    }
    let summary = move || {
        let folded = matching(is_folded);
        let mut steps = folded.iter().rev().map(|&index| place(index));
        match steps.find(|&step| is_running(step)) {
            Some(step) => (step.read(title_of), folded.len(), true),
            None => (label("tool.steps"), folded.len(), false),
        }
    };
    view! {
        <Group names="ago-toolcalls">
            <When is=move || !matching(is_folded).is_empty()>
                <Fold names="ago-toolcall-steps" summary>{list(is_folded)}</Fold>
            </When>
            {list(is_above)}
        </Group>
    }
    .into_any()
}

fn follow(answer: Key) -> Calls {
    let calls = Calls::default();
    use_effect(Box::new(move || {
        let entry = chat().entry(answer);
        let all = entry.message.tool_calls.iter();
        let shown: Vec<&ToolCall> = all.filter(|call| !call.is_client_function()).collect();
        let mut signals = calls.get_untracked();
        if signals.len() != shown.len() {
            signals.resize_with(shown.len(), ArcRwSignal::default);
            calls.set(signals.clone());
        }
        for (signal, call) in signals.iter().zip(shown) {
            if *signal.read_untracked() != *call {
                signal.set(call.clone());
            }
        }
    }));
    calls
}

/// The agent writes on after a reply, so an answered question moves above the text.
fn is_below(place: Place) -> bool {
    match place.read(Shape::of) {
        Shape::Confirmation | Shape::Form => place.standing() == Standing::Open,
        shape => shape == Shape::Ticket,
    }
}

/// Only a line may be folded away: a call that needs an answer shows whatever its mode.
fn is_folded(place: Place) -> bool {
    place.read(|it| Shape::of(it) == Shape::Line && it.display_mode.as_deref() != Some("display"))
}

fn is_above(place: Place) -> bool {
    let is_in_body = place.read(|call| {
        Shape::of(call) != Shape::Line
            || matches!(call.display_mode.as_deref(), Some("display" | "both"))
    });
    is_in_body && !is_below(place)
}

fn dispatch(place: Place) -> AnyView {
    let draw = move |_| match place.read(Shape::of) {
        Shape::Custom => view! { <CustomCall place /> }.into_any(),
        _ => built_in(place),
    };
    let shape = move || place.read(Shape::of) as u32;
    switch(Box::new(shape), Box::new(draw))
}

pub(super) fn built_in(place: Place) -> AnyView {
    let asks: fn(Place) -> AnyView = match place.read(Shape::built_in) {
        Shape::Ticket => return view! { <TicketCall place /> }.into_any(),
        Shape::Reasoning => return view! { <Reasoning place /> }.into_any(),
        Shape::Line | Shape::Custom => return view! { <StatusLine place /> }.into_any(),
        Shape::Confirmation => |place| view! { <Confirmation place /> }.into_any(),
        Shape::Form => |place| view! { <SchemaCall place /> }.into_any(),
    };
    let draw = move |_| match place.standing() {
        Standing::Open => asks(place),
        standing => view! { <Outcome call=place.call() standing /> }.into_any(),
    };
    switch(Box::new(move || place.standing() as u32), Box::new(draw))
}

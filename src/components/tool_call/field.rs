//! One labelled control of a form.

use leptos::prelude::*;
use sago_core::ticket::{Choice, Control};
use web_sys::{Event, HtmlInputElement};

use crate::components::controls::{aria, built, optional_text, part};
use crate::components::flow::{Read, live};
use crate::driver::random_uuid;
use crate::hooks::use_effect;

/// The control holds its own value, and tells `on_input` of each edit. A checkbox's is `"true"` or `"false"`.
#[component]
pub(super) fn FormField(
    title: String,
    control: Control,
    /// What it starts with.
    value: String,
    required: bool,
    on_input: Box<dyn Fn(String) + Send>,
    /// What is wrong with it, or `""`.
    error: Read<String>,
    /// For a select. Its first, blank choice says `placeholder`.
    #[prop(optional)]
    choices: Vec<Choice>,
    #[prop(optional)] placeholder: String,
    /// The `type` of a text input.
    #[prop(default = "text")]
    kind: &'static str,
    /// A word beside its title.
    #[prop(optional)]
    remark: Option<String>,
    /// Notes to show under it.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let id = random_uuid();
    let error_id = format!("{id}-error");
    let (control_id, described_by, invalid) = (id.clone(), error_id.clone(), error.clone());
    let wire = built(move |element| {
        let (element, invalid) = (element.clone(), invalid.clone());
        for (name, value) in [
            ("id", &*control_id),
            ("aria-describedby", &described_by),
            ("aria-required", aria(required)),
        ] {
            _ = element.set_attribute(name, value);
        }
        use_effect(Box::new(move || {
            _ = element.set_attribute("aria-invalid", aria(!invalid.get().is_empty()))
        }));
    });
    let input = match control {
        Control::LongText => view! { <textarea {..part("sg-control")} rows="4" placeholder=placeholder dir="auto" node_ref=wire>{value}</textarea> }.into_any(),
        Control::Select => {
            let blank = Choice { name: placeholder, ..Choice::default() };
            let option = |choice: Choice| {
                let selected = choice.value == value;
                view! { <option value=choice.value selected=selected>{choice.name}</option> }.into_any()
            };
            let options: Vec<AnyView> = [blank].into_iter().chain(choices).map(option).collect();
            view! { <select {..part("sg-control")} node_ref=wire>{options}</select> }.into_any()
        }
        Control::Text | Control::Checkbox => {
            let (kind, checked) = match control {
                Control::Checkbox => ("checkbox", value == "true"),
                _ => (kind, false),
            };
            let autocomplete = (kind == "email").then_some("email");
            let step = (kind == "number").then_some("any");
            view! {
                <input {..part("sg-control")} step=step type=kind value=value checked=checked placeholder=placeholder autocomplete=autocomplete dir="auto" node_ref=wire />
            }
            .into_any()
        }
    };
    let edited = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        on_input(match control {
            Control::Checkbox => input.checked().to_string(),
            // A browser gives "" for what it cannot read, which would pass for a blank.
            _ if kind == "number" && input.validity().bad_input() => "?".into(),
            _ => input.value(),
        });
    };
    let remark = optional_text("sg-field-remark", remark);
    view! {
        <div {..part("ago-ticket-form__field")} on:input=edited>
            <label {..part("sg-field-title")} for=id dir="auto">{title}</label>
            {remark}
            {input}
            <div {..part("sg-field-notes")} id=error_id>
                {fault(error)}
                {children.map(|children| children())}
            </div>
        </div>
    }
    .into_any()
}

pub(super) fn fault(error: Read<String>) -> AnyView {
    live(move || optional_text("ago-ticket-form__error", Some(error.get())))
}

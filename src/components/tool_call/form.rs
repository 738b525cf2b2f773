//! The frame of a form: it checks, shows faults, and is locked while it is sent.

use std::cell::Cell;

use gloo_timers::callback::Timeout;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::attempt::Attempt;
use crate::components::controls::{Action, Group, Spinner, built, part};
use crate::components::flow::{Read, When};
use crate::hooks::{use_effect, use_resize};
use crate::widget::label;

/// How much of what stands above a form stays in view.
const LEAD_IN_PX: f64 = 72.0;
const INVALID: &str = "ticket.validationFailed";

/// How a form's sending stands.
pub(super) struct Submission {
    pub attempt: Attempt,
    /// Faults show from the first attempt on.
    pub is_checked: ArcRwSignal<bool>,
    /// A signal for each field, so that an edit wakes only those whose text changes.
    faults: Vec<ArcRwSignal<String>>,
    faulty: Cell<usize>,
}

impl Submission {
    pub fn new(fields: usize) -> Self {
        Self {
            attempt: Attempt::default(),
            is_checked: ArcRwSignal::default(),
            faults: (0..fields).map(|_| ArcRwSignal::default()).collect(),
            faulty: Cell::default(),
        }
    }

    pub fn fault(&self, index: usize) -> Read<String> {
        let fault = self.faults[index].clone();
        (move || fault.get()).into()
    }

    /// Shows a field's fault, which is `""` for none.
    pub fn show(&self, index: usize, fault: String) {
        let shown = &self.faults[index];
        if *shown.read_untracked() != fault {
            let was_faulty = usize::from(!shown.read_untracked().is_empty());
            let is_faulty = usize::from(!fault.is_empty());
            self.faulty.update(|count| count + is_faulty - was_faulty);
            shown.set(fault);
        }
    }

    /// Says by the button whether any fault shows. Gives whether the form may go.
    pub fn sum_up(&self) -> bool {
        let is_valid = self.faulty.get() == 0;
        if !self.is_checked.get_untracked() {
            self.is_checked.set(true);
        }
        let complaint = Some((INVALID, label("ticket.pleaseCheckFields")));
        let problem = &self.attempt.problem;
        if is_valid == (*problem.read_untracked() == complaint) {
            problem.set(complaint.filter(|_| !is_valid));
        }
        is_valid
    }
}

#[component]
pub(super) fn Form(
    names: &'static str,
    attempt: Attempt,
    #[prop(into)] submit: Action,
    /// A button to stand beside Submit.
    #[prop(optional)]
    aside: Option<AnyView>,
    children: Children,
) -> impl IntoView {
    let alert = attempt.alert();
    let is_sending = RwSignal::from(attempt.is_sending);
    let on_submit = move |event: SubmitEvent| {
        event.prevent_default();
        let form: Element = event_target(&event);
        submit.run();
        match is_sending.get_untracked() {
            // Focus would fall out of the widget with the control that is disabled under it.
            true => focus(&form),
            false => focus_soon(form, "[aria-invalid=true], [data-invalid] input"),
        }
    };
    let refocus = built(move |form| {
        show_start(form);
        let form = form.clone();
        use_effect(Box::new(move || {
            if !is_sending.get() && form.matches(":focus").unwrap_or_default() {
                focus_soon(form.clone(), "[type=submit]");
            }
        }));
    });
    view! {
        <form {..part(names)} novalidate tabindex="-1" node_ref=refocus on:submit=on_submit>
            // Chromium lays a fieldset out afresh whenever it gains a child, so it has just the one.
            <fieldset {..part("sg-fieldset")} disabled=move || is_sending.get()>
                <div {..part("sg-fields")}>
                    {children()}
                    {alert}
                    <Group names="sg-form-actions">
                        {aside}
                        <button {..part("ago-ticket-form__submit sg-button sg-primary")} type="submit">
                            {label("ticket.submit")}
                        </button>
                    </Group>
                </div>
            </fieldset>
            <When is=move || is_sending.get()>
                <Group names="sg-overlay"><Spinner label=label("ticket.loading") /></Group>
            </When>
        </form>
    }
    .into_any()
}

/// The thread follows its end, which would open a tall form at its Submit button.
fn show_start(form: &Element) {
    let unseen = Cell::new(Some(form.clone()));
    let scroll = move || {
        let form = unseen.take()?;
        let list = form.closest(".ago-chat-widget__messages").ok()??;
        let (place, view) = (
            form.get_bounding_client_rect(),
            list.get_bounding_client_rect(),
        );
        let top = f64::from(list.scroll_top());
        let is_following = f64::from(list.scroll_height()) - top - view.height() < 2.0;
        if is_following && place.top() < view.top() && place.bottom() > view.top() {
            list.set_scroll_top((top + place.top() - view.top() - LEAD_IN_PX) as _);
        }
        Some(())
    };
    use_resize(&[form], Box::new(move || _ = scroll()));
}

/// Once the views have caught up.
pub(super) fn focus_soon(within: Element, selector: &'static str) {
    Timeout::new(0, move || {
        if let Ok(Some(found)) = within.query_selector(selector) {
            focus(&found);
        }
    })
    .forget();
}

fn focus(element: &Element) {
    _ = element.unchecked_ref::<HtmlElement>().focus();
}

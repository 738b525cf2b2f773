//! The ticket's fields, as the core's rules reveal and judge them.

use std::cell::RefCell;
use std::rc::Rc;

use leptos::prelude::*;
use sago_core::ticket::{Choice, Control, Draft, Fault, Field, MAX_BODY_CHARS, Slot};

use crate::components::controls::{Notice, Text};
use crate::components::flow::{each, live};
use crate::components::tool_call::field::FormField;
use crate::components::tool_call::form::Submission;
use crate::driver::from_js;
use crate::widget::{PickedFiles, chat, label};

const COUNTER_FROM_CHARS: usize = 60_000;

/// All that the visitor has put into the form.
pub(super) struct Filling {
    /// The name of its call, under which the next page finds what was entered.
    call: String,
    pub draft: RefCell<Draft>,
    pub files: PickedFiles,
    pub submission: Submission,
    /// As last shown, so that an edit words only the faults that it changes.
    faults: RefCell<Vec<Option<Fault>>>,
    /// The indices of the fields on show.
    shown: ArcRwSignal<Vec<u32>>,
}

type Shared = StoredValue<Rc<Filling>, LocalStorage>;

impl Filling {
    pub fn new(call: String, mut draft: Draft) -> Self {
        draft.restore(&from_js(&chat().host.entered_in(&call), "").unwrap_or_default());
        let count = draft.fields().len();
        let filling = Self {
            call,
            submission: Submission::new(count),
            draft: draft.into(),
            files: PickedFiles::new(chat().host.clone(), false),
            faults: vec![None; count].into(),
            shown: ArcRwSignal::default(),
        };
        filling.reveal();
        filling
    }

    /// Shows every field and its fault, and gives whether there is none.
    pub fn check(&self) -> bool {
        let draft = self.draft.borrow();
        let faults = draft.faults();
        let before = self.faults.replace(faults.clone());
        for (index, field) in draft.fields().iter().enumerate() {
            if faults[index] != before[index] {
                let text = faults[index].map(|fault| describe(fault, field));
                self.submission.show(index, text.unwrap_or_default());
            }
        }
        drop(draft);
        let is_valid = self.submission.sum_up();
        self.reveal();
        is_valid
    }

    fn edit(&self, index: usize, value: String) {
        let name = self.draft.borrow().fields()[index].lasting_name();
        chat().host.keep_entered(&self.call, &name, &value);
        self.draft.borrow_mut().set(index, value);
        if self.submission.is_checked.get_untracked() {
            self.check();
        } else {
            self.reveal();
        }
    }

    fn reveal(&self) {
        let everything = self.submission.is_checked.get_untracked();
        let shows = (0..).zip(self.draft.borrow_mut().reveal(everything));
        let shown: Vec<u32> = shows.filter(|it| it.1).map(|it| it.0).collect();
        if *self.shown.read_untracked() != shown {
            self.shown.set(shown);
        }
    }
}

#[component]
pub(super) fn TicketFields(filling: Shared) -> impl IntoView {
    each(
        Box::new(move || filling.read_value().shown.get()),
        Box::new(move |index| field(filling, index as usize)),
    )
}

/// The labels of a field's title, its placeholder, and its being left blank.
fn labels_of(slot: Slot) -> [&'static str; 3] {
    match slot {
        Slot::Email => ["yourEmail", "emailPlaceholder", "emailRequired"],
        Slot::Subject => ["subject", "", "subjectRequired"],
        Slot::Typology => ["typology", "selectTypology", "typologyRequired"],
        Slot::Priority => ["priority", "selectPriority", "priorityRequired"],
        Slot::Body => ["detailedContext", "", "detailedContextRequired"],
        Slot::Custom => ["", "", "fieldRequired"],
    }
}

fn describe(fault: Fault, field: &Field) -> String {
    let key = match fault {
        Fault::Missing | Fault::NotAChoice => labels_of(field.slot)[2],
        Fault::NotAnEmail => "emailInvalid",
        Fault::TooLong => "tooLong",
    };
    let text = ticket_label(key).unwrap_or_default();
    text.replace("{fieldTitle}", &field.title)
}

fn field(filling: Shared, index: usize) -> AnyView {
    let field = filling.read_value().draft.borrow().fields()[index].clone();
    let [title_key, placeholder_key, _] = labels_of(field.slot);
    let title = ticket_label(title_key).unwrap_or(field.title);
    let blank = if field.choices.is_empty() { "" } else { "----" };
    let placeholder = ticket_label(placeholder_key).unwrap_or(blank.into());
    let named = |choice: Choice| match field.slot {
        Slot::Custom => choice,
        _ => Choice {
            name: ticket_label(&choice.value.to_ascii_lowercase()).unwrap_or_default(),
            ..choice
        },
    };
    let choices = field.choices.into_iter().map(named).collect();
    let is_optional = !field.required && field.control != Control::Checkbox;
    let remark = is_optional.then(|| label("tool.optional"));
    let error = filling.read_value().submission.fault(index);

    let edited = ArcTrigger::new();
    let noted = edited.clone();
    let on_input = Box::new(move |value| {
        filling.get_value().edit(index, value);
        edited.notify();
    });
    let notes = live(move || {
        noted.track();
        note(&filling.get_value().draft.borrow().fields()[index])
    });
    let kind = match field.slot {
        Slot::Email => "email",
        _ => "text",
    };
    view! {
        <FormField title control=field.control value=field.value required=field.required choices placeholder kind nostrip:remark=remark error on_input>
            {notes}
        </FormField>
    }
    .into_any()
}

fn ticket_label(key: &str) -> Option<String> {
    (!key.is_empty()).then(|| label(&format!("ticket.{key}")))
}

/// The chosen option's note, or the body's counter.
fn note(field: &Field) -> Option<AnyView> {
    if field.slot == Slot::Body {
        let count =
            Some(field.value.chars().count()).filter(|count| *count > COUNTER_FROM_CHARS)?;
        let names = if count > MAX_BODY_CHARS {
            "ago-ticket-form__error"
        } else {
            "ago-message__note"
        };
        let text = format!(
            "{}: {count} / {MAX_BODY_CHARS}",
            label("ticket.maxCharacters")
        );
        return Some(view! { <Text names text /> }.into_any());
    }
    let Choice {
        note, note_tone, ..
    } = field
        .chosen()
        .filter(|choice| !choice.note.is_empty())?
        .clone();
    Some(view! { <Notice names="ago-ticket-form__note" tone=note_tone text=note /> }.into_any())
}

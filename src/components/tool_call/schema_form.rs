//! A form that the agent describes with a JSON Schema.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Date;
use leptos::prelude::*;
use sago_core::schema::{self, Fault, Field, Kind, Rule, SchemaForm};
use sago_core::ticket::{Choice, Control};

use super::confirmation::question_of;
use super::field::{FormField, fault};
use super::form::{Form, Submission};
use super::list::Place;
use crate::components::controls::{Group, Text, notice, optional_text, part};
use crate::components::flow::switch;
use crate::regexp::match_pattern;
use crate::widget::{Reply, chat, label};

struct Filling {
    form: RefCell<SchemaForm>,
    submission: Submission,
}

type Shared = StoredValue<Rc<Filling>, LocalStorage>;

impl Filling {
    fn edit(&self, index: usize, edit: &dyn Fn(&mut Field)) {
        edit(&mut self.form.borrow_mut().fields[index]);
        if self.submission.is_checked.get_untracked() {
            self.check();
        }
    }

    /// Shows each field's fault, and returns whether the form has none.
    fn check(&self) -> bool {
        let form = self.form.borrow();
        for (index, fault) in form.faults(match_pattern).into_iter().enumerate() {
            let text = fault.map(|fault| describe(fault, &form.fields[index]));
            self.submission.show(index, text.unwrap_or_default());
        }
        self.submission.sum_up()
    }
}

/// A call that is sent again with another schema starts afresh.
#[component]
pub(super) fn SchemaCall(place: Place) -> impl IntoView {
    let schemas = StoredValue::new(Vec::new());
    let edition = move || {
        let schema = place.read(|call| call.form_schema.clone());
        let mut schemas = schemas.write_value();
        if schemas.last() != Some(&schema) {
            schemas.push(schema);
        }
        schemas.len() as u32
    };
    switch(Box::new(edition), Box::new(move |_| form(place)))
}

fn form(place: Place) -> AnyView {
    let call = place.call();
    let schema = call.form_schema.clone().unwrap_or_default();
    let Some(form) = SchemaForm::read(&schema) else {
        return notice("ago-toolcall-status", "warning", "tool.formTooLarge");
    };
    let name = format!("{}{}", place.name(), sago_core::json::text(&schema));
    let kept = chat().kept(&name, || Filling {
        submission: Submission::new(form.fields.len()),
        form: form.into(),
    });
    let (attempt, count) = (
        kept.submission.attempt.clone(),
        kept.form.borrow().fields.len(),
    );
    let filling = Shared::new_local(kept);
    let submit = move || {
        let (filling, chat, call) = (filling.get_value(), chat(), place.call());
        if filling.check() {
            let reply = Reply::Form(filling.form.borrow().data());
            let work = async move { chat.reply(&call.id, reply).await };
            let attempt = &filling.submission.attempt;
            attempt.run(|_| "tool.replyFailed", Box::pin(work));
        }
    };
    let heading = question_of(&call).or_else(|| schema["title"].as_str().map(String::from));
    view! {
        <Form names="ago-toolcall-card ago-tool-form" attempt submit>
            {optional_text("ago-toolcall-card__title", heading)}
            {(0..count).map(|index| field(filling, index)).collect::<Vec<_>>()}
        </Form>
    }
    .into_any()
}

fn field(filling: Shared, index: usize) -> AnyView {
    let field = filling.read_value().form.borrow().fields[index].clone();
    let error = filling.read_value().submission.fault(index);
    let remark = (!field.required && field.kind != Kind::Checkbox).then(|| label("tool.optional"));
    let how = match field.kind {
        Kind::Lines => label("tool.onePerLine"),
        Kind::Json => label("tool.asJson"),
        _ => String::new(),
    };
    let hint = |text| optional_text("sg-field-hint", Some(text));
    let texts = [field.description.clone(), how].into_iter();
    let hints: Vec<AnyView> = texts.filter_map(hint).collect();

    if field.kind == Kind::Several {
        let boxes = field.choices.iter().enumerate();
        let boxes: Vec<AnyView> = boxes.map(|it| tick_box(filling, index, it)).collect();
        let (text, invalid) = (field.title.clone(), error.clone());
        return view! {
            <div {..part("ago-ticket-form__field")} role="group" aria-label=field.title data-invalid=move || !invalid.get().is_empty()>
                <Text names="sg-field-title" text />
                {optional_text("sg-field-remark", remark)}
                <Group names="sg-choices">{boxes}</Group>
                <Group names="sg-field-notes">{fault(error)}{hints}</Group>
            </div>
        }
        .into_any();
    }

    let control = match field.kind {
        Kind::Checkbox => Control::Checkbox,
        Kind::Select => Control::Select,
        _ if field.is_long() => Control::LongText,
        _ => Control::Text,
    };
    let kind = match (field.kind, field.format()) {
        (Kind::Number, _) => "number",
        (Kind::Text, "email") => "email",
        (Kind::Text, "uri" | "url") => "url",
        (Kind::Text, "password") => "password",
        (Kind::Text, "date") => "date",
        // That control cannot show a default that names a time zone.
        (Kind::Text, "date-time") if field.text.is_empty() => "datetime-local",
        _ => "text",
    };
    let on_input = Box::new(move |typed: String| {
        let text = match kind {
            "datetime-local" => Date::new(&typed.into()).to_json().as_string(),
            _ => Some(typed),
        };
        let set = |field: &mut Field| field.text = text.clone().unwrap_or_default();
        filling.get_value().edit(index, &set);
    });
    let option = |choice: &schema::Choice| Choice {
        value: choice.key(),
        name: choice.name.clone(),
        ..Choice::default()
    };
    let choices = field.choices.iter().map(option).collect();
    let placeholder = if control == Control::Select {
        "----"
    } else {
        ""
    }
    .into();
    let required = field.required && control != Control::Checkbox;
    view! {
        <FormField title=field.title control value=field.text required choices placeholder kind nostrip:remark=remark error on_input>
            {hints}
        </FormField>
    }
    .into_any()
}

fn tick_box(filling: Shared, index: usize, (place, choice): (usize, &schema::Choice)) -> AnyView {
    let on_input = Box::new(move |value: String| {
        let tick = |field: &mut Field| field.choices[place].is_ticked = value == "true";
        filling.get_value().edit(index, &tick);
    });
    let (title, value) = (choice.name.clone(), choice.is_ticked.to_string());
    view! { <FormField title control=Control::Checkbox value required=false error=String::new.into() on_input /> }
        .into_any()
}

fn describe(Fault { rule, bound }: Fault, field: &Field) -> String {
    let text = label(match rule {
        Rule::Required => "ticket.fieldRequired",
        Rule::Email => "ticket.emailInvalid",
        Rule::Number => "tool.notANumber",
        Rule::Integer => "tool.notAnInteger",
        Rule::Url => "tool.notAUrl",
        Rule::Json => "tool.notJson",
        Rule::Minimum => "tool.tooSmall",
        Rule::Maximum => "tool.tooLarge",
        Rule::ExclusiveMinimum => "tool.notAbove",
        Rule::ExclusiveMaximum => "tool.notBelow",
        Rule::MinLength => "tool.tooShort",
        Rule::MaxLength => "tool.tooLong",
        Rule::MinItems => "tool.tooFew",
        Rule::MaxItems => "tool.tooMany",
        Rule::Pattern => "tool.patternMismatch",
        Rule::Type | Rule::Enum | Rule::Keyword | Rule::Forbidden | Rule::TooComplex => {
            "tool.invalidValue"
        }
    });
    let text = text.replace("{n}", &bound);
    text.replace("{fieldTitle}", &field.title)
}

//! Filling a ticket in, and filing it.

use js_sys::Date;
use leptos::prelude::*;
use sago_core::error::Error;
use sago_core::json::object;
use sago_core::model::{self, NewTicket, ToolCall};
use sago_core::ticket::{Draft, completion};
use sago_core::transcript::Key;
use serde_json::Value;

use super::fields::{Filling, TicketFields};
use super::name_of;
use super::reply::conclude;
use crate::components::controls::{Group, Text};
use crate::components::files::picker::{FileButton, FileChips};
use crate::components::tool_call::form::Form;
use crate::components::tool_call::list::Place;
use crate::driver::js_error;
use crate::widget::{Chat, Picked, chat, label};

#[component]
pub(super) fn TicketForm(
    place: Place,
    form: model::TicketForm,
    allows_files: bool,
    aside: AnyView,
) -> impl IntoView {
    let kept = chat().kept(&place.name(), || {
        let identity = chat().client.identity();
        let known = [
            &chat().settings.ticket_email,
            &identity.email,
            &identity.jwt,
        ]
        .map(String::len);
        let call = place.call();
        let name = name_of(&chat(), &call);
        let prefill = call.ticket.unwrap_or_default();
        Filling::new(name, Draft::prefilled(&form, &prefill, known == [0; 3]))
    });
    let attempt = kept.submission.attempt.clone();
    let filling = StoredValue::new_local(kept);
    let submit = move || {
        let (filling, chat, call) = (filling.get_value(), chat(), place.call());
        if !filling.check() {
            return;
        }
        let mut ticket = filling.draft.borrow().fill(NewTicket::default());
        ticket.files = filling.files.list().iter().map(Picked::upload).collect();
        let work = Box::pin(file(chat, place.answer, call, ticket));
        filling.submission.attempt.run(failure_title, work);
    };
    let files = move || filling.read_value().files.clone();
    let attachments = allows_files.then(|| {
        view! {
            <Group names="ago-ticket-form__files" role="group" label=label("ticket.attachments")>
                <Text names="sg-field-title" text=label("ticket.attachments") />
                <FileChips files />
                <FileButton names="sg-button" files text=label("ticket.selectFile") />
            </Group>
        }
        .into_any()
    });
    view! {
        <Form names="ago-ticket-form ago-toolcall-card" attempt submit aside>
            <Text names="ago-ticket-form__intro" text=label("ticket.useFormToCreateTicket") />
            <TicketFields filling />
            {attachments}
        </Form>
    }
}

fn failure_title(error: &Error) -> &'static str {
    match error.status {
        Some(413) => "ticket.fileTooLarge",
        Some(403) => "ticket.permissionDenied",
        Some(422) => "ticket.validationFailed",
        _ => "ticket.submissionFailed",
    }
}

/// Creates the ticket, then completes the call. Only a failure to create it is an error.
async fn file(chat: Chat, answer: Key, call: ToolCall, mut sent: NewTicket) -> Result<(), Error> {
    sent.conversation_id = chat.conversation_id();
    // One call makes one ticket, across retries, reloads and tabs.
    sent.idempotency_key = name_of(&chat, &call);
    if sent.email.is_empty() {
        sent.email.clone_from(&chat.settings.ticket_email);
    }
    let visitor = chat.client.visitor();
    let created = chat.client.create_ticket(sent.clone()).await;
    let ticket = created.inspect_err(|error| {
        chat.host
            .notify("toolCallForm.onError", &js_error(error.clone()));
    })?;
    if chat.client.visitor() == visitor {
        let now = String::from(Date::new_0().to_iso_string());
        let data = completion(&call, &sent, &ticket, &now);
        let values = values(&sent, &data);
        conclude(&chat, answer, call, data, values).await;
    }
    Ok(())
}

/// What the page's `onSubmitted` is told of the answers.
fn values(sent: &NewTicket, data: &Value) -> Value {
    let mut values = object([("custom_fields", object([]))]);
    for key in ["subject", "typology", "priority", "body", "tag"] {
        values[key] = data[key].clone();
    }
    for field in &sent.custom_fields {
        values["custom_fields"][field.id.as_str()] = field.value.as_str().into();
    }
    if !sent.email.is_empty() {
        values["email"] = sent.email.as_str().into();
    }
    values
}

//! One odd field never costs another.

use sago_core::json::lenient;
use sago_core::model::{NewTicket, TicketForm};
use serde_json::json;

#[test]
fn an_absent_or_null_field_takes_its_default_and_the_later_ones_are_still_read() {
    let given = json!({ "fields": [{ "required": "yes", "id": 7 }], "show_priority": false, "show_body": null, "new": 1 });
    let form: TicketForm = lenient(&given);
    assert_eq!(
        (form.show_subject, form.show_body, form.show_priority),
        (true, true, false)
    );
    assert_eq!(
        (form.fields[0].id.as_str(), form.fields[0].required),
        ("7", false)
    );
    assert_eq!(
        lenient::<TicketForm>(&json!(["not an object"])),
        TicketForm::default()
    );

    let ticket: NewTicket = lenient(&json!({ "idempotencyKey": "k", "files": 1, "subject": {} }));
    assert_eq!(
        (ticket.idempotency_key.as_str(), ticket.subject.as_str()),
        ("k", "")
    );
}

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sago_core::json::lenient;
use sago_core::model::{CustomField, NewTicket, TicketForm};
use sago_core::ticket::{Draft, Fault, accept, is_email};
use serde_json::{Value, json};

fn form() -> TicketForm {
    lenient(&json!({ "id": "help", "show_priority": false, "fields": [
        { "id": "f4", "title": "Terms", "type": "checkbox", "required": true, "position": 5 },
        { "id": "f1", "external_id": "area", "title": "Area", "type": "tagger", "required": true, "position": 1,
          "options": [{ "id": "o1", "name": "Billing", "value": "billing" }, { "id": "o2", "name": "Other" }] },
        { "id": "f2", "title": "Invoice no.", "position": 2,
          "conditional_field_id": "area", "conditional_field_value": "billing" },
        { "id": "f3", "title": "Why", "required": true, "position": 3,
          "conditional_field_id": "f2", "conditional_field_value": "0" },
        { "id": "source", "hidden": true, "required": true, "position": 4 },
    ]}))
}

fn set(draft: &mut Draft, key: &str, value: &str) {
    let index = draft.fields().iter().position(|field| field.key == key);
    draft.set(index.unwrap(), value.into());
}

fn keys(draft: &Draft, picked: Vec<bool>) -> String {
    let fields = draft
        .fields()
        .iter()
        .zip(picked)
        .filter(|(_, picked)| *picked);
    fields
        .map(|(field, _)| field.key.as_str())
        .collect::<Vec<_>>()
        .join(" ")
}

fn shown(draft: &mut Draft, everything: bool) -> String {
    let shown = draft.reveal(everything);
    keys(draft, shown)
}

fn faulty(draft: &Draft) -> String {
    keys(draft, draft.faults().iter().map(Option::is_some).collect())
}

fn answers(ticket: &NewTicket) -> String {
    let answer = |field: &CustomField| format!("{}={}", field.id, field.value);
    ticket
        .custom_fields
        .iter()
        .map(answer)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn each_field_appears_once_the_required_ones_before_it_are_filled() {
    let mut draft = Draft::prefilled(&form(), &Value::Null, true);
    assert_eq!(shown(&mut draft, false), "email subject body");
    assert_eq!(
        shown(&mut draft.clone(), true),
        "email subject typology area f4 body"
    );
    set(&mut draft, "subject", "Help");
    assert_eq!(shown(&mut draft, false), "email subject typology area body");
    set(&mut draft, "area", "billing");
    assert_eq!(
        shown(&mut draft, false),
        "email subject typology area f2 f4 body"
    );
    set(&mut draft, "area", "Other");
    assert_eq!(
        shown(&mut draft, false),
        "email subject typology area f4 body"
    );
}

#[test]
fn a_field_that_has_appeared_stays_while_it_applies() {
    let mut draft = Draft::prefilled(&form(), &json!({"subject": "Help"}), false);
    set(&mut draft, "area", "Other");
    assert_eq!(shown(&mut draft, false), "subject typology area f4 body");
    set(&mut draft, "area", "billing");
    assert_eq!(shown(&mut draft, false), "subject typology area f2 f4 body");
    set(&mut draft, "subject", "");
    set(&mut draft, "area", "");
    assert_eq!(shown(&mut draft, false), "subject typology area f4 body");
}

#[test]
fn required_fields_count_before_they_show_and_a_checkbox_must_be_ticked() {
    let mut draft = Draft::prefilled(&form(), &Value::Null, false);
    set(&mut draft, "subject", "  ");
    set(&mut draft, "f4", "false");
    assert_eq!(faulty(&draft), "subject area f4 body");
}

#[test]
fn an_abandoned_branch_is_dropped_down_the_chain() {
    let prefill = json!({ "tag": "billing", "custom_fields": { "invoice_no_": 0, "f3": "Lost", "source": "web" } });
    let mut draft = Draft::prefilled(&form(), &prefill, false);
    let sent = |draft: &Draft| answers(&draft.fill(NewTicket::default()));
    assert_eq!(
        sent(&draft),
        "area=billing f2=0 f3=Lost source=web f4=false"
    );
    set(&mut draft, "area", "Other");
    assert_eq!(sent(&draft), "area=Other source=web f4=false");
}

#[test]
fn a_prefill_is_matched_to_the_choices() {
    let prefill = json!({ "priority": "high", "typology": "Rant", "tag": "billing", "email": "a@b.co",
        "custom_fields": { "area": "other" } });
    let ticket = Draft::prefilled(&form(), &prefill, true).fill(NewTicket::default());
    assert_eq!(
        [&ticket.priority, &ticket.typology, &ticket.email],
        ["High", "Question", ""]
    );
    assert_eq!(answers(&ticket), "area=Other f4=false");
}

#[test]
fn a_server_refuses_what_the_form_would() {
    let ticket = |area: &str, body: String| NewTicket {
        body,
        ..lenient(
            &json!({ "subject": "S", "typology": "Task", "customFields": [
            { "id": "area", "value": area }, { "id": "f4", "value": "true" }, { "id": "stray", "value": "x" }] }),
        )
    };
    let fault = |ticket, needs_email| {
        accept(&form(), ticket, needs_email)
            .map(|_| ())
            .map_err(|no| (no.key, no.fault))
    };
    assert_eq!(
        fault(ticket("nope", "B".into()), false),
        Err(("area".into(), Fault::NotAChoice))
    );
    assert_eq!(
        fault(ticket("Other", "B".into()), true),
        Err(("email".into(), Fault::Missing))
    );
    assert_eq!(
        fault(ticket("Other", "é".repeat(65_536)), false),
        Err(("body".into(), Fault::TooLong))
    );
    let accepted = accept(&form(), ticket("Other", "é".repeat(65_535)), false).unwrap();
    assert_eq!(answers(&accepted), "area=Other f4=true");
}

#[test]
fn email_addresses() {
    for good in [
        "a@b.co",
        "first.last+tag@mail.example.org",
        "ü@bücher.de",
        "a@пример.рф",
    ] {
        assert!(is_email(good), "{good}");
    }
    for bad in [
        "a", "@b.co", "a@b", "a@b.c", "a@.co", "a@b..co", "a b@c.de", "a@b@c.de", "a@b.c0",
    ] {
        assert!(!is_email(bad), "{bad}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    /// Conditions may point anywhere, cycles included.
    #[test]
    fn every_fault_can_be_seen_and_a_faultless_draft_is_fully_shown_and_accepted(
        fields in prop::collection::vec((0..9usize, any::<[bool; 3]>(), 0..4u8), 0..7),
    ) {
        let definitions: Vec<_> = fields.iter().enumerate().map(|(id, (parent, [required, hidden, _], position))| json!({
            "id": id, "conditional_field_id": parent, "conditional_field_value": "x",
            "required": required, "hidden": hidden, "position": position,
        })).collect();
        let form: TicketForm = lenient(&json!({ "fields": definitions }));
        let mut draft = Draft::prefilled(&form, &json!({ "subject": "S", "body": "B" }), false);
        for (id, (_, [_, _, filled], _)) in fields.iter().enumerate() {
            set(&mut draft, &id.to_string(), if *filled { "x" } else { "" });
        }
        if faulty(&draft).is_empty() {
            prop_assert_eq!(draft.clone().reveal(false), draft.clone().reveal(true));
        }
        for (fault, shown) in draft.faults().iter().zip(draft.reveal(true)) {
            prop_assert!(fault.is_none() || shown);
        }
        let verdict = accept(&form, draft.fill(NewTicket::default()), false);
        prop_assert_eq!(verdict.is_ok(), faulty(&draft).is_empty());
    }
}

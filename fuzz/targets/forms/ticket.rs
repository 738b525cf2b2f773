//! Conditions may form chains and cycles. The widget and the server must agree on every draft.

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use sago_core::model::{NewTicket, TicketField, TicketFieldOption, TicketForm};
use sago_core::ticket::{Control, Draft, accept};
use serde_json::json;

use crate::{NAMES, list, text};

pub fn check(input: &mut Unstructured) -> Result<()> {
    let names = &NAMES[..input.int_in_range(0..=NAMES.len())?];
    let form = TicketForm {
        show_subject: input.arbitrary()?,
        show_body: input.arbitrary()?,
        show_priority: input.arbitrary()?,
        show_typology: input.arbitrary()?,
        fields: names
            .iter()
            .map(|id| field(input, id))
            .collect::<Result<_>>()?,
        ..TicketForm::default()
    };
    let needs_email = input.arbitrary()?;
    let prefill =
        json!({"subject": text(input)?, "tag": text(input)?, "custom_fields": {"a": text(input)?}});
    let mut draft = Draft::prefilled(&form, &prefill, needs_email);
    loop {
        check_draft(&form, &draft, needs_email);
        if input.is_empty() {
            return Ok(());
        }
        let index = input.choose_index(draft.fields().len())?;
        let field = &draft.fields()[index];
        let value = match field.control {
            Control::Select => input.choose(&field.choices)?.value.clone(),
            Control::Checkbox => input.arbitrary::<bool>()?.to_string(),
            Control::Text | Control::LongText => text(input)?,
        };
        draft.reveal(false);
        if draft.clone().reveal(true)[index] {
            draft.set(index, value);
        }
    }
}

fn check_draft(form: &TicketForm, draft: &Draft, needs_email: bool) {
    let (applicable, faults) = (draft.applicable(), draft.faults());
    let [so_far, shown] = [false, true].map(|everything| draft.clone().reveal(everything));
    for (index, field) in draft.fields().iter().enumerate() {
        if let Some(custom) = form.fields.iter().find(|custom| custom.id == field.key) {
            assert_eq!(applicable[index], applies(form, draft, custom, NAMES.len()));
        }
        assert!(
            faults[index].is_none() || shown[index],
            "a fault that nobody can mend"
        );
        assert!(!so_far[index] || shown[index]);
    }
    let sent = draft.fill(NewTicket::default());
    let verdict = accept(form, sent.clone(), needs_email);
    assert_eq!(verdict.is_ok(), faults.iter().all(Option::is_none));
    if let Ok(accepted) = verdict {
        assert_eq!(format!("{accepted:?}"), format!("{sent:?}"));
    }
}

/// The rule, written plainly. A chain longer than the form is a cycle, in which nothing applies.
fn applies(form: &TicketForm, draft: &Draft, field: &TicketField, hops: usize) -> bool {
    let is_parent = |other: &&TicketField| Some(&other.id) == field.conditional_field_id.as_ref();
    let Some(parent) = form.fields.iter().find(is_parent) else {
        return true;
    };
    let answered = draft
        .fields()
        .iter()
        .find(|it| it.key == parent.id)
        .unwrap();
    let holds = match field.conditional_field_value.as_deref() {
        None | Some("") => answered.is_filled(),
        Some(value) => answered.answer() == value,
    };
    holds && hops > 0 && applies(form, draft, parent, hops - 1)
}

fn field(input: &mut Unstructured, id: &str) -> Result<TicketField> {
    let option = |input: &mut Unstructured| {
        Ok(TicketFieldOption {
            id: "option".into(),
            value: Some(text(input)?),
            default: input.arbitrary()?,
            ..TicketFieldOption::default()
        })
    };
    let parent = *input.choose(NAMES)?;
    Ok(TicketField {
        id: id.into(),
        kind: Some((*input.choose(&["text", "checkbox", "tagger"])?).into()),
        required: input.arbitrary()?,
        hidden: input.ratio(1, 4)?,
        position: input.int_in_range(0..=3)?.into(),
        options: list(input, 3, option)?,
        conditional_field_id: input.ratio(3, 4)?.then(|| parent.into()),
        conditional_field_value: Some(text(input)?),
        ..TicketField::default()
    })
}

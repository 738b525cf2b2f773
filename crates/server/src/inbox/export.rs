//! The inbox's lists as CSV.

use axum::extract::Query;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use sago_core::json;
use sago_core::model::{CustomField, Timestamp};
use serde::Serialize;

use super::listing::Listing;
use super::session::Operator;
use crate::clock::format_iso;
use crate::error::{ApiError, Result};
use crate::store::{Db, Filter, StoredMessage};

pub async fn tickets(operator: Operator, Query(listing): Query<Listing>) -> Result<Response> {
    let columns = "id,created_at,status,visitor,email,email_verified,subject,body,priority,typology,custom_fields,files,conversation_id";
    export(&operator, &listing, columns, |db, filter, sheet| {
        for ticket in db.list_tickets(filter)? {
            let files = db.list_ticket_files(ticket.id)?;
            let answer = |field: &CustomField| format!("{}: {}", field.id, field.value);
            sheet.add([
                &ticket.id.to_string(),
                &format_iso(ticket.created_at),
                if ticket.closed { "closed" } else { "open" },
                &ticket.owner,
                &ticket.email,
                &ticket.email_verified.to_string(),
                &ticket.subject,
                &ticket.body,
                &ticket.priority,
                &ticket.typology,
                &lines(ticket.custom_fields.iter().map(answer)),
                &lines(files.into_iter().map(|file| file.name)),
                &ticket.conversation_id.unwrap_or_default(),
            ])?;
        }
        Ok(())
    })
    .await
}

pub async fn conversations(operator: Operator, Query(listing): Query<Listing>) -> Result<Response> {
    let columns = "conversation_id,visitor,created_at,role,status,content";
    export(&operator, &listing, columns, |db, filter, sheet| {
        for conversation in db.list_conversations(filter)? {
            for StoredMessage { message, .. } in db.list_messages(&conversation.id)? {
                let created_at = match message.created_at {
                    Timestamp::Iso(time) => time,
                    Timestamp::EpochMs(time) => format_iso(time as i64),
                };
                sheet.add([
                    &conversation.id,
                    &conversation.owner,
                    &created_at,
                    &get_serialized_name(message.role),
                    message.status.as_str(),
                    &message.content,
                ])?;
            }
        }
        Ok(())
    })
    .await
}

pub async fn feedback(operator: Operator, Query(listing): Query<Listing>) -> Result<Response> {
    let columns = "created_at,visitor,conversation_id,rating,reasons,comment,answer";
    export(&operator, &listing, columns, |db, filter, sheet| {
        db.list_feedback(filter)?.iter().try_for_each(|given| {
            sheet.add([
                &format_iso(given.created_at),
                &given.owner,
                &given.conversation_id,
                &get_serialized_name(given.feedback.rating),
                &given.feedback.reasons.join(" "),
                &given.feedback.comment,
                &given.answer,
            ])
        })
    })
    .await
}

pub async fn forms(operator: Operator, Query(listing): Query<Listing>) -> Result<Response> {
    let columns = "id,created_at,visitor,form,values";
    export(&operator, &listing, columns, |db, filter, sheet| {
        db.list_submissions(filter)?.iter().try_for_each(|form| {
            sheet.add([
                &form.id.to_string(),
                &format_iso(form.created_at),
                &form.owner,
                &form.form,
                &json::text(&form.values),
            ])
        })
    })
    .await
}

async fn export(
    operator: &Operator,
    listing: &Listing,
    columns: &'static str,
    fill: fn(&Db, &Filter, &mut CsvWriter) -> Result<()>,
) -> Result<Response> {
    let filter = Filter {
        offset: 0,
        limit: i64::MAX,
        ..listing.filter()
    };
    let csv = operator.store.snapshot(move |db| {
        let mut sheet = CsvWriter::new(columns);
        fill(db, &filter, &mut sheet)?;
        sheet.0.into_inner().map_err(ApiError::internal)
    });
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment"),
    ];
    Ok((headers, csv.await?).into_response())
}

struct CsvWriter(csv::Writer<Vec<u8>>);

impl CsvWriter {
    fn new(columns: &str) -> Self {
        // Excel needs the byte order mark to read UTF-8.
        let start = format!("\u{FEFF}{columns}\r\n").into_bytes();
        let mut dialect = csv::WriterBuilder::new();
        dialect
            .terminator(csv::Terminator::CRLF)
            .quote_style(csv::QuoteStyle::Always);
        Self(dialect.from_writer(start))
    }

    fn add<const N: usize>(&mut self, cells: [&str; N]) -> Result<()> {
        self.0
            .write_record(cells.map(escape_formula))
            .map_err(ApiError::internal)
    }
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn escape_formula(cell: &str) -> String {
    const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    match cell.trim_start().starts_with(SIGNS) {
        true => format!("'{cell}"),
        false => cell.to_owned(),
    }
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

fn get_serialized_name(variant: impl Serialize) -> String {
    json::text(&variant).replace('"', "")
}

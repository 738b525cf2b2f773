//! Whether Jekyll, Hugo or Docusaurus would publish a page, according to its front matter and name.

use std::path::Path;

use time::format_description::BorrowedFormatItem;
use time::macros::format_description;
use time::parsing::Parsed;
use time::{Date, Time, UtcOffset};

/// A key of the front matter in lower case, and its value as text.
pub type Field = (String, String);

/// `2030-12-31`, `31 Dec 2030` or `December 31, 2030`, with an optional weekday, time and offset.
const DATE_FORMAT: &[BorrowedFormatItem] = format_description!(
    version = 2,
    "[optional [[weekday repr:short], ]]\
     [first [[year]-[month padding:none]-[day padding:none]]\
     [[day padding:none] [first [[month repr:long]][[month repr:short]]] [year]]\
     [[first [[month repr:long]][[month repr:short]]] [day padding:none][optional [,]] [year]]]\
     [optional [[first [T][t][ ]][hour padding:none]:[minute][optional [:[second]]]]]\
     [optional [.[subsecond]]][optional [ ]]\
     [optional [[offset_hour sign:mandatory][optional [:]][optional [[offset_minute]]]]]"
);

#[derive(Default)]
pub struct Publication {
    /// Why the page is unpublished, as text for the log.
    pub exclusion: Option<String>,
    /// The earliest of the page's dates that is still in the future.
    pub valid_until: Option<i64>,
}

impl Publication {
    /// `now` is in milliseconds since 1970.
    pub fn evaluate(fields: &[Field], path: &Path, now: i64) -> Self {
        let mut publication = Self::default();
        // `date` stands in for a missing publication date, and a Jekyll post's name for both.
        let has_key = |keys: &[&str]| fields.iter().any(|(key, _)| keys.contains(&key.as_str()));
        let has_publish_date = has_key(&["publishdate", "pubdate"]);
        let post_date = get_post_date(path).filter(|_| !has_key(&["date"]));
        let fields = fields
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()));

        for (key, value) in fields.chain(post_date.map(|date| ("date", date))) {
            let is_expiry = matches!(key, "expirydate" | "unpublishdate");
            let is_schedule = is_expiry || matches!(key, "publishdate" | "pubdate");
            let is_date = is_schedule || !has_publish_date && matches!(key, "date" | "published");
            let cause = match (key, parse_flag(value), parse_date(value)) {
                ("draft", Some(true), _) => "it is a draft".into(),
                ("unlisted", Some(true), _) => "it is unlisted".into(),
                ("published", Some(false), _) => "it has `published: false`".into(),
                (_, _, Some(time)) if is_date => {
                    if time > now && publication.valid_until.is_none_or(|until| time < until) {
                        publication.valid_until = Some(time);
                    }
                    match (is_expiry, time > now) {
                        (true, false) => format!("its `{key}` {value} has passed"),
                        (false, true) => format!("its `{key}` {value} is in the future"),
                        _ => continue,
                    }
                }
                _ if is_schedule && !value.is_empty() => {
                    format!("its `{key}` {value:?} is not a date such as 2030-12-31T09:00:00Z")
                }
                _ => continue,
            };
            publication.exclusion.get_or_insert(cause);
        }
        publication
    }
}

/// Whether `key` exists only to control publication. `date` also has other uses.
pub fn is_publication_key(key: &str) -> bool {
    matches!(
        key,
        "draft"
            | "unlisted"
            | "published"
            | "publishdate"
            | "pubdate"
            | "expirydate"
            | "unpublishdate"
    )
}

/// The date that begins the name of a file under `_posts`.
fn get_post_date(path: &Path) -> Option<&str> {
    let date = path.file_name()?.to_str()?.get(.."YYYY-MM-DD".len())?;
    path.iter().any(|part| part == "_posts").then_some(date)
}

fn parse_flag(value: &str) -> Option<bool> {
    let word = value.split(|c: char| !c.is_alphanumeric()).next()?;
    match word.to_ascii_lowercase().as_str() {
        "true" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// Milliseconds since 1970. The time defaults to midnight, and the offset to UTC.
fn parse_date(value: &str) -> Option<i64> {
    let mut parsed = Parsed::new();
    let rest = parsed.parse_items(value.as_bytes(), DATE_FORMAT).ok()?;
    if !matches!(rest, b"" | b"Z" | b"z" | b"UTC" | b"GMT") {
        return None;
    }
    let time = Time::try_from(parsed).unwrap_or(Time::MIDNIGHT);
    let offset = UtcOffset::try_from(parsed).unwrap_or(UtcOffset::UTC);
    let moment = Date::try_from(parsed)
        .ok()?
        .with_time(time)
        .assume_offset(offset);
    Some(moment.unix_timestamp() * 1000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_parsed_in_each_generators_format() {
        const NOON: i64 = 1_893_499_200_000;
        for (value, expected) in [
            ("2030-01-01", Some(NOON - 12 * 3_600_000)),
            ("2030-1-1 12:00", Some(NOON)),
            ("2030-01-01T12:00:00Z", Some(NOON)),
            ("2030-01-01T12:00:00.250", Some(NOON)),
            ("2030-01-01T06:30:00-05:30", Some(NOON)),
            ("2030-01-01 13:00:00 +0100", Some(NOON)),
            ("2030-01-01 12:00:00 UTC", Some(NOON)),
            ("Jan 01 2030", Some(NOON - 12 * 3_600_000)),
            ("January 1, 2030 12:00", Some(NOON)),
            ("1 Jan 2030 12:00", Some(NOON)),
            ("Tue, 01 Jan 2030 12:00:00 GMT", Some(NOON)),
            ("2030-02-30", None),
            ("2030-01-01 noon", None),
            ("next week", None),
        ] {
            assert_eq!(parse_date(value), expected, "{value}");
        }
    }

    #[test]
    fn a_page_is_published_from_its_publish_date_until_its_expiry_date() {
        let fields = [
            ("expirydate", "1970-01-01 00:00:09"),
            ("publishdate", "1970-01-01 00:00:05"),
        ]
        .map(|(key, value)| (key.to_owned(), value.to_owned()));
        for (now, is_published, valid_until) in [
            (4999, false, Some(5000)),
            (5000, true, Some(9000)),
            (8999, true, Some(9000)),
            (9000, false, None),
        ] {
            let publication = Publication::evaluate(&fields, Path::new("a.md"), now);
            assert_eq!(publication.exclusion.is_none(), is_published, "{now}");
            assert_eq!(publication.valid_until, valid_until, "{now}");
        }
    }
}

//! The YAML, TOML or JSON at the top of a page, in any format.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::publication::{Field, is_publication_key};

#[derive(Default, Deserialize)]
pub struct FrontMatter {
    #[serde(alias = "Title", alias = "TITLE")]
    pub title: Option<String>,
    #[serde(alias = "Url", alias = "URL")]
    pub url: Option<String>,
    /// The other keys that have a scalar value.
    #[serde(flatten, deserialize_with = "deserialize_fields")]
    pub fields: Vec<Field>,
    /// Why it had to be read line by line.
    #[serde(skip)]
    pub error: Option<String>,
}

impl FrontMatter {
    /// Returns the rest of the page too.
    pub fn split(page: &str) -> (Self, &str) {
        if page.trim_start().starts_with('{') {
            return Self::split_json(page);
        }
        let (fence, rest) = page.trim_start().split_once('\n').unwrap_or_default();
        let fence = fence.trim_end();
        if !matches!(fence, "---" | "+++") {
            return (Self::default(), page);
        }
        let Some((block, body)) = split_at_fence(rest, fence) else {
            return (Self::scan_publication_keys(get_first_paragraph(rest)), page);
        };
        // With a blank line after it, the fence may be a rule above the page's own text.
        let may_be_rule = block.lines().next().is_some_and(|it| it.trim().is_empty());
        match Self::parse(block, fence) {
            Ok(parsed) if !may_be_rule || parsed.has_known_key() => (parsed, body),
            Err(error) if !may_be_rule => {
                let error = error.lines().next().map(str::to_owned);
                (
                    Self {
                        error,
                        ..Self::parse_lines(block)
                    },
                    body,
                )
            }
            _ => (Self::scan_publication_keys(block), page),
        }
    }

    /// Hugo's JSON front matter has no fence, so an object with no known key is the page's text.
    fn split_json(page: &str) -> (Self, &str) {
        let mut objects = serde_json::Deserializer::from_str(page).into_iter::<Self>();
        match objects.next() {
            Some(Ok(parsed)) if parsed.has_known_key() => (parsed, &page[objects.byte_offset()..]),
            Some(Ok(parsed)) => (parsed, page),
            _ => {
                let lines = get_first_paragraph(page).replace(['{', ',', '}'], "\n");
                (Self::scan_publication_keys(&lines), page)
            }
        }
    }

    fn has_known_key(&self) -> bool {
        self.title.is_some()
            || self.url.is_some()
            || self.fields.iter().any(|(key, _)| is_publication_key(key))
    }

    fn parse(block: &str, fence: &str) -> Result<Self, String> {
        match fence {
            "+++" => toml::from_str(block).map_err(|error| error.message().to_owned()),
            _ => serde_saphyr::from_str(block)
                .map(Option::unwrap_or_default)
                .map_err(|error| error.to_string()),
        }
    }

    /// People write `title: Setup: first steps`, which is not YAML, and mean it as it stands.
    fn parse_lines(block: &str) -> Self {
        // An author or an image has a title and a URL too, indented or in a table.
        let find_top_level = |expected: &str| {
            let lines = block.lines().take_while(|line| !line.starts_with('['));
            let mut fields = lines
                .filter(|line| !line.starts_with([' ', '\t']))
                .filter_map(parse_line);
            fields.find_map(|(key, value)| (key == expected).then_some(value))
        };
        let mut fields = Self::scan_publication_keys(block).fields;
        fields.extend(find_top_level("date").map(|date| ("date".into(), strip_comment(date))));
        Self {
            title: find_top_level("title").map(str::to_owned),
            url: find_top_level("url").map(strip_comment),
            fields,
            error: None,
        }
    }

    /// For `text` that may be malformed front matter: any of its lines can unpublish the page.
    fn scan_publication_keys(text: &str) -> Self {
        let fields = text.lines().filter_map(parse_line);
        Self {
            fields: fields
                .filter(|(key, _)| is_publication_key(key))
                .map(|(key, value)| (key, strip_comment(value)))
                .collect(),
            ..Self::default()
        }
    }
}

fn deserialize_fields<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Field>, D::Error> {
    let to_field = |(key, value): (String, Value)| {
        let text = match value {
            Value::String(text) => text,
            Value::Bool(_) | Value::Number(_) => value.to_string(),
            Value::Object(_) => toml::value::Datetime::deserialize(value).ok()?.to_string(),
            Value::Null | Value::Array(_) => return None,
        };
        Some((key.to_ascii_lowercase(), text))
    };
    Ok(Map::deserialize(deserializer)?
        .into_iter()
        .filter_map(to_field)
        .collect())
}

/// The key in lower case and the value of `key: value` or `key = value`.
fn parse_line(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split_once([':', '='])?;
    Some((strip_quotes(key).to_ascii_lowercase(), strip_quotes(value)))
}

fn strip_quotes(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

fn strip_comment(value: &str) -> String {
    strip_quotes(value.split(" #").next().unwrap_or_default()).to_owned()
}

fn get_first_paragraph(text: &str) -> &str {
    text.trim_start().split("\n\n").next().unwrap_or_default()
}

fn split_at_fence<'a>(text: &'a str, fence: &str) -> Option<(&'a str, &'a str)> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if line.trim_end() == fence || (fence, line.trim_end()) == ("---", "...") {
            return Some((&text[..start], &text[start + line.len()..]));
        }
        start += line.len();
    }
    None
}

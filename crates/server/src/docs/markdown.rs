//! Reading and writing the Markdown that pages are stored in.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeStream};

const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

pub fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, DIALECT)
}

pub fn write<'a>(events: impl IntoIterator<Item = Event<'a>>) -> String {
    let mut markdown = String::new();
    let events = TextMergeStream::new(events.into_iter());
    let _ = pulldown_cmark_to_cmark::cmark(events, &mut markdown, DIALECT);
    markdown.trim_matches('\n').to_owned()
}

/// Markdown that shows plain text as it is. An indented paragraph becomes code, to keep its layout.
pub fn from_text(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let is_indented = |line: &&str| line.starts_with("    ") || line.starts_with('\t');
    let mut markdown = String::new();
    for paragraph in lines.split(|line| line.is_empty()) {
        let is_code = paragraph.iter().all(is_indented);
        for line in paragraph {
            for c in if is_code { line } else { line.trim_start() }.chars() {
                if !is_code && c.is_ascii_punctuation() {
                    markdown.push('\\');
                }
                markdown.push(c);
            }
            markdown.push('\n');
        }
        markdown.push('\n');
    }
    markdown
}

pub fn nesting(event: &Event) -> isize {
    match event {
        Event::Start(_) => 1,
        Event::End(_) => -1,
        _ => 0,
    }
}

/// The words of some events, without their markup.
pub fn plain<'a>(events: impl IntoIterator<Item = &'a Event<'a>>) -> String {
    let get_text = |event: &'a Event| match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) => text,
        Event::SoftBreak | Event::HardBreak => " ",
        Event::End(TagEnd::Paragraph | TagEnd::TableCell | TagEnd::Item) => " ",
        Event::Start(Tag::List(_)) => " ",
        _ => "",
    };
    events.into_iter().map(get_text).collect()
}

pub fn first_heading(markdown: &str) -> Option<String> {
    let heading: Vec<_> = parser(markdown)
        .skip_while(|event| !matches!(event, Event::Start(Tag::Heading { .. })))
        .take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))))
        .collect();
    let title = plain(&heading);
    (!title.is_empty()).then_some(title)
}

/// A heading's anchor, as GitHub and most site generators make it.
pub fn anchor(heading: &str) -> String {
    let is_anchor_char = |c: &char| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_');
    let text: String = heading.trim().chars().filter(is_anchor_char).collect();
    text.to_lowercase().replace(' ', "-")
}

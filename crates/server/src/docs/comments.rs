//! Removes the comments of HTML, MDX and Liquid, which authors do not write for visitors.

use std::cell::LazyCell;
use std::ops::Range;

use super::format::Format;
use super::layout::{Layout, contains_offset};
use super::liquid;

const HTML: &str = "<!--";
const MDX: &str = "{/*";
/// In the middle of a line, this is more likely an empty block of JavaScript.
const SPACED_MDX: &str = "{ /*";
const LIQUID: &str = "{%";

/// Removes the comments that are not inside backticks or a fence. Jekyll runs Liquid on a page
/// that `has_front_matter`, so there Liquid's comments are removed from fences too.
pub fn strip(source: &str, format: Format, has_front_matter: bool) -> String {
    let openers: &[_] = match format {
        // The HTML parser drops HTML's comments.
        Format::Html => &[LIQUID],
        Format::Markdown | Format::Text => &[HTML, MDX, SPACED_MDX, LIQUID],
    };
    let mut output = String::new();
    let mut rest = source;
    while !rest.is_empty() {
        rest = strip_with_one_layout(rest, openers, has_front_matter, &mut output);
    }
    output
}

/// Appends `markdown` to `output` without its comments. The parser may take a fence or a tag inside
/// a comment to continue after it; the text from there on is then returned, to be parsed again.
fn strip_with_one_layout<'a>(
    markdown: &'a str,
    openers: &[&str],
    has_front_matter: bool,
    output: &mut String,
) -> &'a str {
    let layout = LazyCell::new(|| Layout::of(markdown));
    let (mut copied, mut raw_end) = (0, 0);
    for (start, _) in markdown.match_indices(['<', '{']) {
        let Some(&opener) = openers
            .iter()
            .find(|opener| markdown[start..].starts_with(*opener))
        else {
            continue;
        };
        let is_fenced = contains_offset(&layout.fenced, start);
        let is_code =
            layout.is_in_code(start) && !(opener == LIQUID && has_front_matter && is_fenced);
        if start < copied || is_code || markdown[..start].ends_with('\\') {
            continue;
        }
        let end = match opener {
            LIQUID if start < raw_end => None,
            LIQUID => match liquid::parse_tag(markdown, start) {
                Some(("#", end)) => Some(end),
                // An unclosed comment hides the rest of the page, unless prose only mentions the tag.
                Some(("comment", body_start)) => {
                    liquid::find_block_end(markdown, "comment", body_start)
                        .or(is_line_start(markdown, start).then_some(markdown.len()))
                }
                Some(("raw", body_start)) => {
                    raw_end = liquid::find_block_end(markdown, "raw", body_start).unwrap_or(0);
                    None
                }
                _ => None,
            },
            _ => find_comment_end(markdown, &layout, start, opener),
        };
        let Some(end) = end else { continue };
        *output += &markdown[copied..start];
        copied = end;
        // Spaces left at the start of a line could make code of it.
        if output.is_empty() || output.ends_with([' ', '\n']) {
            copied = markdown.len() - markdown[end..].trim_start_matches([' ', '\t']).len();
        }
        let is_html_left_open =
            contains_offset(&layout.html, end) && !contains_offset(&layout.html, start);
        if !is_fenced && (layout.is_in_code(end) || is_html_left_open) {
            return &markdown[copied..];
        }
    }
    *output += &markdown[copied..];
    ""
}

/// The end of the comment that the HTML or MDX `opener` begins at `start`, or `None` if prose only mentions it.
fn find_comment_end(markdown: &str, layout: &Layout, start: usize, opener: &str) -> Option<usize> {
    let is_html = opener == HTML && contains_offset(&layout.html, start);
    if is_html || is_line_start(markdown, start) {
        let closer = find_closers(markdown, start, opener).next();
        // A browser hides all that follows an unclosed comment.
        return closer
            .map(|closer| closer.end)
            .or(is_html.then_some(markdown.len()));
    }
    if opener == SPACED_MDX {
        return None;
    }
    // A closer after an opener on a later line belongs to that opener, and one in a fence to the code.
    let line_end = markdown[start..]
        .find('\n')
        .map_or(markdown.len(), |length| start + length);
    let limit = markdown[line_end..]
        .find(opener)
        .map_or(markdown.len(), |length| line_end + length);
    let follows_fence = |index| {
        ["```", "~~~"]
            .iter()
            .any(|fence| get_text_before(markdown, index).ends_with(fence))
    };
    let closer = find_closers(&markdown[..limit], start, opener).find(|closer| {
        !contains_offset(&layout.fenced, closer.start) || follows_fence(closer.start)
    })?;
    // In a later paragraph, `-->` with text on both sides is an arrow.
    let is_closer = opener != HTML
        || !markdown[start..closer.start].contains("\n\n")
        || is_line_start(markdown, closer.start)
        || follows_fence(closer.start)
        || markdown[closer.end..]
            .lines()
            .next()
            .is_none_or(|rest| rest.trim().is_empty());
    is_closer.then_some(closer.end)
}

/// The byte range of each `-->` or `*/}` after the `opener` at `start`.
fn find_closers(markdown: &str, start: usize, opener: &str) -> impl Iterator<Item = Range<usize>> {
    // `<!-->` is a whole comment.
    let offset = start + 2;
    let mark = if opener == HTML { "-->" } else { "*/" };
    markdown[offset..]
        .match_indices(mark)
        .filter_map(move |(index, _)| {
            let mut rest = &markdown[offset + index + mark.len()..];
            if opener != HTML {
                rest = rest.trim_start().strip_prefix('}')?;
            }
            Some(offset + index..markdown.len() - rest.len())
        })
}

fn get_text_before(markdown: &str, index: usize) -> &str {
    markdown[..index].trim_end_matches([' ', '\t'])
}

fn is_line_start(markdown: &str, index: usize) -> bool {
    let before = get_text_before(markdown, index);
    before.is_empty() || before.ends_with('\n')
}

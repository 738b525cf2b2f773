//! The part of a conversation that one request carries, and how it shrinks after a rejection.

use sago_ag_ui::{Body, Message, Part, PartKind, Role};

use crate::agent::attachments::get_text_file;

/// The text files of one message displace older turns up to this fraction of `history_chars`.
const FILE_SHARE: usize = 4;

#[derive(Clone, Copy)]
pub struct Limits {
    pub history_chars: usize,
    /// How many messages, from the latest with an image, keep their images.
    pub image_messages: usize,
}

pub struct Window<'a> {
    /// The latest turns that fit, and always the last one.
    pub messages: &'a [Message],
    /// Each text file is truncated to this length.
    pub max_file_chars: usize,
    /// The images of the messages before this index are withheld.
    pub first_image_index: usize,
    /// The size of the text, after truncation.
    pub char_count: usize,
    /// How many messages keep their images.
    pub image_messages: usize,
}

impl<'a> Window<'a> {
    pub fn select(messages: &'a [Message], limits: Limits) -> Self {
        let file_reserve = limits.history_chars / FILE_SHARE;
        let (mut total, mut start) = (0, None);
        for (index, message) in messages.iter().enumerate().rev() {
            total += count_text_chars(message)
                + list_file_sizes(message).sum::<usize>().min(file_reserve);
            if total > limits.history_chars && start.is_some() {
                break;
            }
            if message.role() == Role::User {
                start = Some(index);
            }
        }
        let messages = &messages[start.unwrap_or(0)..];

        let text_chars: usize = messages.iter().map(count_text_chars).sum();
        let mut file_sizes: Vec<_> = messages.iter().flat_map(list_file_sizes).collect();
        let file_budget = limits
            .history_chars
            .saturating_sub(text_chars)
            .max(file_reserve);
        let max_file_chars = divide_budget(&mut file_sizes, file_budget);
        let file_chars: usize = file_sizes
            .iter()
            .map(|&size| size.min(max_file_chars))
            .sum();

        let has_image = |&index: &usize| list_parts(&messages[index]).iter().any(is_image);
        let with_images: Vec<_> = (0..messages.len())
            .rev()
            .filter(has_image)
            .take(limits.image_messages)
            .collect();
        Self {
            messages,
            max_file_chars,
            first_image_index: with_images.last().copied().unwrap_or(messages.len()),
            char_count: text_chars + file_chars,
            image_messages: with_images.len(),
        }
    }
}

/// The parts of a visitor's message.
pub fn list_parts(message: &Message) -> &[Part] {
    match &message.body {
        Body::User { content } => content.parts(),
        _ => &[],
    }
}

pub fn is_image(part: &Part) -> bool {
    matches!(part.kind, PartKind::Image { .. })
}

fn list_file_sizes(message: &Message) -> impl Iterator<Item = usize> {
    let files = list_parts(message).iter().filter_map(get_text_file);
    files.map(|(_, text)| text.chars().count())
}

/// The size of `message` without its text files.
fn count_text_chars(message: &Message) -> usize {
    let arguments = message
        .tool_calls()
        .iter()
        .map(|call| call.function.arguments.len());
    let text_chars = match list_parts(message) {
        [] => message.text().chars().count(),
        parts => (parts.iter().filter(|part| get_text_file(part).is_none()))
            .map(|part| match &part.kind {
                PartKind::Text { text } => text.chars().count(),
                _ => 0,
            })
            .sum(),
    };
    text_chars + arguments.sum::<usize>()
}

/// The largest limit for each of `sizes` that keeps their sum within `budget`.
fn divide_budget(sizes: &mut [usize], mut budget: usize) -> usize {
    sizes.sort_unstable();
    for (index, &size) in sizes.iter().enumerate() {
        let share = budget / (sizes.len() - index);
        if size > share {
            return share;
        }
        budget -= size;
    }
    usize::MAX
}

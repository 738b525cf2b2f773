//! The comment and raw tags of Liquid, the template language that Jekyll runs before Markdown.

/// The name and end of the `{% name … %}` at `start`. An inline comment has the name `#`.
pub fn parse_tag(source: &str, start: usize) -> Option<(&str, usize)> {
    let (content, rest) = source[start..].strip_prefix("{%")?.split_once("%}")?;
    let content = content.trim_matches('-').trim();
    let name = match content.starts_with('#') {
        true => "#",
        false => content.split_whitespace().next()?,
    };
    Some((name, source.len() - rest.len()))
}

/// The end of the tag that closes the block `name`, whose body begins at `body_start`. Blocks nest.
pub fn find_block_end(source: &str, name: &str, body_start: usize) -> Option<usize> {
    let mut depth = 1;
    source[body_start..]
        .match_indices("{%")
        .find_map(|(index, _)| {
            let (tag, end) = parse_tag(source, body_start + index)?;
            depth += i32::from(tag == name) - i32::from(tag.strip_prefix("end") == Some(name));
            (depth == 0).then_some(end)
        })
}

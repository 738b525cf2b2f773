//! The slug of a page: its path as a site generator publishes it.

/// A path without its ending. An index stands for its directory.
pub fn slug(path: &str) -> &str {
    without_index(path.rsplit_once('.').map_or(path, |(stem, _)| stem))
}

pub fn without_index(stem: &str) -> &str {
    let (directory, name) = stem.rsplit_once('/').unwrap_or(("", stem));
    match name.to_ascii_lowercase().as_str() {
        "index" | "_index" | "readme" => directory,
        _ => stem,
    }
}

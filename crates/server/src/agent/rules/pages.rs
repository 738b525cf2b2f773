//! Which page the visitor means.

use sago_core::functions::NAVIGATE;
use sago_core::json::Object;

use super::words::Words;
use super::{Page, Step};

/// A page that is named wins. One that is only described needs a verb such as "show", unless the
/// open page has no use for the words.
pub fn choose<'a>(page: &Page<'a>, input_words: &Words, is_usable_here: bool) -> Option<Step<'a>> {
    let tool = page.tool(NAVIGATE)?;
    let may_leave = !is_usable_here || input_words.affirms("show open go browse find see");
    let current = page.fact("Current page").unwrap_or_default();
    let ranked = listed(&tool.description).filter_map(|(name, description)| {
        let is_named = input_words
            .find(name)
            .is_some_and(|at| !input_words.is_negated(at.start));
        let overlap = input_words.overlap(description);
        let rank = (is_named, overlap, current["page"] == name);
        (is_named || (may_leave && overlap > 0)).then_some((rank, name))
    });
    let ((_, _, is_open), name) = ranked.max_by_key(|(rank, _)| *rank)?;
    (!is_open).then(|| (tool, Object::from_iter([("page".into(), name.into())])))
}

/// The name and description of each page that needs no further argument.
pub fn listed(description: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = description.lines();
    let pages = lines.filter_map(|line| line.strip_prefix("- \"")?.split_once("\": "));
    pages.filter(|(_, description)| !description.contains("(needs \""))
}

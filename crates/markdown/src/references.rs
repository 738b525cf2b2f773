//! Link definitions, which reach both back and forward across checkpoints.

use std::collections::HashMap;

use unicase::UniCase;

/// One definition can be used many times, so a longer one could multiply the size of the tree.
const MAX_DEFINITION_BYTES: usize = 2048;

#[derive(Default)]
pub struct References(HashMap<String, Label>);

#[derive(Default)]
struct Label {
    first_use: Option<usize>,
    definition: Option<Definition>,
}

#[derive(PartialEq)]
pub struct Definition {
    pub offset: usize,
    pub address: String,
    pub title: String,
}

impl Definition {
    pub fn is_usable(&self) -> bool {
        self.address.len() + self.title.len() <= MAX_DEFINITION_BYTES
    }
}

impl References {
    /// Records a definition, unless an earlier one stands. Returns the first use that it changes.
    pub fn define(&mut self, label: &str, definition: Definition) -> Option<usize> {
        let label = self.label(label);
        let known = label.definition.as_ref();
        if known.is_some_and(|known| known.offset < definition.offset || *known == definition) {
            return None;
        }
        label.definition = Some(definition);
        label.first_use
    }

    pub fn look_up(&mut self, label: &str, offset: usize) -> Option<&Definition> {
        let label = self.label(label);
        label.first_use = Some(label.first_use.map_or(offset, |first| first.min(offset)));
        label.definition.as_ref()
    }

    fn label(&mut self, label: &str) -> &mut Label {
        self.0
            .entry(UniCase::new(label).to_folded_case())
            .or_default()
    }
}

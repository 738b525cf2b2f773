//! A two-way mapping between any names and identifiers that every provider accepts.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_LENGTH: usize = 64;

/// Every alias matches `^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`, and no two names share one.
#[derive(Default)]
pub struct NameMap {
    aliases: HashMap<String, String>,
    originals: HashMap<String, String>,
    /// Numbers the suffixes. It never restarts, so the search for free ones is linear overall.
    collision_count: usize,
}

impl NameMap {
    /// A name that is already an identifier is its own alias, unless an earlier call has taken it.
    pub fn add_names<'a>(&mut self, names: impl IntoIterator<Item = &'a String>) {
        let mut names: Vec<_> = names
            .into_iter()
            .map(|it| (it, to_identifier(it)))
            .collect();
        names.sort_by_key(|(name, identifier)| *name != identifier);
        for (name, identifier) in names {
            if self.aliases.contains_key(name) {
                continue;
            }
            let mut alias = identifier.clone();
            while self.originals.contains_key(&alias) {
                self.collision_count += 1;
                let suffix = format!("_{}", self.collision_count + 1);
                alias = crate::text::take_prefix(&identifier, MAX_LENGTH - suffix.len()).to_owned()
                    + &suffix;
            }
            self.aliases.insert(name.clone(), alias.clone());
            self.originals.insert(alias, name.clone());
        }
    }

    pub fn get_alias(&self, name: &str) -> Option<&str> {
        self.aliases.get(name).map(String::as_str)
    }

    pub fn get_original(&self, alias: &str) -> Option<&str> {
        self.originals.get(alias).map(String::as_str)
    }
}

/// Removes accents, and replaces every other unsupported character with `_`.
pub fn to_identifier(name: &str) -> String {
    let letters = name.nfd().filter(|&c| !is_combining_mark(c));
    let mut identifier: String = letters
        .map(|c| {
            if c.is_ascii_alphanumeric() || c == '-' {
                c
            } else {
                '_'
            }
        })
        .collect();
    if !identifier.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        identifier.insert(0, '_');
    }
    identifier.truncate(MAX_LENGTH);
    identifier
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Few characters, so that identifiers collide, also after truncation.
    const NAME: &str = "(x{62})?[eé_.2語 -]{0,3}|\\PC{0,70}";

    fn is_identifier(name: &str) -> bool {
        (1..=64).contains(&name.len())
            && !name.starts_with(|c: char| c.is_ascii_digit() || c == '-')
            && name
                .bytes()
                .all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

        #[test]
        fn every_alias_is_an_identifier_and_maps_back(first in vec(NAME, 0..30), second in vec(NAME, 0..30)) {
            let mut map = NameMap::default();
            map.add_names(&first);
            map.add_names(&second);
            for name in first.iter().chain(&second) {
                let alias = map.get_alias(name).unwrap();
                prop_assert!(is_identifier(alias), "{alias}");
                prop_assert_eq!(map.get_original(alias), Some(name.as_str()));
            }
            for name in first.iter().filter(|name| is_identifier(name)) {
                prop_assert_eq!(map.get_alias(name), Some(name.as_str()));
            }
        }
    }
}

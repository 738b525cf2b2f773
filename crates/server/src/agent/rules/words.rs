//! A text as words that can be looked for.

use std::ops::Range;

/// The rules read no further, which keeps matching linear in the size of a schema.
const MAX_WORDS: usize = 100;
const SHORT_REPLY_WORDS: usize = 4;
const NEGATIONS: &str = "no not don't dont never without";
const STOP_WORDS: &str = "a an and as at by for i in is it me my of on or that the to with";
/// "One" is left out: it mostly stands for a thing.
const NUMBERS: &str = "two three four five six seven eight nine ten";

pub struct Word<'a> {
    /// As typed, less the punctuation around it.
    pub text: &'a str,
    /// In lower case, less the ending of a plural.
    stem: String,
    ends_clause: bool,
}

impl<'a> Word<'a> {
    fn new(typed: &'a str) -> Self {
        let text = typed.trim_matches(|c: char| !c.is_alphanumeric());
        let mut stem = text.to_lowercase().replace('’', "'");
        if stem.len() > 3 && stem.ends_with('s') {
            stem.pop();
        }
        let ends_clause = typed.ends_with([',', '.', ';', '!', '?']);
        Self {
            text,
            stem,
            ends_clause,
        }
    }

    pub fn is_in(&self, list: &str) -> bool {
        list.split(' ').any(|known| known == self.stem)
    }

    pub fn number(&self) -> Option<f64> {
        let spelled = NUMBERS
            .split(' ')
            .zip(2..)
            .find(|(name, _)| *name == self.stem);
        let digits = self.text.parse().ok().filter(|n: &f64| n.is_finite());
        spelled.map(|(_, number)| f64::from(number)).or(digits)
    }
}

pub struct Words<'a>(pub Vec<Word<'a>>);

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = text.split_whitespace().take(MAX_WORDS).map(Word::new);
        Self(words.filter(|word| !word.text.is_empty()).collect())
    }

    pub fn has(&self, word: &Word) -> bool {
        !word.is_in(STOP_WORDS) && self.0.iter().any(|own| own.stem == word.stem)
    }

    /// How many of the telling words of `text` are here.
    pub fn overlap(&self, text: &str) -> usize {
        Words::new(text)
            .0
            .iter()
            .filter(|word| self.has(word))
            .count()
    }

    /// The word range of the last occurrence of a name such as `maxPrice` or `Blue mug`.
    pub fn find(&self, name: &str) -> Option<Range<usize>> {
        self.find_run(name).or_else(|| self.find_run(&spaced(name)))
    }

    fn find_run(&self, text: &str) -> Option<Range<usize>> {
        let name_words = Words::new(text).0;
        let is_same = |run: &[Word]| run.iter().zip(&name_words).all(|(a, b)| a.stem == b.stem);
        let mut runs = (!name_words.is_empty()).then(|| self.0.windows(name_words.len()))?;
        runs.rposition(is_same)
            .map(|start| start..start + name_words.len())
    }

    /// Whether a negation comes shortly before the word at `index`.
    pub fn is_negated(&self, index: usize) -> bool {
        let before = self.0[..index].iter().rev().take(3);
        before
            .take_while(|word| !word.ends_clause)
            .any(|word| word.is_in(NEGATIONS))
    }

    /// Whether a word of `list` is here, and not negated.
    pub fn affirms(&self, list: &str) -> bool {
        let mut words = self.0.iter().enumerate();
        words.any(|(index, word)| word.is_in(list) && !self.is_negated(index))
    }

    /// The rest of the clause from `start`, as in "the city *is* Lyon".
    pub fn clause_from(&self, start: usize) -> Option<String> {
        let rest = self.0[start..]
            .split_inclusive(|word| word.ends_clause)
            .next()?;
        let rest = rest.iter().skip_while(|word| word.is_in("is to"));
        let texts: Vec<_> = rest
            .take_while(|word| word.stem != "and")
            .map(|word| word.text)
            .collect();
        (!texts.is_empty()).then(|| texts.join(" "))
    }

    pub fn as_short_reply(&self) -> Option<String> {
        let texts: Vec<_> = self.0.iter().map(|word| word.text).collect();
        (1..=SHORT_REPLY_WORDS)
            .contains(&texts.len())
            .then(|| texts.join(" "))
    }
}

/// `maxPrice` and `max_price` as "max price".
pub fn spaced(name: &str) -> String {
    let mut text = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if follows_lower_case && letter.is_uppercase() {
            text.push(' ');
        }
        follows_lower_case = letter.is_lowercase();
        text.push(if letter == '_' { ' ' } else { letter });
    }
    text.to_lowercase()
}

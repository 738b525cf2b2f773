//! Words, for the index and for questions.
//!
//! SQLite splits text at spaces and stems it. Chinese, Japanese, Korean and Thai have no spaces
//! between words, so each pair of neighbouring characters counts as one.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const MAX_QUESTION_CHARS: usize = 1000;
const MAX_TERMS: usize = 24;

/// Words that tell nothing about what is being asked.
const STOP_WORDS: &str = "a about am an and any are as at be been but by can could d did do does doesn \
    don for from get has have hello hey hi how i if in into is isn it its just know ll m me much my \
    need no not of on or our please re s should so some t tell than thanks that the their them then \
    there these they this to us ve want was we were what when where which who why will with would \
    work you your";

pub struct Term {
    /// Safe inside an FTS5 query: it is quoted, and holds only letters and digits.
    pub phrase: String,
    /// Pairs of characters often span two words, so one that matches nothing means nothing.
    pub is_pair: bool,
}

pub fn for_index(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for run in runs(&normalized(text)) {
        for word in words(run) {
            spaced.extend([word, " "]);
        }
    }
    spaced
}

pub fn extract_from_question(question: &str) -> Vec<Term> {
    let question = normalized(crate::text::take_prefix(question, MAX_QUESTION_CHARS));
    let mut all: Vec<&str> = Vec::new();
    for run in runs(&question) {
        let mut words = words(run);
        // The lone last character is in the index only for a question of one character.
        words.truncate(words.len().saturating_sub(1).max(1));
        for word in words {
            if !all.contains(&word) && !STOP_WORDS.split(' ').any(|filler| filler == word) {
                all.push(word);
            }
        }
    }
    // Hiragana alone is mostly grammar.
    let is_grammar = |word: &&str| word.chars().all(|c| ('ぁ'..='ゟ').contains(&c));
    if !all.iter().all(is_grammar) {
        all.retain(|word| !is_grammar(word));
    }
    let term = |word: &str| {
        let is_pair = word.starts_with(is_unspaced);
        let wildcard = if is_pair && word.chars().count() == 1 {
            "*"
        } else {
            ""
        };
        Term {
            phrase: format!("\"{word}\"{wildcard}"),
            is_pair,
        }
    };
    all.into_iter().take(MAX_TERMS).map(term).collect()
}

fn normalized(text: &str) -> String {
    match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.nfkc().collect::<String>().to_lowercase(),
    }
}

/// Stretches of letters and digits, cut where a script with spaces meets one without.
fn runs(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| !c.is_alphanumeric() && (c.is_ascii() || !is_combining_mark(c));
    text.split(is_separator).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let unspaced = is_unspaced(rest.chars().next()?);
            let end = rest.find(|c| is_unspaced(c) != unspaced);
            let run;
            (run, rest) = rest.split_at(end.unwrap_or(rest.len()));
            Some(run)
        })
    })
}

fn words(run: &str) -> Vec<&str> {
    if !run.starts_with(is_unspaced) {
        // The stemmer takes the end of "embed" for a past tense.
        return vec![if matches!(run, "embed" | "embeds") {
            "embedded"
        } else {
            run
        }];
    }
    let pair = |(start, _)| crate::text::take_prefix(&run[start..], 2);
    run.char_indices().map(pair).collect()
}

fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0E00}'..='\u{0E7F}'       // Thai
        | '\u{3005}'..='\u{30FF}'     // kana
        | '\u{3400}'..='\u{9FFF}'     // Han
        | '\u{AC00}'..='\u{D7AF}'     // Hangul
        | '\u{20000}'..='\u{323AF}') // rare Han
}

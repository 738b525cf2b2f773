//! Ranking. The work is bounded however common the question's words are.

use rusqlite::Result;

use super::index::Index;
use super::terms::Term;

const MAX_HITS: usize = 3;
/// A word in this many passages is common: it may narrow a search, but not widen it.
const COMMON: usize = 1500;
/// The most passages that one query scores.
const MAX_SCORED: usize = 3000;
const CANDIDATES: usize = 30;

pub struct SearchMatch {
    pub path: String,
    pub title: String,
    pub url: Option<String>,
    pub trail: String,
    pub heading: String,
    pub markdown: String,
}

struct Word<'a> {
    term: &'a Term,
    /// Where it occurs, in order, up to [`COMMON`] positions.
    passages: Vec<i64>,
}

impl Index {
    pub fn search(&self, terms: &[Term]) -> Result<Vec<SearchMatch>> {
        let mut words = Vec::new();
        for term in terms {
            let passages = self.matching(&term.phrase)?;
            if !passages.is_empty() || !term.is_pair {
                words.push(Word { term, passages });
            }
        }
        // One stray word in common with a long question is chance, unless it is in a heading.
        let needed = if words.len() > 2 { 2 } else { 1 };
        words.retain(|word| !word.passages.is_empty());
        words.sort_by_key(|word| word.passages.len());

        let mut ranked = Vec::new();
        if words.len() >= needed {
            ranked = self.with_all(&words)?;
        }
        if ranked.is_empty() && !words.is_empty() {
            ranked = self.with_some(&words, needed)?;
        }
        if let Some(&(_, best)) = ranked.first()
            && let Some(opening) = self.opening_about(&words)?
        {
            ranked.retain(|&(id, _)| id != opening);
            ranked.insert(0, (opening, best));
        }
        let best = ranked.first().map_or(0.0, |&(_, score)| score);
        let good = ranked.into_iter().filter(|&(_, score)| score >= best / 2.0);
        good.take(MAX_HITS).map(|(id, _)| self.found(id)).collect()
    }

    /// A short question that names a page, and no section, is best answered by that page's opening.
    fn opening_about(&self, words: &[Word]) -> Result<Option<i64>> {
        if words.len() > 2 || words[0].passages.len() >= COMMON {
            return Ok(None);
        }
        let (rarest, all) = (&words[0].term.phrase, join(words, " AND "));
        let page = self.matching(&format!("title: {rarest}"))?;
        let sections = self.matching(&format!("title: {rarest} AND {{title heading}}: ({all})"))?;
        let names_section = words.len() > 1 && !sections.is_empty();
        Ok(page.first().copied().filter(|_| !names_section))
    }

    fn with_all(&self, words: &[Word]) -> Result<Vec<(i64, f64)>> {
        let all = join(words, " AND ");
        // Not every match of common words gets a score, so headings go first.
        if words[0].passages.len() >= COMMON {
            let in_headings = self.ranked(&format!("{{title heading}}: ({all})"))?;
            if !in_headings.is_empty() {
                return Ok(in_headings);
            }
        }
        self.ranked(&all)
    }

    fn with_some(&self, words: &[Word], needed: usize) -> Result<Vec<(i64, f64)>> {
        let mut total = 0;
        let affordable = words.iter().take_while(|word| {
            total += word.passages.len();
            total <= MAX_SCORED
        });
        let rarest = join(&words[..affordable.count()], " OR ");
        let in_headings = self.matching(&format!("{{title heading trail}}: ({rarest})"))?;

        let mut ranked = Vec::new();
        for (id, score) in self.ranked(&rarest)? {
            let has = |word: &&Word| {
                word.passages.len() >= COMMON || word.passages.binary_search(&id).is_ok()
            };
            let matched = words.iter().filter(has).count();
            if matched >= needed || in_headings.binary_search(&id).is_ok() {
                ranked.push((id, score * (matched as f64).sqrt()));
            }
        }
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(ranked)
    }

    fn matching(&self, query: &str) -> Result<Vec<i64>> {
        let sql = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid LIMIT ?";
        let mut statement = self.0.prepare_cached(sql)?;
        let ids = statement.query_map((query, COMMON as i64), |row| row.get(0))?;
        ids.collect()
    }

    fn ranked(&self, query: &str) -> Result<Vec<(i64, f64)>> {
        let sql = "SELECT * FROM (
                       SELECT rowid, -bm25(words, 4, 6, 1, 2) AS score FROM words WHERE words MATCH ? LIMIT ?
                   ) ORDER BY score DESC LIMIT ?";
        let mut statement = self.0.prepare_cached(sql)?;
        let params = (query, MAX_SCORED as i64, CANDIDATES as i64);
        statement.query_map(params, |row| row.try_into())?.collect()
    }

    fn found(&self, id: i64) -> Result<SearchMatch> {
        let sql = "SELECT path, title, url, heading, passages.markdown, trail
                   FROM passages JOIN pages USING (path) WHERE id = ?";
        self.0.prepare_cached(sql)?.query_row([id], |row| {
            Ok(SearchMatch {
                path: row.get(0)?,
                title: row.get(1)?,
                url: row.get(2)?,
                heading: row.get(3)?,
                markdown: row.get(4)?,
                trail: row.get(5)?,
            })
        })
    }
}

fn join(words: &[Word], operator: &str) -> String {
    let phrases: Vec<_> = words.iter().map(|word| word.term.phrase.as_str()).collect();
    phrases.join(operator)
}

//! The search index: a temporary SQLite database, filled afresh at each start.

use rusqlite::{Connection, OptionalExtension, Result};

use super::page::Page;
use super::slug::slug;
use super::{passages, terms};

const SCHEMA: &str = "
    PRAGMA journal_mode = MEMORY;
    PRAGMA cache_size = -32000;
    CREATE TABLE pages (path TEXT PRIMARY KEY, title TEXT, url TEXT, markdown TEXT, slug TEXT);
    CREATE INDEX pages_by_slug ON pages (slug);
    CREATE TABLE passages (id INTEGER PRIMARY KEY, path TEXT, heading TEXT, markdown TEXT, trail TEXT);
    CREATE INDEX passages_by_page ON passages (path);
    CREATE VIRTUAL TABLE words USING fts5(
        title, heading, body, trail, content = '', contentless_delete = 1,
        tokenize = \"porter unicode61 remove_diacritics 2 categories 'L* N* M*'\"
    );";

pub struct Index(pub(super) Connection);

/// A page, with the slow work done before the index is locked.
pub struct Entry {
    page: Page,
    /// Each with the words of its title, heading, body and trail.
    passages: Vec<(passages::Passage, [String; 4])>,
}

impl From<Page> for Entry {
    fn from(page: Page) -> Self {
        let passages = passages::cut(&page.markdown, &page.title)
            .into_iter()
            .map(|passage| {
                let texts = [&page.title, &passage.heading, &passage.text, &passage.trail];
                let words = texts.map(|text| terms::for_index(text));
                (passage, words)
            });
        let passages = passages.collect();
        Self { page, passages }
    }
}

impl Index {
    pub fn new() -> Result<Self> {
        let connection = Connection::open("")?;
        connection.execute_batch(SCHEMA)?;
        Ok(Self(connection))
    }

    /// Replaces each page, or removes it if it has no entry.
    pub fn update(&mut self, changes: Vec<(String, Option<Entry>)>) -> Result<()> {
        let db = self.0.transaction()?;
        for (path, entry) in changes {
            let sql = "DELETE FROM passages WHERE path = ? RETURNING id";
            for id in db
                .prepare_cached(sql)?
                .query_map([&path], |row| row.get::<_, i64>(0))?
            {
                db.prepare_cached("DELETE FROM words WHERE rowid = ?")?
                    .execute([id?])?;
            }
            db.prepare_cached("DELETE FROM pages WHERE path = ?")?
                .execute([&path])?;

            let Some(Entry { page, passages }) = entry else {
                continue;
            };
            db.prepare_cached("INSERT INTO pages VALUES (?, ?, ?, ?, ?)")?
                .execute((&path, page.title, page.url, page.markdown, slug(&path)))?;
            for (passage, [title, heading, body, trail]) in passages {
                let id = db
                    .prepare_cached("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)")?
                    .insert((&path, passage.heading, passage.markdown, passage.trail))?;
                db.prepare_cached(
                    "INSERT INTO words (rowid, title, heading, body, trail) VALUES (?, ?, ?, ?, ?)",
                )?
                .execute((id, title, heading, body, trail))?;
            }
        }
        db.commit()
    }

    /// Merges what many updates wrote, which makes searches faster.
    pub fn optimize(&self) -> Result<()> {
        self.0
            .execute_batch("INSERT INTO words (words) VALUES ('optimize')")
    }

    /// The page that a link names, with or without its ending, else by `slug`: its path, and its own address if any.
    pub fn linked_page(
        &self,
        target: &str,
        slug: &str,
    ) -> Result<Option<(String, Option<String>)>> {
        let sql = "SELECT path, url FROM pages WHERE path = ?1 OR slug IN (?1, ?2)
            ORDER BY instr(path || '.', ?1 || '.') <> 1, length(path), path";
        let mut statement = self.0.prepare_cached(sql)?;
        statement
            .query_row([target, slug], |row| row.try_into())
            .optional()
    }

    pub fn page(&self, path: &str) -> Result<Option<Page>> {
        let sql = "SELECT title, url, markdown FROM pages WHERE path = ?";
        let page = self.0.query_row(sql, [path], |row| {
            Ok(Page {
                title: row.get(0)?,
                url: row.get(1)?,
                markdown: row.get(2)?,
            })
        });
        page.optional()
    }
}

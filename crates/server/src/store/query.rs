//! What the queries have in common.

use rusqlite::functions::FunctionFlags;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;
use unicode_normalization::UnicodeNormalization;

use super::Db;
use crate::error::Result;

/// Which rows of a list to return, newest first.
#[derive(Clone, Default)]
pub struct Filter {
    pub owner: Option<String>,
    /// Text that a row must contain.
    pub search: String,
    pub offset: i64,
    pub limit: i64,
}

impl Filter {
    pub fn all_of(owner: &str) -> Self {
        Self {
            owner: Some(owner.to_owned()),
            limit: i64::MAX,
            ..Self::default()
        }
    }
}

impl Db {
    pub(super) fn new(connection: Connection) -> rusqlite::Result<Self> {
        // SQLite's own `upper` knows only ASCII.
        connection.create_scalar_function(
            "folded",
            1,
            FunctionFlags::SQLITE_DETERMINISTIC,
            |call| Ok(fold_case(call.get_raw(0).as_str()?)),
        )?;
        Ok(Self(connection))
    }

    /// Returns how many rows changed.
    pub(super) fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(params)?)
    }

    pub(super) fn query_one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: Reader<T>,
    ) -> Result<Option<T>> {
        let mut statement = self.0.prepare_cached(sql)?;
        Ok(statement.query_row(params, read).optional()?)
    }

    pub(super) fn query_all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: Reader<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.0.prepare_cached(sql)?;
        let rows = statement.query_map(params, read)?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    pub(super) fn count(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self
            .query_one(sql, params, |row| row.get(0))?
            .unwrap_or_default())
    }

    /// Lists the rows of `select` that pass `filter`. `text` is the expression to search.
    pub(super) fn list<T>(
        &self,
        [select, text, newest]: [&str; 3],
        filter: &Filter,
        read: Reader<T>,
    ) -> Result<Vec<T>> {
        // Spelled out, so that SQLite can use an index on the owner.
        let owner = match filter.owner {
            Some(_) => "owner = ?1",
            None => "?1 IS NULL",
        };
        let sql = format!(
            "{select} WHERE {owner} AND (?2 = '' OR instr(folded({text}), ?2))
             ORDER BY {newest} DESC LIMIT ?3 OFFSET ?4"
        );
        let params = (
            &filter.owner,
            fold_case(&filter.search),
            filter.limit,
            filter.offset,
        );
        self.query_all(&sql, params, read)
    }
}

/// Upper case, because lower case has two sigmas and keeps ß apart from ss.
fn fold_case(text: &str) -> String {
    match text.is_ascii() {
        true => text.to_ascii_uppercase(),
        false => text.nfkc().flat_map(char::to_uppercase).collect(),
    }
}

type Reader<T> = fn(&Row) -> rusqlite::Result<T>;

/// A column of JSON text.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(sago_core::json::text(&self.0).into())
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let mut parser = serde_json::Deserializer::from_str(value.as_str()?);
        // Input has a limit on its nesting, but a record adds levels of its own around it.
        parser.disable_recursion_limit();
        let parsed = T::deserialize(&mut parser);
        parsed.map(Self).map_err(FromSqlError::other)
    }
}

pub fn json<T: DeserializeOwned>(row: &Row, column: &str) -> rusqlite::Result<T> {
    row.get(column).map(|Json(value)| value)
}

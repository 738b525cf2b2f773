//! Opening the database, and bringing it up to date.

use std::path::Path;
use std::time::Duration;

use anyhow::ensure;
use rusqlite::Connection;

/// `PRAGMA user_version` counts those that have run. Never change one that was released.
const MIGRATIONS: &[&str] = &[
    include_str!("../../migrations/001_initial.sql"),
    include_str!("../../migrations/002_retries.sql"),
    include_str!("../../migrations/003_inbox_sessions.sql"),
];

pub fn open(path: &Path) -> anyhow::Result<Connection> {
    // SQLite gives its log files the permissions of the database.
    crate::keys::open_private_file(path)?;
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(5))?;
    connection.set_prepared_statement_cache_capacity(64);
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
         PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;",
    )?;

    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    ensure!(
        version as usize <= MIGRATIONS.len(),
        "it has format {version}, from a newer sago-server; this one reads up to {}",
        MIGRATIONS.len()
    );
    for (number, migration) in (1u32..).zip(MIGRATIONS).skip(version as usize) {
        let transaction = connection.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", number)?;
        transaction.commit()?;
    }
    Ok(connection)
}

-- A signed-in browser of the inbox. `id` is an HMAC of the inbox token and the browser's cookie.
CREATE TABLE inbox_sessions (
    id TEXT PRIMARY KEY,
    expires_at INTEGER NOT NULL
) STRICT;

-- Times are milliseconds since 1970. `owner` is "user:SUBJECT" or "anon:HASH".

CREATE TABLE threads (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    title TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    last_message_at INTEGER NOT NULL
) STRICT;
CREATE INDEX threads_by_owner ON threads (owner, last_message_at);
CREATE INDEX threads_by_time ON threads (last_message_at);

CREATE TABLE messages (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    thread_id TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    -- On an answer: the question, and the key that the client sent with it.
    question_id TEXT,
    idempotency_key TEXT,
    status TEXT NOT NULL,
    -- JSON: the message as the wire spells it, and what the agent needs in later turns.
    body TEXT NOT NULL,
    memory TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_thread ON messages (thread_id);
CREATE INDEX messages_by_key ON messages (idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX messages_in_progress ON messages (status) WHERE status = 'IN_PROGRESS';

-- What the visitor or the page answered to a tool call.
CREATE TABLE replies (
    message_id TEXT NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
    call_id TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (message_id, call_id)
) STRICT;

CREATE TABLE feedback (
    message_id TEXT PRIMARY KEY REFERENCES messages (id) ON DELETE CASCADE,
    body TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE tickets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    thread_id TEXT REFERENCES threads ON DELETE SET NULL,
    idempotency_key TEXT,
    email TEXT NOT NULL,
    email_verified INTEGER NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    priority TEXT NOT NULL,
    typology TEXT NOT NULL,
    custom_fields TEXT NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    UNIQUE (owner, idempotency_key)
) STRICT;
CREATE INDEX tickets_by_thread ON tickets (thread_id);

-- Files live here so that one commit covers them and one copy backs them up.
CREATE TABLE files (
    id TEXT PRIMARY KEY,
    message_id TEXT REFERENCES messages (id) ON DELETE CASCADE,
    ticket_id INTEGER REFERENCES tickets ON DELETE CASCADE,
    name TEXT NOT NULL,
    content_type TEXT NOT NULL,
    is_safe_image INTEGER NOT NULL,
    bytes BLOB NOT NULL
) STRICT;
CREATE INDEX files_by_message ON files (message_id);
CREATE INDEX files_by_ticket ON files (ticket_id);

CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    form TEXT NOT NULL,
    body TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

-- Webhook events that their receiver has not yet accepted.
CREATE TABLE deliveries (
    id TEXT PRIMARY KEY,
    ticket_id INTEGER REFERENCES tickets ON DELETE CASCADE,
    submission_id INTEGER REFERENCES submissions ON DELETE CASCADE,
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at INTEGER NOT NULL
) STRICT;
CREATE INDEX deliveries_by_time ON deliveries (due_at);

CREATE TABLE model_turns (
    day INTEGER PRIMARY KEY,
    count INTEGER NOT NULL
) STRICT;

-- The key that a client sent with a form, and the JSON that the form's receiver answered.
ALTER TABLE submissions ADD COLUMN idempotency_key TEXT;
ALTER TABLE submissions ADD COLUMN result TEXT NOT NULL DEFAULT 'null';
CREATE UNIQUE INDEX submissions_by_key ON submissions (owner, idempotency_key);

-- Whether the event is about a change to its ticket.
ALTER TABLE deliveries ADD COLUMN is_revision INTEGER NOT NULL DEFAULT 0;

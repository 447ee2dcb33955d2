-- People and API tokens. secret is a password's argon2id hash or a token's digest, and '' if there is none.
CREATE TABLE staff (
    id         TEXT PRIMARY KEY,
    kind       TEXT NOT NULL,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    secret     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (kind, name)
);
CREATE INDEX staff_by_secret ON staff (secret);

-- Browser sessions and one-time sign-in links, by the digest of their tokens.
CREATE TABLE passes (
    kind       TEXT NOT NULL,
    digest     TEXT NOT NULL,
    content    {{.Blob}} NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (kind, digest)
);

-- Who did what. A row is written before its action begins, and outcome is '' until that ends.
CREATE TABLE staff_actions (
    id              {{.Serial}},
    at              BIGINT NOT NULL,
    actor           TEXT NOT NULL,
    name            TEXT NOT NULL,
    subject         TEXT NOT NULL,
    note            TEXT NOT NULL,
    outcome         TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    request_digest  TEXT NOT NULL,
    result          TEXT NOT NULL
);
CREATE UNIQUE INDEX staff_actions_by_key ON staff_actions (actor, idempotency_key) WHERE idempotency_key <> '';
CREATE INDEX staff_actions_by_subject ON staff_actions (subject);

ALTER TABLE cases ADD COLUMN owner TEXT NOT NULL DEFAULT '';
ALTER TABLE cases ADD COLUMN resolution TEXT NOT NULL DEFAULT '';
CREATE INDEX cases_by_closing ON cases (closed_at, kind);
CREATE INDEX cases_by_borrower ON cases (borrower_id);

-- Who has been told of a crisis case, or is being told since claimed_at.
CREATE TABLE alerts (
    case_id    TEXT NOT NULL REFERENCES cases (id),
    address    TEXT NOT NULL,
    claimed_at BIGINT NOT NULL,
    sent       BOOLEAN NOT NULL,
    PRIMARY KEY (case_id, address)
);

-- The member of staff who took a text thread over from the agent.
ALTER TABLE conversations ADD COLUMN taken_by TEXT NOT NULL DEFAULT '';
CREATE INDEX conversations_by_update ON conversations (updated_at);
CREATE INDEX conversations_by_attempt ON conversations (attempt_id) WHERE attempt_id <> '';

CREATE INDEX events_by_kind ON events (kind, at);

-- Times are Unix milliseconds, with 0 for none. Dates are YYYY-MM-DD. An absent reference is ''.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE borrowers (
    id           TEXT PRIMARY KEY,
    name         TEXT NOT NULL,
    business     BOOLEAN NOT NULL,
    contact_name TEXT NOT NULL,
    secrets      {{.Blob}} NOT NULL,
    postal_code  TEXT NOT NULL,
    state        TEXT NOT NULL,
    time_zone    TEXT NOT NULL,
    pay_day      INTEGER NOT NULL DEFAULT 0,
    best_hour    INTEGER NOT NULL DEFAULT 0,
    best_channel TEXT NOT NULL DEFAULT '',
    callback_at  BIGINT NOT NULL DEFAULT 0,
    callback_asked_at BIGINT NOT NULL DEFAULT 0
){{if not .Postgres}} WITHOUT ROWID{{end}};

CREATE TABLE accounts (
    id             TEXT PRIMARY KEY,
    reference      TEXT NOT NULL,
    digits         TEXT NOT NULL,
    borrower_id    TEXT NOT NULL REFERENCES borrowers (id),
    currency       TEXT NOT NULL,
    balance_minor  BIGINT NOT NULL DEFAULT 0,
    due_date       TEXT NOT NULL,
    invoice_number TEXT NOT NULL,
    description    TEXT NOT NULL,
    created_at     BIGINT NOT NULL
){{if not .Postgres}} WITHOUT ROWID{{end}};
CREATE INDEX accounts_by_reference ON accounts (reference);
CREATE INDEX accounts_by_digits ON accounts (digits);
CREATE INDEX accounts_by_borrower ON accounts (borrower_id);

CREATE TABLE addresses (
    borrower_id TEXT NOT NULL REFERENCES borrowers (id),
    address     TEXT NOT NULL,
    position    INTEGER NOT NULL,
    PRIMARY KEY (borrower_id, address)
){{if not .Postgres}} WITHOUT ROWID{{end}};
CREATE INDEX addresses_by_address ON addresses (address);

-- What is known of a number or an email address on one channel, whoever has it on file.
CREATE TABLE permissions (
    address  TEXT NOT NULL,
    channel  TEXT NOT NULL,
    standing TEXT NOT NULL,
    source   TEXT NOT NULL,
    at       BIGINT NOT NULL,
    PRIMARY KEY (address, channel, standing)
){{if not .Postgres}} WITHOUT ROWID{{end}};

CREATE TABLE holds (
    id          TEXT PRIMARY KEY,
    borrower_id TEXT NOT NULL REFERENCES borrowers (id),
    account_id  TEXT NOT NULL,
    kind        TEXT NOT NULL,
    placed_at   BIGINT NOT NULL,
    lifted_at   BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX holds_by_borrower ON holds (borrower_id);

CREATE TABLE cases (
    id              TEXT PRIMARY KEY,
    kind            TEXT NOT NULL,
    borrower_id     TEXT NOT NULL,
    account_id      TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    party           TEXT NOT NULL,
    note            TEXT NOT NULL,
    opened_at       BIGINT NOT NULL,
    due_at          BIGINT NOT NULL,
    closed_at       BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX cases_by_conversation ON cases (conversation_id, account_id);

-- Failed verifications and account-ID guesses.
CREATE TABLE strikes (
    subject TEXT NOT NULL,
    kind    TEXT NOT NULL,
    at      BIGINT NOT NULL
);
CREATE INDEX strikes_by_subject ON strikes (subject, kind, at);

CREATE TABLE conversations (
    id          TEXT PRIMARY KEY,
    channel     TEXT NOT NULL,
    party       TEXT NOT NULL,
    attempt_id  TEXT NOT NULL,
    borrower_id TEXT NOT NULL,
    account_id  TEXT NOT NULL,
    verified    BOOLEAN NOT NULL,
    state       {{.Blob}} NOT NULL,
    turns       INTEGER NOT NULL,
    attached    BOOLEAN NOT NULL DEFAULT FALSE,
    outcome     TEXT NOT NULL,
    summary     TEXT NOT NULL,
    started_at  BIGINT NOT NULL,
    updated_at  BIGINT NOT NULL,
    ended_at    BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX conversations_by_party ON conversations (party, channel, updated_at);
CREATE INDEX conversations_by_borrower ON conversations (borrower_id);

-- The transcript, which can be erased.
CREATE TABLE turns (
    conversation_id TEXT NOT NULL REFERENCES conversations (id),
    number          INTEGER NOT NULL,
    at              BIGINT NOT NULL,
    message_sid     TEXT NOT NULL,
    kind            TEXT NOT NULL,
    interrupted     BOOLEAN NOT NULL,
    said            TEXT NOT NULL,
    reply           TEXT NOT NULL,
    state_after     TEXT NOT NULL,
    PRIMARY KEY (conversation_id, number)
);
CREATE UNIQUE INDEX turns_by_message ON turns (message_sid) WHERE message_sid <> '';

-- The first answer to each keyword text, which belongs to no conversation.
CREATE TABLE keyword_texts (
    message_sid TEXT PRIMARY KEY,
    party       TEXT NOT NULL,
    at          BIGINT NOT NULL,
    reply       TEXT NOT NULL
);
CREATE INDEX keyword_texts_by_party ON keyword_texts (party, at);

CREATE TABLE attempts (
    position        {{.Serial}},
    id              TEXT NOT NULL UNIQUE,
    purpose         TEXT NOT NULL,
    channel         TEXT NOT NULL,
    inbound         BOOLEAN NOT NULL,
    address         TEXT NOT NULL,
    borrower_id     TEXT NOT NULL,
    account_id      TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    notice          TEXT NOT NULL,
    link_id         TEXT NOT NULL,
    vars            TEXT NOT NULL,
    status          TEXT NOT NULL,
    outcome         TEXT NOT NULL,
    detail          TEXT NOT NULL,
    provider_id     TEXT NOT NULL,
    created_at      BIGINT NOT NULL,
    sent_at         BIGINT NOT NULL
);
CREATE INDEX attempts_by_borrower ON attempts (borrower_id, created_at);
CREATE INDEX attempts_by_address ON attempts (address, created_at);
CREATE INDEX attempts_by_status ON attempts (status, sent_at);

CREATE TABLE links (
    id              TEXT PRIMARY KEY,
    position        BIGINT NOT NULL,
    token_digest    TEXT NOT NULL UNIQUE,
    account_id      TEXT NOT NULL REFERENCES accounts (id),
    conversation_id TEXT NOT NULL,
    channel         TEXT NOT NULL,
    address         TEXT NOT NULL,
    amount_minor    BIGINT NOT NULL,
    currency        TEXT NOT NULL,
    forgives_minor  BIGINT NOT NULL,
    status          TEXT NOT NULL,
    undelivered     BOOLEAN NOT NULL,
    declines        INTEGER NOT NULL,
    reference       TEXT NOT NULL,
    created_at      BIGINT NOT NULL,
    updated_at      BIGINT NOT NULL,
    expires_at      BIGINT NOT NULL
);
CREATE UNIQUE INDEX links_by_account ON links (account_id, position);
CREATE UNIQUE INDEX one_live_link ON links (account_id) WHERE status = 'live';
CREATE INDEX links_by_status ON links (status, updated_at);

-- Promises and plans. balance_minor is the balance when one was made.
CREATE TABLE agreements (
    position      {{.Serial}},
    id            TEXT NOT NULL UNIQUE,
    account_id    TEXT NOT NULL REFERENCES accounts (id),
    kind          TEXT NOT NULL,
    status        TEXT NOT NULL,
    address       TEXT NOT NULL,
    balance_minor BIGINT NOT NULL,
    paid_before   BIGINT NOT NULL,
    made_at       BIGINT NOT NULL
);
CREATE INDEX agreements_by_account ON agreements (account_id);

CREATE TABLE instalments (
    agreement_id TEXT NOT NULL REFERENCES agreements (id),
    due_at       BIGINT NOT NULL,
    due_date     TEXT NOT NULL,
    amount_minor BIGINT NOT NULL,
    PRIMARY KEY (agreement_id, due_date)
);

-- scale is the decimal places of a posting's entries: 2 for debts and 6 for costs.
CREATE TABLE postings (
    id         {{.Serial}},
    source     TEXT NOT NULL,
    reference  TEXT NOT NULL,
    kind       TEXT NOT NULL,
    account_id TEXT NOT NULL,
    channel    TEXT NOT NULL,
    currency   TEXT NOT NULL,
    scale      INTEGER NOT NULL,
    at         BIGINT NOT NULL,
    UNIQUE (source, reference)
);
CREATE INDEX postings_by_account ON postings (account_id);

-- Debits are positive and credits negative.
CREATE TABLE entries (
    posting_id BIGINT NOT NULL REFERENCES postings (id),
    book       TEXT NOT NULL,
    amount     BIGINT NOT NULL,
    PRIMARY KEY (posting_id, book)
);

CREATE TABLE events (
    id              {{.Serial}},
    at              BIGINT NOT NULL,
    kind            TEXT NOT NULL,
    borrower_id     TEXT NOT NULL,
    account_id      TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    turn            INTEGER NOT NULL,
    channel         TEXT NOT NULL,
    amount_minor    BIGINT NOT NULL,
    currency        TEXT NOT NULL,
    detail          TEXT NOT NULL
);
CREATE INDEX events_by_conversation ON events (conversation_id) WHERE conversation_id <> '';
CREATE INDEX events_by_account ON events (account_id);

{{if .Postgres}}
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS
$$ BEGIN RAISE EXCEPTION '% is append-only', TG_TABLE_NAME; END $$;
{{end}}
{{.AppendOnly "postings"}}
{{.AppendOnly "entries"}}
{{.AppendOnly "events"}}

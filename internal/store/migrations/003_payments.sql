-- A reminder's link lives beside the one that the borrower asked for.
ALTER TABLE links ADD COLUMN reminder BOOLEAN NOT NULL DEFAULT FALSE;
DROP INDEX one_live_link;
CREATE UNIQUE INDEX one_live_link ON links (account_id, reminder) WHERE status = 'live';

-- An agreement is judged again at review_at, or once the balance is no longer judged_minor.
ALTER TABLE agreements ADD COLUMN judged_minor BIGINT NOT NULL DEFAULT 0;
ALTER TABLE agreements ADD COLUMN review_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE agreements ADD COLUMN reminded_for BIGINT NOT NULL DEFAULT 0;
CREATE INDEX agreements_by_status ON agreements (status);

CREATE TABLE checkouts (
    id               TEXT PRIMARY KEY,
    link_id          TEXT NOT NULL REFERENCES links (id),
    status           TEXT NOT NULL,
    session_id       TEXT NOT NULL,
    url              TEXT NOT NULL,
    payment_id       TEXT NOT NULL,
    commission_minor BIGINT NOT NULL,
    expires_at       BIGINT NOT NULL,
    checked_at       BIGINT NOT NULL
);
CREATE INDEX checkouts_by_link ON checkouts (link_id);
CREATE INDEX checkouts_by_session ON checkouts (session_id);
CREATE INDEX checkouts_by_payment ON checkouts (payment_id);
CREATE INDEX checkouts_by_status ON checkouts (status, checked_at);

-- Refunds and disputes. One may be heard of before its payment is.
CREATE TABLE clawbacks (
    id           TEXT PRIMARY KEY,
    payment_id   TEXT NOT NULL,
    kind         TEXT NOT NULL,
    amount_minor BIGINT NOT NULL,
    currency     TEXT NOT NULL,
    stage        INTEGER NOT NULL,
    referred     BOOLEAN NOT NULL,
    heard_at     BIGINT NOT NULL
);
CREATE INDEX clawbacks_by_payment ON clawbacks (payment_id);

-- What the billing API last said of an account. See store.Mirror.
CREATE TABLE mirrors (
    account_id    TEXT PRIMARY KEY REFERENCES accounts (id),
    answered      BOOLEAN NOT NULL,
    balance_minor BIGINT NOT NULL,
    seen_posting  BIGINT NOT NULL,
    asked_at      BIGINT NOT NULL
);

CREATE INDEX postings_by_time ON postings (at);

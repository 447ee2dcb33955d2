ALTER TABLE attempts ADD COLUMN automatic BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE attempts ADD COLUMN due_at BIGINT NOT NULL DEFAULT 0;

-- When the next send on each channel may leave, for every node.
CREATE TABLE pace (
    channel TEXT PRIMARY KEY,
    next_at BIGINT NOT NULL
);

-- What the planner chose. The channel and attempt are '' where no contact was worth its cost.
CREATE TABLE decisions (
    id             {{.Serial}},
    at             BIGINT NOT NULL,
    day            TEXT NOT NULL,
    account_id     TEXT NOT NULL,
    attempt_id     TEXT NOT NULL,
    channel        TEXT NOT NULL,
    overdue_band   INTEGER NOT NULL,
    currency       TEXT NOT NULL,
    cost_micros    BIGINT NOT NULL,
    avoided_micros BIGINT NOT NULL
);
CREATE INDEX decisions_by_day ON decisions (day);
CREATE INDEX decisions_by_account ON decisions (account_id, at);
-- The planner asks these two of every account, so they skip the far more numerous other rows.
CREATE INDEX losses_avoided_by_account ON decisions (account_id, at) WHERE avoided_micros > 0;
CREATE INDEX payments_by_account ON postings (account_id, at, channel) WHERE kind = 'payment';

-- Times that a borrower has called inconvenient. days has a bit for each weekday, from Sunday.
CREATE TABLE quiet_times (
    borrower_id TEXT NOT NULL REFERENCES borrowers (id),
    days        INTEGER NOT NULL,
    from_minute INTEGER NOT NULL,
    to_minute   INTEGER NOT NULL,
    until       BIGINT NOT NULL
);
CREATE INDEX quiet_times_by_borrower ON quiet_times (borrower_id);

CREATE TABLE validation_notices (
    account_id TEXT PRIMARY KEY REFERENCES accounts (id),
    sent_at    BIGINT NOT NULL
);

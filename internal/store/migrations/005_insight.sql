-- A run of the analysis is written in short transactions, and counts only once it is finished.
CREATE TABLE insight_runs (
    id        {{.Serial}},
    at        BIGINT NOT NULL,
    synthetic BOOLEAN NOT NULL,
    finished  BOOLEAN NOT NULL,
    summary   TEXT NOT NULL
);

CREATE TABLE insight_sections (
    run_id   BIGINT NOT NULL,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    title    TEXT NOT NULL,
    sentence TEXT NOT NULL,
    svg      TEXT NOT NULL,
    PRIMARY KEY (run_id, position)
);

-- cells is a JSON array of strings. Position 0 holds the names of the columns.
CREATE TABLE insight_rows (
    run_id   BIGINT NOT NULL,
    name     TEXT NOT NULL,
    position INTEGER NOT NULL,
    cells    TEXT NOT NULL,
    PRIMARY KEY (run_id, name, position)
);

-- A chance of 0 means that the model offers none.
CREATE TABLE recommendations (
    run_id         BIGINT NOT NULL,
    account_id     TEXT NOT NULL,
    segment        TEXT NOT NULL,
    time_of_day    TEXT NOT NULL,
    channel        TEXT NOT NULL,
    channel_proven BOOLEAN NOT NULL,
    remind         BOOLEAN NOT NULL,
    reason         TEXT NOT NULL,
    voice_chance   DOUBLE PRECISION NOT NULL,
    sms_chance     DOUBLE PRECISION NOT NULL,
    email_chance   DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (run_id, account_id)
);

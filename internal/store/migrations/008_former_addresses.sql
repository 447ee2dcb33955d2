-- Addresses that a borrower once had on file, so that erasing the borrower finds what is kept under them.
CREATE TABLE former_addresses (
    borrower_id TEXT NOT NULL REFERENCES borrowers (id),
    address     TEXT NOT NULL,
    PRIMARY KEY (borrower_id, address)
){{if not .Postgres}} WITHOUT ROWID{{end}};

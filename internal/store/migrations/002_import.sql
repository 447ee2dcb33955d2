-- What imports have said of each account. See store.Listing.
ALTER TABLE accounts ADD COLUMN listed_addresses TEXT NOT NULL DEFAULT '';
ALTER TABLE accounts ADD COLUMN accepted_minor BIGINT NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN listed_minor BIGINT NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN seen_posting BIGINT NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN recall_reason TEXT NOT NULL DEFAULT '';
UPDATE accounts SET accepted_minor = balance_minor, listed_minor = balance_minor;

CREATE INDEX payments_by_reference ON postings (reference) WHERE kind = 'payment';

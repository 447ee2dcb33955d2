CREATE INDEX turns_by_age ON turns (at);

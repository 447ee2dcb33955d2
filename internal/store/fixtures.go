package store

// KnowsAddress reports whether a number is on file, or has ever been in a conversation or sent a keyword.
func (tx *Tx) KnowsAddress(address string) (bool, error) {
	return one(tx, column[bool], `SELECT EXISTS (SELECT 1 FROM addresses WHERE address = $1)
		OR EXISTS (SELECT 1 FROM conversations WHERE party = $1) OR EXISTS (SELECT 1 FROM keyword_texts WHERE party = $1)`, address)
}

// ConversationsWith returns the IDs of the conversations with a number, oldest first.
func (tx *Tx) ConversationsWith(party string) ([]string, error) {
	return all(tx, column[string], `SELECT id FROM conversations WHERE party = $1 ORDER BY started_at, updated_at, id`, party)
}

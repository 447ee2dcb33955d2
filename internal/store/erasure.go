package store

import "time"

// ErasedName stands in for the name of a borrower who has been erased.
const ErasedName = "(erased)"

// pastAddresses selects those at which the borrower $1 is or was reached, and that nobody else has on file.
const pastAddresses = `SELECT address FROM (SELECT address FROM addresses WHERE borrower_id = $1
		UNION SELECT address FROM attempts WHERE borrower_id = $1 UNION SELECT party FROM conversations WHERE borrower_id = $1) mine
	WHERE address <> '' AND NOT EXISTS (SELECT 1 FROM addresses WHERE address = mine.address AND borrower_id <> $1)`

// erasures each take the borrower as $1. Those that find rows by address come before the addresses go.
var erasures = []string{
	`UPDATE turns SET said = '', reply = '{}', state_after = '' WHERE conversation_id IN (` + ownConversations + `)`,
	`UPDATE cases SET party = '', note = '', resolution = '' WHERE borrower_id = $1 OR conversation_id IN (` + ownConversations + `)`,
	`UPDATE staff_actions SET note = '', result = '' WHERE name <> 'erase-person' AND subject IN (SELECT id FROM accounts WHERE borrower_id = $1)`,
	// The kept answer to a selection names everyone in it.
	`UPDATE staff_actions SET result = '' WHERE name = 'contact-many' AND $1 <> ''`,
	`UPDATE keyword_texts SET party = '' WHERE party IN (` + pastAddresses + `)`,
	`DELETE FROM strikes WHERE subject = $1 OR subject IN (` + pastAddresses + `)`,
	`DELETE FROM permissions WHERE standing <> 'opted_out' AND address IN (` + pastAddresses + `)`,
	`UPDATE attempts SET status = 'refused' WHERE borrower_id = $1 AND status = 'queued'`,
	`UPDATE attempts SET address = '', vars = '{}', detail = CASE status WHEN 'failed' THEN '' ELSE detail END
		WHERE borrower_id = $1 OR address IN (` + ownAddresses + `)`,
	`UPDATE links SET address = '', status = CASE status WHEN 'live' THEN 'retired' ELSE status END
		WHERE account_id IN (SELECT id FROM accounts WHERE borrower_id = $1)`,
	`UPDATE agreements SET address = '', status = CASE status WHEN 'current' THEN 'replaced' ELSE status END
		WHERE account_id IN (SELECT id FROM accounts WHERE borrower_id = $1)`,
	`UPDATE accounts SET description = '', invoice_number = '', listed_addresses = '', recall_reason = '' WHERE borrower_id = $1`,
	`DELETE FROM quiet_times WHERE borrower_id = $1`,
}

// Erase removes all that identifies a borrower. The ledger, the event log and opt-outs stay. The caller holds their lock.
func (tx *Tx) Erase(borrowerID string, now time.Time) error {
	conversations, err := all(tx, column[string], ownConversations, borrowerID)
	for i := 0; i < len(erasures) && err == nil; i++ {
		err = tx.exec(erasures[i], borrowerID)
	}
	for i := 0; i < len(conversations) && err == nil; i++ {
		err = tx.exec(`UPDATE conversations SET party = '', summary = '', state = $2, ended_at = CASE ended_at WHEN 0 THEN $3 ELSE ended_at END
			WHERE id = $1`, conversations[i], tx.db.key.Seal(conversations[i], []byte("{}")), now)
	}
	if err != nil {
		return err
	}
	if err := tx.PutBorrower(Borrower{ID: borrowerID, Name: ErasedName}); err != nil {
		return err
	}
	return tx.PutPreferences(borrowerID, Preferences{})
}

// LastActivity returns when a borrower was last contacted, spoke with us or paid. It is zero if they never were or did.
func (tx *Tx) LastActivity(borrowerID string) (time.Time, error) {
	return one(tx, column[time.Time], `SELECT MAX(at) FROM (
		SELECT MAX(created_at) AS at FROM attempts WHERE borrower_id = $1
		UNION ALL SELECT MAX(updated_at) FROM conversations WHERE borrower_id = $1
		UNION ALL SELECT MAX(at) FROM postings WHERE kind = 'payment' AND account_id IN (SELECT id FROM accounts WHERE borrower_id = $1)) latest`, borrowerID)
}

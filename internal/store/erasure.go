package store

import "time"

// ErasedName stands in for the name of a borrower who has been erased.
const ErasedName = "(erased)"

// addressErasures each take one of the borrower's addresses as $1. They reach what names no borrower.
var addressErasures = []string{
	`UPDATE attempts SET ` + blankAttempt + ` WHERE address = $1 AND borrower_id || '' = ''`,
	`UPDATE keyword_texts SET party = '' WHERE party = $1`,
	`DELETE FROM strikes WHERE subject = $1`,
	`DELETE FROM permissions WHERE address = $1 AND standing <> 'opted_out'`,
}

const blankAttempt = `address = '', vars = '{}', detail = CASE status WHEN 'failed' THEN '' ELSE detail END`

// borrowerErasures each take the borrower as $1.
var borrowerErasures = []string{
	`UPDATE cases SET party = '', note = '', resolution = '' WHERE borrower_id = $1`,
	`UPDATE staff_actions SET note = '', result = '' WHERE name <> 'erase-person' AND subject IN (SELECT id FROM accounts WHERE borrower_id = $1)`,
	`UPDATE attempts SET status = 'refused' WHERE borrower_id = $1 AND status = 'queued'`,
	`UPDATE attempts SET ` + blankAttempt + ` WHERE borrower_id = $1`,
	`UPDATE links SET address = '', status = CASE status WHEN 'live' THEN 'retired' ELSE status END
		WHERE account_id IN (SELECT id FROM accounts WHERE borrower_id = $1)`,
	`UPDATE agreements SET address = '', status = CASE status WHEN 'current' THEN 'replaced' ELSE status END
		WHERE account_id IN (SELECT id FROM accounts WHERE borrower_id = $1)`,
	`UPDATE accounts SET description = '', invoice_number = '', listed_addresses = '', recall_reason = '' WHERE borrower_id = $1`,
	`DELETE FROM strikes WHERE subject = $1`,
	`DELETE FROM quiet_times WHERE borrower_id = $1`,
	`DELETE FROM former_addresses WHERE borrower_id = $1`,
}

// Erase removes all that identifies a borrower. The ledger, the event log and opt-outs stay. The caller holds their lock.
func (tx *Tx) Erase(borrowerID string, now time.Time) error {
	if err := tx.PutBorrower(Borrower{ID: borrowerID, Name: ErasedName}); err != nil { // which makes every address a former one
		return err
	}
	addresses, err := tx.pastAddresses(borrowerID)
	if err != nil {
		return err
	}
	if err := tx.eraseConversations(borrowerID, addresses, now); err != nil {
		return err
	}
	for _, address := range addresses {
		if err := tx.execEach(addressErasures, address); err != nil {
			return err
		}
	}
	if err := tx.execEach(borrowerErasures, borrowerID); err != nil {
		return err
	}
	return tx.PutPreferences(borrowerID, Preferences{})
}

// pastAddresses returns those that a borrower had on file or used, and that nobody has on file now.
func (tx *Tx) pastAddresses(borrowerID string) ([]string, error) {
	return all(tx, column[string], `SELECT address FROM (SELECT address FROM former_addresses WHERE borrower_id = $1
			UNION SELECT address FROM attempts WHERE borrower_id = $1 UNION SELECT party FROM conversations WHERE borrower_id = $1) past
		WHERE address <> '' AND NOT EXISTS (SELECT 1 FROM addresses WHERE address = past.address)`, borrowerID)
}

// eraseConversations takes the borrower's own, and those from their addresses that named nobody.
func (tx *Tx) eraseConversations(borrowerID string, addresses []string, now time.Time) error {
	own, err := all(tx, column[string], `SELECT id FROM conversations WHERE borrower_id = $1`, borrowerID)
	if err != nil {
		return err
	}
	nameless, err := allIn(tx, column[string], `SELECT id FROM conversations WHERE party IN (...) AND borrower_id || '' = ''`, addresses)
	if err != nil {
		return err
	}
	for _, id := range append(own, nameless...) {
		err := tx.execEach([]string{
			`UPDATE turns SET said = '', reply = '{}', state_after = '' WHERE conversation_id = $1`,
			`UPDATE cases SET party = '', note = '', resolution = '' WHERE conversation_id = $1`,
		}, id)
		if err != nil {
			return err
		}
		err = tx.exec(`UPDATE conversations SET party = '', summary = '', state = $2, ended_at = CASE ended_at WHEN 0 THEN $3 ELSE ended_at END
			WHERE id = $1`, id, tx.db.key.Seal(id, []byte("{}")), now)
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) execEach(statements []string, key string) error {
	for _, statement := range statements {
		if err := tx.exec(statement, key); err != nil {
			return err
		}
	}
	return nil
}

// LastActivity returns when a borrower was last contacted, spoke with us or paid. It is zero if they never were or did.
func (tx *Tx) LastActivity(borrowerID string) (time.Time, error) {
	return one(tx, column[time.Time], `SELECT MAX(at) FROM (
		SELECT MAX(created_at) AS at FROM attempts WHERE borrower_id = $1
		UNION ALL SELECT MAX(updated_at) FROM conversations WHERE borrower_id = $1
		UNION ALL SELECT MAX(at) FROM postings WHERE kind = 'payment' AND account_id IN (SELECT id FROM accounts WHERE borrower_id = $1)) latest`, borrowerID)
}

package store

import (
	"strings"
	"time"
)

// CaseFile is a case with its borrower's name, and what staff have done about it.
type CaseFile struct {
	Case
	Name, Owner, Resolution string
	ClosedAt                time.Time
	// Alerted reports that somebody was sent an alert.
	Alerted bool
}

// A case about a whole borrower is shown under their first account.
const selectCaseFiles = `SELECT c.id, c.kind, c.borrower_id,
	COALESCE(NULLIF(c.account_id, ''), (SELECT MIN(id) FROM accounts WHERE borrower_id = c.borrower_id), ''),
	c.conversation_id, c.party, c.note, c.opened_at, c.due_at, COALESCE(b.name, ''), c.owner, c.resolution, c.closed_at,
	EXISTS (SELECT 1 FROM alerts WHERE case_id = c.id AND sent)
	FROM cases c LEFT JOIN borrowers b ON b.id = c.borrower_id `

func caseFileFields(c *CaseFile) []any {
	return []any{&c.ID, &c.Kind, &c.BorrowerID, &c.AccountID, &c.ConversationID, &c.Party, &c.Note, &c.OpenedAt, &c.DueAt,
		&c.Name, &c.Owner, &c.Resolution, &c.ClosedAt, &c.Alerted}
}

// CaseFile returns one case.
func (tx *Tx) CaseFile(id string) (CaseFile, error) {
	return one(tx, caseFileFields, selectCaseFiles+`WHERE c.id = $1`, id)
}

// CaseSearch picks a page of cases. An empty Kind or Owner is any.
type CaseSearch struct {
	Closed, Unowned bool
	Kind, Owner     string
	// After is the ID of the last case of the page before.
	After string
	Limit int
}

// SearchCases returns open cases with crises first and then the oldest, or closed ones with the latest first.
func (tx *Tx) SearchCases(s CaseSearch) ([]CaseFile, error) {
	var args arguments
	where, order := []string{`c.closed_at = 0`}, `c.kind <> 'crisis', c.opened_at, c.id`
	if s.Closed {
		where, order = []string{`c.closed_at > 0`}, `-c.closed_at, c.id`
	}
	if s.Kind != "" {
		where = append(where, `c.kind = `+args.add(s.Kind))
	}
	if s.Owner != "" || s.Unowned {
		where = append(where, `c.owner = `+args.add(s.Owner))
	}
	if s.After != "" {
		where = append(where, `(`+order+`) > (SELECT `+order+` FROM cases c WHERE c.id = `+args.add(s.After)+`)`)
	}
	query := selectCaseFiles + `WHERE ` + strings.Join(where, " AND ") + ` ORDER BY ` + order + ` LIMIT ` + args.add(s.Limit)
	return all(tx, caseFileFields, query, args...)
}

// CasesOf returns all a borrower's cases, newest first.
func (tx *Tx) CasesOf(borrowerID string) ([]CaseFile, error) {
	return all(tx, caseFileFields, selectCaseFiles+`WHERE c.borrower_id = $1 ORDER BY c.opened_at DESC, c.id`, borrowerID)
}

// CaseLoad is how many cases of a kind are open.
type CaseLoad struct {
	Kind string `json:"kind"`
	Open int    `json:"open"`
}

// CountCases counts the open cases of each kind, crises first.
func (tx *Tx) CountCases() ([]CaseLoad, error) {
	return all(tx, func(c *CaseLoad) []any { return []any{&c.Kind, &c.Open} },
		`SELECT kind, COUNT(*) FROM cases WHERE closed_at = 0 GROUP BY kind ORDER BY kind <> 'crisis', kind`)
}

// AssignCase gives an open case an owner, and reports whether it was open.
func (tx *Tx) AssignCase(id, owner string) (bool, error) {
	return tx.changed(`UPDATE cases SET owner = $2 WHERE id = $1 AND closed_at = 0`, id, owner)
}

// CloseCase closes a case, and reports whether it was open. One with no owner gets whoever closed it.
func (tx *Tx) CloseCase(id, by, resolution string, now time.Time) (bool, error) {
	return tx.changed(`UPDATE cases SET owner = COALESCE(NULLIF(owner, ''), $2), resolution = $3, closed_at = $4 WHERE id = $1 AND closed_at = 0`,
		id, by, resolution, now)
}

// Unalerted returns the IDs of the open crisis cases of which an address has not been told.
func (tx *Tx) Unalerted(address string) ([]string, error) {
	return all(tx, column[string], `SELECT id FROM cases c WHERE closed_at = 0 AND kind = 'crisis'
		AND NOT EXISTS (SELECT 1 FROM alerts WHERE case_id = c.id AND address = $1 AND sent) ORDER BY opened_at`, address)
}

// ClaimAlert reports whether this node is to send an alert. A claim made by staleAt that sent nothing has lapsed.
func (tx *Tx) ClaimAlert(caseID, address string, now, staleAt time.Time) (bool, error) {
	return tx.changed(`INSERT INTO alerts (case_id, address, claimed_at, sent) VALUES ($1, $2, $3, FALSE)
		ON CONFLICT (case_id, address) DO UPDATE SET claimed_at = $3 WHERE NOT alerts.sent AND alerts.claimed_at <= $4`, caseID, address, now, staleAt)
}

// MarkAlertSent records that an alert left.
func (tx *Tx) MarkAlertSent(caseID, address string) error {
	return tx.exec(`UPDATE alerts SET sent = TRUE WHERE case_id = $1 AND address = $2`, caseID, address)
}

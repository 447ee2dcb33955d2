package store

import (
	"errors"
	"slices"
	"time"

	"github.com/settleline/settleline/policy"
)

// imported begins the source of a consent, and the detail of an attempt, that came from a file.
const imported = "import"

// Dossier is all that the contact rules and the planner need to know of one borrower. It holds no secrets.
type Dossier struct {
	Borrower
	Debts []Debt
	// Reachable has an entry for each of the borrower's addresses, in their order.
	Reachable []policy.Address
	Holds     Holds
	Quiet     []policy.Quiet
	// Contacts are the recent attempts, oldest first, and PaidBy the channel of each recent payment.
	Contacts []PastContact
	PaidBy   []policy.Channel
}

// Debt is an account, and what has been arranged about it.
type Debt struct {
	Account
	// Arranged reports a current promise or plan.
	Arranged bool
	// LinkUntil is when the last link that is live or being charged expires.
	LinkUntil      time.Time
	ValidationSent time.Time
	// LastAvoided is when the planner last recorded a loss avoided.
	LastAvoided time.Time
	// Advice is from the latest analysis in the period, if it knew the account. It has no words.
	Advice Recommendation
}

// PastContact is the part of an attempt that later ones depend on.
type PastContact struct {
	AccountID string
	Purpose   policy.Purpose
	Channel   policy.Channel
	Status    AttemptStatus
	Outcome   string
	Imported  bool
	// At is when it was sent, or else when it was queued.
	At time.Time
}

// Period is the time from one moment through another.
type Period struct{ From, Through time.Time }

// Dossier returns one borrower's dossier, with the contacts and payments of a period.
func (tx *Tx) Dossier(borrowerID string, recent Period) (*Dossier, error) {
	found, err := tx.dossiers(recent, `WHERE id = $1`, borrowerID)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, ErrNotFound
	}
	return &found[0], nil
}

// DossiersAfter returns a page of dossiers, in order of borrower.
func (tx *Tx) DossiersAfter(borrowerID string, limit int, recent Period) ([]Dossier, error) {
	return tx.dossiers(recent, `WHERE id > $1 ORDER BY id LIMIT $2`, borrowerID, limit)
}

// shelf is a run of dossiers that are being filled, by one query for each table.
type shelf struct {
	tx          *Tx
	first, last string
	byID        map[string]*Dossier
	recent      Period
}

func (tx *Tx) dossiers(recent Period, where string, args ...any) ([]Dossier, error) {
	found, err := all(tx, func(d *Dossier) []any {
		return []any{&d.ID, &d.Name, &d.Business, &d.ContactName, &d.PostalCode, &d.State, &d.TimeZone,
			&d.PayDay, &d.BestHour, &d.BestChannel, &d.CallbackAt, &d.CallbackAskedAt}
	}, `SELECT id, name, business, contact_name, postal_code, state, time_zone,
		pay_day, best_hour, best_channel, callback_at, callback_asked_at FROM borrowers `+where, args...)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	s := shelf{tx: tx, first: found[0].ID, last: found[len(found)-1].ID, byID: make(map[string]*Dossier, len(found)), recent: recent}
	for i := range found {
		s.byID[found[i].ID] = &found[i]
	}
	for _, fill := range []func() error{s.debts, s.advice, s.addresses, s.textsReceived, s.holds, s.quietTimes, s.contacts, s.payments} {
		if err := fill(); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// shelve runs a query whose first column is a borrower from $1 through $2, and adds each row to that dossier.
func shelve[T any](s shelf, fields func(*T) []any, add func(*Dossier, T), query string, args ...any) error {
	type owned struct {
		borrowerID string
		value      T
	}
	rows, err := all(s.tx, func(r *owned) []any { return append([]any{&r.borrowerID}, fields(&r.value)...) },
		query, append([]any{s.first, s.last}, args...)...)
	for _, r := range rows {
		if d := s.byID[r.borrowerID]; d != nil {
			add(d, r.value)
		}
	}
	return err
}

func (s shelf) debts() error {
	return shelve(s, func(a *Debt) []any {
		return []any{&a.ID, &a.Balance.Minor, &a.Balance.Currency, &a.DueDate, &a.InvoiceNumber, &a.Arranged, &a.LinkUntil, &a.ValidationSent, &a.LastAvoided}
	}, func(d *Dossier, a Debt) {
		a.BorrowerID = d.ID
		d.Debts = append(d.Debts, a)
	}, `SELECT a.borrower_id, a.id, a.balance_minor, a.currency, a.due_date, a.invoice_number,
			EXISTS (SELECT 1 FROM agreements g WHERE g.account_id = a.id AND g.status = 'current'),
			(SELECT MAX(CASE WHEN l.status IN ('live', 'charging') THEN l.expires_at END) FROM links l WHERE l.account_id = a.id),
			(SELECT n.sent_at FROM validation_notices n WHERE n.account_id = a.id),
			(SELECT MAX(d.at) FROM decisions d WHERE d.account_id = a.id AND d.avoided_micros > 0)
		FROM accounts a WHERE a.borrower_id BETWEEN $1 AND $2 ORDER BY a.borrower_id, a.id`)
}

func (s shelf) advice() error {
	run, err := s.tx.LiveInsight()
	if errors.Is(err, ErrNotFound) || err == nil && run.At.Before(s.recent.From) {
		return nil
	} else if err != nil {
		return err
	}
	return shelve(s, func(r *Recommendation) []any {
		return []any{&r.AccountID, &r.Time, &r.Channel, &r.ChannelProven, &r.VoiceChance, &r.SMSChance, &r.EmailChance}
	}, func(d *Dossier, r Recommendation) {
		if i := slices.IndexFunc(d.Debts, func(debt Debt) bool { return debt.ID == r.AccountID }); i >= 0 {
			d.Debts[i].Advice = r
		}
	}, `SELECT a.borrower_id, a.id, r.time_of_day, r.channel, r.channel_proven, r.voice_chance, r.sms_chance, r.email_chance
		FROM accounts a CROSS JOIN recommendations r WHERE a.borrower_id BETWEEN $1 AND $2 AND r.run_id = $3 AND r.account_id = a.id`, run.ID)
}

func (s shelf) addresses() error {
	return shelve(s, func(p *Permission) []any { return []any{&p.Address, &p.Channel, &p.Standing, &p.Source, &p.At} },
		func(d *Dossier, p Permission) {
			if !slices.Contains(d.Addresses, p.Address) {
				d.Addresses, d.Reachable = append(d.Addresses, p.Address), append(d.Reachable, policy.Address{Value: p.Address})
			}
			p.addTo(&d.Reachable[slices.Index(d.Addresses, p.Address)])
		}, `SELECT a.borrower_id, a.address, COALESCE(p.channel, ''), COALESCE(p.standing, ''), COALESCE(p.source, ''), p.at
		FROM addresses a LEFT JOIN permissions p ON p.address = a.address
		WHERE a.borrower_id BETWEEN $1 AND $2 ORDER BY a.borrower_id, a.position`)
}

func (s shelf) textsReceived() error {
	return shelve(s, func(c *Conversation) []any { return []any{&c.Party, &c.UpdatedAt} }, func(d *Dossier, c Conversation) {
		if i := slices.Index(d.Addresses, c.Party); i >= 0 && c.UpdatedAt.After(d.Reachable[i].InvitedTexts) {
			d.Reachable[i].InvitedTexts = c.UpdatedAt
		}
	}, `SELECT borrower_id, party, updated_at FROM conversations
		WHERE borrower_id BETWEEN $1 AND $2 AND channel = 'sms' AND turns > 0 AND updated_at BETWEEN $3 AND $4`, s.recent.From, s.recent.Through)
}

func (s shelf) holds() error {
	return shelve(s, func(h *Hold) []any { return []any{&h.AccountID, &h.Kind} }, func(d *Dossier, h Hold) { d.Holds = append(d.Holds, h) },
		`SELECT borrower_id, account_id, kind FROM holds WHERE borrower_id BETWEEN $1 AND $2 AND lifted_at = 0 ORDER BY placed_at, kind`)
}

func (s shelf) quietTimes() error {
	type row struct {
		policy.Quiet
		days int
	}
	return shelve(s, func(r *row) []any { return []any{&r.days, &r.From, &r.To, &r.Until} }, func(d *Dossier, r row) {
		for day := range policy.Weekday(7) {
			if r.days&(1<<day) != 0 {
				r.Days = append(r.Days, day)
			}
		}
		d.Quiet = append(d.Quiet, r.Quiet)
	}, `SELECT borrower_id, days, from_minute, to_minute, until FROM quiet_times WHERE borrower_id BETWEEN $1 AND $2`)
}

func (s shelf) contacts() error {
	return shelve(s, func(c *PastContact) []any {
		return []any{&c.AccountID, &c.Purpose, &c.Channel, &c.Status, &c.Outcome, &c.Imported, &c.At}
	}, func(d *Dossier, c PastContact) {
		if !c.At.After(s.recent.Through) {
			d.Contacts = append(d.Contacts, c)
		}
	}, `SELECT borrower_id, account_id, purpose, channel, status, outcome, detail = '`+imported+`',
			CASE WHEN sent_at > 0 THEN sent_at ELSE created_at END
		FROM attempts WHERE borrower_id BETWEEN $1 AND $2 AND created_at >= $3 AND (purpose = 'outreach' OR outcome = 'conversation')
			AND (status <> 'refused' OR automatic) ORDER BY borrower_id, created_at`, s.recent.From)
}

func (s shelf) payments() error {
	return shelve(s, column[policy.Channel], func(d *Dossier, channel policy.Channel) { d.PaidBy = append(d.PaidBy, channel) },
		`SELECT a.borrower_id, p.channel FROM accounts a CROSS JOIN postings p
		WHERE a.borrower_id BETWEEN $1 AND $2 AND p.account_id = a.id AND p.kind = 'payment' AND p.at BETWEEN $3 AND $4`,
		s.recent.From, s.recent.Through)
}

// AddQuietTime records a time that a borrower finds inconvenient.
func (tx *Tx) AddQuietTime(borrowerID string, q policy.Quiet) error {
	days := 0
	for _, day := range q.Days {
		days |= 1 << day
	}
	return tx.exec(`INSERT INTO quiet_times (borrower_id, days, from_minute, to_minute, until) VALUES ($1, $2, $3, $4, $5)`,
		borrowerID, days, int(q.From), int(q.To), q.Until)
}

// ClearQuietTimes forgets a borrower's inconvenient times.
func (tx *Tx) ClearQuietTimes(borrowerID string) error {
	return tx.exec(`DELETE FROM quiet_times WHERE borrower_id = $1`, borrowerID)
}

// PutValidationNotice records when an account's validation notice was sent.
func (tx *Tx) PutValidationNotice(accountID string, sent time.Time) error {
	return tx.exec(`INSERT INTO validation_notices (account_id, sent_at) VALUES ($1, $2)
		ON CONFLICT (account_id) DO UPDATE SET sent_at = excluded.sent_at`, accountID, sent)
}

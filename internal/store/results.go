package store

import (
	"time"

	"github.com/settleline/settleline/policy"
)

// Tally is how many things of some kind there were, and how many of them turned out a certain way.
type Tally struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

func (tx *Tx) tally(query string, args ...any) (Tally, error) {
	return one(tx, func(t *Tally) []any { return []any{&t.Count, &t.Of} }, query, args...)
}

// Reached tallies our own calls and texts of a period on which the borrower spoke or wrote back.
func (tx *Tx) Reached(p Period) (Tally, error) {
	return tx.tally(`SELECT COUNT(CASE WHEN outcome = 'conversation' OR channel = 'sms'
			AND EXISTS (SELECT 1 FROM conversations c WHERE c.attempt_id = a.id AND c.attempt_id <> '') THEN 1 END), COUNT(*)
		FROM attempts a WHERE status IN ('sent', 'done') AND sent_at BETWEEN $1 AND $2
			AND purpose = 'outreach' AND channel <> 'email' AND notice <> 'text_reminder' AND detail NOT LIKE '`+imported+`%'`, p.From, p.Through)
}

// spokenIn selects the conversations, last active in a period, in which the other party said something and which are over or have an outcome.
const spokenIn = ` FROM conversations c WHERE updated_at BETWEEN $1 AND $2 AND (channel = 'sms' AND turns > 0 OR turns > 1)
	AND (outcome <> 'unfinished' OR taken_by <> '')`

// Unaided tallies the conversations of a period that came to an end with no transfer, case or take-over, and were not abandoned.
func (tx *Tx) Unaided(p Period) (Tally, error) {
	return tx.tally(`SELECT COUNT(CASE WHEN outcome NOT IN ('transferred', 'hung_up', 'silence') AND taken_by = ''
		AND NOT EXISTS (SELECT 1 FROM cases WHERE conversation_id = c.id) THEN 1 END), COUNT(*)`+spokenIn, p.From, p.Through)
}

// HungUp tallies the ended calls of a period that the other party left before any outcome.
func (tx *Tx) HungUp(p Period) (Tally, error) {
	return tx.tally(`SELECT COUNT(CASE outcome WHEN 'hung_up' THEN 1 END), COUNT(*)
		FROM conversations WHERE updated_at BETWEEN $1 AND $2 AND channel = 'voice' AND ended_at > 0`, p.From, p.Through)
}

// PromisesKept tallies the judged promises that fell due from one date through another.
func (tx *Tx) PromisesKept(from, through string) (Tally, error) {
	return tx.tally(`SELECT COUNT(CASE g.status WHEN 'kept' THEN 1 END), COUNT(*) FROM agreements g JOIN instalments i ON i.agreement_id = g.id
		WHERE g.kind = 'promise' AND g.status IN ('kept', 'part_kept', 'broken') AND i.due_date BETWEEN $1 AND $2`, from, through)
}

// Miss is something said that the agent did not understand.
type Miss struct {
	Phrase string `json:"phrase"`
	// Question is the phase of the dialog.
	Question       string `json:"question"`
	Times          int    `json:"times"`
	ConversationID string `json:"conversation_id" doc:"One conversation that has it"`
}

// Misses returns the commonest misses since a moment.
func (tx *Tx) Misses(since time.Time, limit int) ([]Miss, error) {
	return all(tx, func(m *Miss) []any { return []any{&m.Phrase, &m.Question, &m.Times, &m.ConversationID} },
		`SELECT LOWER(t.said), e.detail, COUNT(*), MAX(t.conversation_id)
		FROM events e JOIN turns t ON t.conversation_id = e.conversation_id AND t.number = e.turn
		WHERE e.kind = 'not_understood' AND e.at >= $1 AND t.said <> '' GROUP BY 1, 2 ORDER BY 3 DESC, MAX(e.at) DESC, 1 LIMIT $2`, since, limit)
}

// Trouble is one kind of failure at a provider.
type Trouble struct {
	// Source is voice, sms, email, payment, model or stream.
	Source, Detail string
	Times          int
	LastAt         time.Time
}

// Troubles returns the failures since a moment, the latest first.
func (tx *Tx) Troubles(since time.Time) ([]Trouble, error) {
	return all(tx, func(t *Trouble) []any { return []any{&t.Source, &t.Detail, &t.Times, &t.LastAt} },
		`SELECT channel, detail, COUNT(*), MAX(sent_at) FROM attempts WHERE status IN ('failed', 'unknown', 'lost') AND sent_at > $1 GROUP BY 1, 2
		UNION ALL SELECT 'payment', '', COUNT(*), MAX(at) FROM events WHERE kind = 'payment_unknown' AND at > $1 GROUP BY kind
		UNION ALL SELECT 'model', detail, COUNT(*), MAX(at) FROM events WHERE kind = 'model_fell_back' AND at > $1 GROUP BY detail
		UNION ALL SELECT 'stream', '', COUNT(*), MAX(at) FROM turns
			WHERE conversation_id IN (SELECT id FROM conversations WHERE updated_at > $1 AND channel = 'voice') AND kind = 'reconnected' GROUP BY kind
		ORDER BY 4 DESC LIMIT 20`, since)
}

// Due is what is still to be paid of an agreed instalment.
type Due struct {
	AccountID string        `json:"account_id"`
	Name      string        `json:"name"`
	Kind      AgreementKind `json:"kind"`
	Date      string        `json:"date"`
	Amount    policy.Money  `json:"amount"`
}

// DueBy returns the unpaid instalments of current agreements that fall due by a date, the earliest first.
func (tx *Tx) DueBy(date string, limit int) ([]Due, error) {
	return all(tx, func(d *Due) []any {
		return []any{&d.AccountID, &d.Name, &d.Kind, &d.Date, &d.Amount.Minor, &d.Amount.Currency}
	},
		`SELECT id, name, kind, due_date, CAST(CASE WHEN behind < amount_minor THEN behind ELSE amount_minor END AS BIGINT), currency FROM (
			SELECT a.id, b.name, g.kind, i.due_date, i.amount_minor, a.currency,
				SUM(i.amount_minor) OVER (PARTITION BY g.id ORDER BY i.due_date) + g.paid_before - (SELECT COALESCE(SUM(e.amount), 0)`+fromEntries+
			`WHERE p.account_id = a.id AND e.book = 'cash' AND p.kind <> 'commission') AS behind
			FROM agreements g JOIN instalments i ON i.agreement_id = g.id JOIN accounts a ON a.id = g.account_id JOIN borrowers b ON b.id = a.borrower_id
			WHERE g.status = 'current' AND i.due_date <= $1) due
		WHERE behind > 0 ORDER BY due_date, id LIMIT $2`, date, limit)
}

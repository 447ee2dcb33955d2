package store

import (
	"time"

	"github.com/settleline/settleline/policy"
)

// Decision is what the planner chose for an account. Channel and AttemptID are empty if it chose nothing.
type Decision struct {
	At time.Time
	// Day is the business's date, to which its budget belongs.
	Day                  string
	AccountID, AttemptID string
	Channel              policy.Channel
	OverdueBand          int
	Currency             string
	// CostMicros is what the contact was expected to cost, and AvoidedMicros what a paid one would have lost.
	CostMicros, AvoidedMicros int64
}

// AddDecision records a decision.
func (tx *Tx) AddDecision(d Decision) error {
	return tx.exec(`INSERT INTO decisions (at, day, account_id, attempt_id, channel, overdue_band, currency, cost_micros, avoided_micros)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		d.At, d.Day, d.AccountID, d.AttemptID, d.Channel, d.OverdueBand, d.Currency, d.CostMicros, d.AvoidedMicros)
}

// OutreachDay sums one day's decisions in one currency.
type OutreachDay struct {
	Day, Currency string
	// Contacts counts the calls, texts and emails, and Accounts those that they were about.
	Contacts, Accounts         int
	SpentMicros, AvoidedMicros int64
}

// OutreachDays returns the sums of the dates from one through another, oldest first.
func (tx *Tx) OutreachDays(from, through string) ([]OutreachDay, error) {
	return all(tx, func(d *OutreachDay) []any {
		return []any{&d.Day, &d.Currency, &d.Contacts, &d.Accounts, &d.SpentMicros, &d.AvoidedMicros}
	}, `SELECT day, currency, COUNT(NULLIF(channel, '')), COUNT(DISTINCT CASE WHEN channel <> '' THEN account_id END),
			CAST(SUM(cost_micros) AS BIGINT), CAST(SUM(avoided_micros) AS BIGINT)
		FROM decisions WHERE day BETWEEN $1 AND $2 GROUP BY day, currency ORDER BY day, currency`, from, through)
}

// ContactResult is how the planner's contacts of one kind have fared.
type ContactResult struct {
	Channel     policy.Channel
	OverdueBand int
	Tried, Paid int
}

// ContactResults counts the contacts sent in a period, and those that were paid by a moment.
// A payment is put down to its account's last contact, if that was within credit of it.
func (tx *Tx) ContactResults(sent Period, paidBy time.Time, credit time.Duration) ([]ContactResult, error) {
	return all(tx, func(r *ContactResult) []any { return []any{&r.Channel, &r.OverdueBand, &r.Tried, &r.Paid} },
		`WITH paid AS (
			SELECT DISTINCT (SELECT MAX(d.id) FROM decisions d
				WHERE d.account_id = p.account_id AND d.channel <> '' AND d.at BETWEEN p.at - $4 AND p.at) AS id
			FROM postings p WHERE p.kind = 'payment' AND p.at BETWEEN $1 AND $3)
		SELECT d.channel, d.overdue_band, COUNT(*), COUNT(paid.id)
		FROM decisions d JOIN attempts a ON a.id = d.attempt_id LEFT JOIN paid ON paid.id = d.id
		WHERE d.at BETWEEN $1 AND $2 AND a.sent_at > 0 GROUP BY d.channel, d.overdue_band`,
		sent.From, sent.Through, paidBy, credit.Milliseconds())
}

// ChannelCost is all that was spent on a channel in a currency, models and voices included.
type ChannelCost struct {
	Channel  policy.Channel
	Currency string
	Contacts int64
	Micros   int64
}

// ChannelCosts sums the costs booked in a period.
func (tx *Tx) ChannelCosts(booked Period) ([]ChannelCost, error) {
	return all(tx, func(c *ChannelCost) []any { return []any{&c.Channel, &c.Currency, &c.Contacts, &c.Micros} },
		`SELECT p.channel, p.currency, COUNT(CASE WHEN p.kind IN ('call', 'text', 'email') THEN 1 END), CAST(SUM(e.amount) AS BIGINT)
		FROM postings p JOIN entries e ON e.posting_id = p.id AND e.book = 'expense'
		WHERE p.scale = 6 AND p.at BETWEEN $1 AND $2 GROUP BY p.channel, p.currency`, booked.From, booked.Through)
}

// RecoveredIn returns the payments of a period, less its reversals, in each currency.
func (tx *Tx) RecoveredIn(booked Period) ([]policy.Money, error) {
	return all(tx, func(m *policy.Money) []any { return []any{&m.Currency, &m.Minor} },
		`SELECT p.currency, CAST(SUM(e.amount) AS BIGINT) FROM postings p JOIN entries e ON e.posting_id = p.id AND e.book = 'cash'
		WHERE p.kind IN ('payment', 'reversal') AND p.at BETWEEN $1 AND $2 GROUP BY p.currency`, booked.From, booked.Through)
}

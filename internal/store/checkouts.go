package store

import (
	"time"

	"github.com/settleline/settleline/policy"
)

// Checkout is one visit to a processor's own payment page. It is recorded before the processor is asked for it.
type Checkout struct {
	ID, LinkID string
	Status     CheckoutStatus
	// SessionID, URL and PaymentID are the processor's.
	SessionID, URL, PaymentID string
	CommissionMinor           int64
	ExpiresAt, CheckedAt      time.Time
}

// CheckoutStatus is how far a checkout has got.
type CheckoutStatus string

// The statuses, in the only order in which they can follow each other. A
// pending checkout is waiting for a delayed method, such as a bank debit.
const (
	CheckoutNew     CheckoutStatus = "new"
	CheckoutOpen    CheckoutStatus = "open"
	CheckoutExpired CheckoutStatus = "expired"
	CheckoutPending CheckoutStatus = "pending"
	CheckoutFailed  CheckoutStatus = "failed"
	CheckoutPaid    CheckoutStatus = "paid"
)

const (
	checkoutColumns = `id, link_id, status, session_id, url, payment_id, commission_minor, expires_at, checked_at`
	selectCheckouts = `SELECT ` + checkoutColumns + ` FROM checkouts `
)

func checkoutFields(c *Checkout) []any {
	return []any{&c.ID, &c.LinkID, &c.Status, &c.SessionID, &c.URL, &c.PaymentID, &c.CommissionMinor, &c.ExpiresAt, &c.CheckedAt}
}

// PutCheckout adds a checkout, or records its progress.
func (tx *Tx) PutCheckout(c Checkout) error {
	return tx.exec(`INSERT INTO checkouts (`+checkoutColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (id) DO UPDATE SET status = excluded.status, session_id = excluded.session_id, url = excluded.url,
			payment_id = excluded.payment_id, checked_at = excluded.checked_at`,
		c.ID, c.LinkID, c.Status, c.SessionID, c.URL, c.PaymentID, c.CommissionMinor, c.ExpiresAt, c.CheckedAt)
}

// Checkout returns one checkout.
func (tx *Tx) Checkout(id string) (Checkout, error) {
	return one(tx, checkoutFields, selectCheckouts+`WHERE id = $1`, id)
}

// CheckoutOfSession returns the checkout that has a session, or else the one with an ID that has none yet.
func (tx *Tx) CheckoutOfSession(sessionID, id string) (Checkout, error) {
	return one(tx, checkoutFields, selectCheckouts+`WHERE session_id = $1 OR id = $2 AND session_id = '' ORDER BY id = $2 DESC`, sessionID, id)
}

// CheckoutOfPayment returns the checkout that took a payment.
func (tx *Tx) CheckoutOfPayment(paymentID string) (Checkout, error) {
	return one(tx, checkoutFields, selectCheckouts+`WHERE payment_id = $1 AND status = 'paid'`, paymentID)
}

// UnfinishedCheckouts returns those of an account's checkouts that are new, open or pending.
func (tx *Tx) UnfinishedCheckouts(accountID string) ([]Checkout, error) {
	return all(tx, checkoutFields, selectCheckouts+`WHERE status IN ('new', 'open', 'pending')
		AND link_id IN (SELECT id FROM links WHERE account_id = $1) ORDER BY expires_at`, accountID)
}

// CheckoutsIn returns the checkouts of a status that were not checked after a moment, the longest unchecked first.
func (tx *Tx) CheckoutsIn(status CheckoutStatus, checkedBy time.Time) ([]Checkout, error) {
	return all(tx, checkoutFields, selectCheckouts+`WHERE status = $1 AND checked_at <= $2 ORDER BY checked_at`, status, checkedBy)
}

// Clawback is a refund or a dispute of a payment.
type Clawback struct {
	// ID and PaymentID are the processor's.
	ID, PaymentID string
	// Kind is Refund or Chargeback.
	Kind   PostingKind
	Amount policy.Money
	Stage  ClawbackStage
	// Referred reports that staff have been told of it.
	Referred bool
}

// ClawbackStage is where a clawback's money is. Each stage implies those before it.
type ClawbackStage int

// The stages.
const (
	ClawbackRaised ClawbackStage = iota
	ClawbackTaken
	ClawbackReturned
)

// NoteClawback adds a clawback, or moves it on to a later stage.
func (tx *Tx) NoteClawback(c Clawback, now time.Time) error {
	return tx.exec(`INSERT INTO clawbacks (id, payment_id, kind, amount_minor, currency, stage, referred, heard_at)
		VALUES ($1, $2, $3, $4, $5, $6, FALSE, $7)
		ON CONFLICT (id) DO UPDATE SET stage = excluded.stage WHERE excluded.stage > clawbacks.stage`,
		c.ID, c.PaymentID, c.Kind, c.Amount.Minor, c.Amount.Currency, c.Stage, now)
}

// MarkClawbackReferred records that staff have been told of a clawback.
func (tx *Tx) MarkClawbackReferred(id string) error {
	return tx.exec(`UPDATE clawbacks SET referred = TRUE WHERE id = $1`, id)
}

// Clawbacks returns the refunds and disputes of a payment.
func (tx *Tx) Clawbacks(paymentID string) ([]Clawback, error) {
	return all(tx, func(c *Clawback) []any {
		return []any{&c.ID, &c.PaymentID, &c.Kind, &c.Amount.Minor, &c.Amount.Currency, &c.Stage, &c.Referred}
	}, `SELECT id, payment_id, kind, amount_minor, currency, stage, referred FROM clawbacks WHERE payment_id = $1 ORDER BY id`, paymentID)
}

// ForgetStrayClawbacks deletes those heard of before a moment whose payments never proved to be ours.
func (tx *Tx) ForgetStrayClawbacks(before time.Time) error {
	return tx.exec(`DELETE FROM clawbacks WHERE heard_at < $1 AND payment_id NOT IN (SELECT payment_id FROM checkouts)`, before)
}

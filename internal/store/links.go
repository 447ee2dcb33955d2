package store

import (
	"time"

	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/policy"
)

// Link is a payment link. Its token is derived from its ID and never stored.
type Link struct {
	ID, AccountID, ConversationID string
	// Channel is where it was agreed, and Address where it and its receipt go.
	Channel policy.Channel
	Address string
	Amount  policy.Money
	// ForgivesMinor is written off once a settlement is paid.
	ForgivesMinor int64
	Status        LinkStatus
	// Reminder reports that it came with a reminder, and was not asked for.
	Reminder    bool
	Undelivered bool
	Declines    int
	// Reference is the processor's ID for the payment.
	Reference                       string
	CreatedAt, UpdatedAt, ExpiresAt time.Time
}

// LinkStatus is how far a link has got.
type LinkStatus string

// A live link is retired, or goes through charging to paid, unknown or live again.
const (
	LinkLive     LinkStatus = "live"
	LinkRetired  LinkStatus = "retired"
	LinkCharging LinkStatus = "charging"
	LinkUnknown  LinkStatus = "unknown"
	LinkPaid     LinkStatus = "paid"
)

const (
	linkColumns = `id, account_id, conversation_id, channel, address, amount_minor, currency, forgives_minor, status,
		undelivered, declines, reference, created_at, updated_at, expires_at, reminder`
	selectLinks = `SELECT ` + linkColumns + ` FROM links `
)

func linkFields(l *Link) []any {
	return []any{&l.ID, &l.AccountID, &l.ConversationID, &l.Channel, &l.Address, &l.Amount.Minor, &l.Amount.Currency,
		&l.ForgivesMinor, &l.Status, &l.Undelivered, &l.Declines, &l.Reference, &l.CreatedAt, &l.UpdatedAt, &l.ExpiresAt, &l.Reminder}
}

// LinkToken returns the secret part of a link's address.
func (db *DB) LinkToken(linkID string) string { return db.key.Token("link", linkID) }

// AddLink adds an account's newest link.
func (tx *Tx) AddLink(l Link) error {
	return tx.exec(`INSERT INTO links (`+linkColumns+`, token_digest, position)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, (SELECT COUNT(*) FROM links WHERE account_id = $2))`,
		l.ID, l.AccountID, l.ConversationID, l.Channel, l.Address, l.Amount.Minor, l.Amount.Currency, l.ForgivesMinor, l.Status,
		l.Undelivered, l.Declines, l.Reference, l.CreatedAt, l.UpdatedAt, l.ExpiresAt, l.Reminder, secret.Digest(tx.db.LinkToken(l.ID)))
}

// UpdateLink records a link's progress towards payment.
func (tx *Tx) UpdateLink(l Link, now time.Time) error {
	return tx.exec(`UPDATE links SET status = $2, declines = $3, reference = $4, updated_at = $5 WHERE id = $1`,
		l.ID, l.Status, l.Declines, l.Reference, now)
}

// MarkLinkUndelivered records that a link never reached the borrower.
func (tx *Tx) MarkLinkUndelivered(id string) error {
	return tx.exec(`UPDATE links SET undelivered = TRUE WHERE id = $1`, id)
}

// Link returns one link.
func (tx *Tx) Link(id string) (Link, error) {
	return one(tx, linkFields, selectLinks+`WHERE id = $1`, id)
}

// LinkByToken returns the link that a token opens.
func (tx *Tx) LinkByToken(token string) (Link, error) {
	return one(tx, linkFields, selectLinks+`WHERE token_digest = $1`, secret.Digest(token))
}

// Links returns an account's links, oldest first.
func (tx *Tx) Links(accountID string) ([]Link, error) {
	return all(tx, linkFields, selectLinks+`WHERE account_id = $1 ORDER BY position`, accountID)
}

// LinksIn returns the links that have had a status since a moment or longer.
func (tx *Tx) LinksIn(status LinkStatus, since time.Time) ([]Link, error) {
	return all(tx, linkFields, selectLinks+`WHERE status = $1 AND updated_at <= $2`, status, since)
}

// AccountsOverAsked returns the accounts that have a live link for more than is owed.
func (tx *Tx) AccountsOverAsked(now time.Time) ([]string, error) {
	return all(tx, column[string], `SELECT DISTINCT a.id FROM links l JOIN accounts a ON a.id = l.account_id
		WHERE l.status = 'live' AND l.expires_at > $1 AND l.amount_minor > a.balance_minor`, now)
}

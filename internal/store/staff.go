package store

import "time"

// Member is a person who signs in, or an API token.
type Member struct {
	ID, Kind, Name, Role string
	// Secret is a password's hash or a token's digest.
	Secret    string
	CreatedAt time.Time
}

const selectMembers = `SELECT id, kind, name, role, secret, created_at FROM staff `

func memberFields(m *Member) []any {
	return []any{&m.ID, &m.Kind, &m.Name, &m.Role, &m.Secret, &m.CreatedAt}
}

// AddMember adds a member, and reports whether the name was free.
func (tx *Tx) AddMember(m Member) (bool, error) {
	return tx.changed(`INSERT INTO staff (id, kind, name, role, secret, created_at) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
		m.ID, m.Kind, m.Name, m.Role, m.Secret, m.CreatedAt)
}

// UpdateMember replaces a member's role and secret.
func (tx *Tx) UpdateMember(m Member) error {
	return tx.exec(`UPDATE staff SET role = $2, secret = $3 WHERE id = $1`, m.ID, m.Role, m.Secret)
}

// RemoveMember deletes a member.
func (tx *Tx) RemoveMember(id string) error { return tx.exec(`DELETE FROM staff WHERE id = $1`, id) }

// Member returns the member of a kind with a name.
func (tx *Tx) Member(kind, name string) (Member, error) {
	return one(tx, memberFields, selectMembers+`WHERE kind = $1 AND name = $2`, kind, name)
}

// MemberBySecret returns the member of a kind with a secret.
func (tx *Tx) MemberBySecret(kind, secret string) (Member, error) {
	return one(tx, memberFields, selectMembers+`WHERE kind = $1 AND secret = $2`, kind, secret)
}

// Members returns the members of a kind, by name.
func (tx *Tx) Members(kind string) ([]Member, error) {
	return all(tx, memberFields, selectMembers+`WHERE kind = $1 ORDER BY name`, kind)
}

// Pass is a browser's session or a one-time sign-in link.
type Pass struct {
	Kind, Digest string
	// Content is encrypted at rest.
	Content   []byte
	ExpiresAt time.Time
}

// PutPass adds or replaces a pass, and forgets those of its kind that have expired.
func (tx *Tx) PutPass(p Pass, now time.Time) error {
	if err := tx.exec(`DELETE FROM passes WHERE kind = $1 AND expires_at <= $2`, p.Kind, now); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO passes (kind, digest, content, expires_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (kind, digest) DO UPDATE SET content = excluded.content, expires_at = excluded.expires_at`,
		p.Kind, p.Digest, tx.db.key.Seal(p.Digest, p.Content), p.ExpiresAt)
}

// Pass returns the content of a pass that has not expired.
func (tx *Tx) Pass(kind, digest string, now time.Time) ([]byte, error) {
	sealed, err := one(tx, column[[]byte], `SELECT content FROM passes WHERE kind = $1 AND digest = $2 AND expires_at > $3`, kind, digest, now)
	if err != nil {
		return nil, err
	}
	return tx.db.key.Open(digest, sealed)
}

// RemovePass deletes a pass, and reports whether there was one.
func (tx *Tx) RemovePass(kind, digest string) (bool, error) {
	return tx.changed(`DELETE FROM passes WHERE kind = $1 AND digest = $2`, kind, digest)
}

// StaffAction is one thing that a member did, or tried to.
type StaffAction struct {
	ID                                  int64
	At                                  time.Time
	Actor, Name, Subject, Note, Outcome string
	// Key is the idempotency key, if any. A repeat with the same RequestDigest gets the same Result.
	Key, RequestDigest, Result string
}

const selectStaffActions = `SELECT id, at, actor, name, subject, note, outcome, idempotency_key, request_digest, result FROM staff_actions `

func staffActionFields(a *StaffAction) []any {
	return []any{&a.ID, &a.At, &a.Actor, &a.Name, &a.Subject, &a.Note, &a.Outcome, &a.Key, &a.RequestDigest, &a.Result}
}

// AddStaffAction records an action, and returns its ID.
func (tx *Tx) AddStaffAction(a StaffAction) (int64, error) {
	return one(tx, column[int64], `INSERT INTO staff_actions (at, actor, name, subject, note, outcome, idempotency_key, request_digest, result)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id`, a.At, a.Actor, a.Name, a.Subject, a.Note, a.Outcome, a.Key, a.RequestDigest, a.Result)
}

// FinishStaffAction records how an action ended.
func (tx *Tx) FinishStaffAction(a StaffAction) error {
	return tx.exec(`UPDATE staff_actions SET outcome = $2, idempotency_key = $3, result = $4 WHERE id = $1`, a.ID, a.Outcome, a.Key, a.Result)
}

// StaffActionByKey returns the action for which an actor used an idempotency key.
func (tx *Tx) StaffActionByKey(actor, key string) (StaffAction, error) {
	return one(tx, staffActionFields, selectStaffActions+`WHERE actor = $1 AND idempotency_key = $2 AND idempotency_key <> ''`, actor, key)
}

// StaffActionsBefore returns a page of actions, newest first.
func (tx *Tx) StaffActionsBefore(id int64, limit int) ([]StaffAction, error) {
	return all(tx, staffActionFields, selectStaffActions+`WHERE id < $1 ORDER BY id DESC LIMIT $2`, id, limit)
}

// StaffActionsOn returns the latest actions on a subject, newest first.
func (tx *Tx) StaffActionsOn(subject string, limit int) ([]StaffAction, error) {
	return all(tx, staffActionFields, selectStaffActions+`WHERE subject = $1 ORDER BY id DESC LIMIT $2`, subject, limit)
}

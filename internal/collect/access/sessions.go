package access

import (
	"context"
	"errors"
	"time"

	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
)

const sessionPass = "session"

// Sessions is an scs.Store on the database, so that any node knows any session. It keeps to the real clock, as scs does.
type Sessions struct{ DB *store.DB }

// Find returns a session's data.
func (s Sessions) Find(token string) (data []byte, found bool, err error) {
	data, err = store.Get(context.Background(), s.DB, func(tx *store.Tx) ([]byte, error) {
		return tx.Pass(sessionPass, secret.Digest(token), time.Now())
	})
	if errors.Is(err, store.ErrNotFound) {
		return nil, false, nil
	}
	return data, err == nil, err
}

// Commit saves a session.
func (s Sessions) Commit(token string, data []byte, expiry time.Time) error {
	return s.DB.Write(context.Background(), func(tx *store.Tx) error {
		return tx.PutPass(store.Pass{Kind: sessionPass, Digest: secret.Digest(token), Content: data, ExpiresAt: expiry}, time.Now())
	})
}

// Delete ends a session.
func (s Sessions) Delete(token string) error {
	return s.DB.Write(context.Background(), func(tx *store.Tx) error {
		_, err := tx.RemovePass(sessionPass, secret.Digest(token))
		return err
	})
}

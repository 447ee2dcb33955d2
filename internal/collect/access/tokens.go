package access

import (
	"context"
	"crypto/rand"

	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
)

// AddToken makes an API token. Only its digest is kept, so it cannot be shown again.
func (s *Service) AddToken(ctx context.Context, name string, role Role) (string, error) {
	token := "sl_" + rand.Text()
	if _, err := s.add(ctx, Token, name, role, secret.Digest(token)); err != nil {
		return "", err
	}
	return token, nil
}

// Bearer returns the member that a token stands for, or ErrUnknown.
func (s *Service) Bearer(ctx context.Context, token string) (Member, error) {
	row, err := store.Get(ctx, s.DB, func(tx *store.Tx) (store.Member, error) {
		return tx.MemberBySecret(string(Token), secret.Digest(token))
	})
	return memberOf(row), unknownIfAbsent(err)
}

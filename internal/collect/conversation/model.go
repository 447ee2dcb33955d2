package conversation

import (
	"context"
	"math"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/store"
)

// TokenPrices are US dollars for a million tokens, and so millionths of a dollar for one.
type TokenPrices struct{ In, Out float64 }

func (s *Service) meterTokens(tx *store.Tx, c store.Conversation, used dialog.Tokens) error {
	return tx.PostCost(store.Cost{
		Kind: store.CostOfModel, Reference: store.NewID(), AccountID: c.AccountID, Channel: c.Channel, Currency: "USD", At: c.UpdatedAt,
		Micros: int64(math.Ceil(float64(used.In)*s.TokenPrices.In + float64(used.Out)*s.TokenPrices.Out)),
	})
}

// glance is the book for a model's rehearsals. Each look-up is a read of its
// own, so that nothing is held while the model thinks.
type glance struct {
	service      *Service
	conversation store.Conversation
}

func (g glance) Line(ctx context.Context, number string) (dialog.Line, error) {
	return store.Get(ctx, g.service.DB, func(tx *store.Tx) (dialog.Line, error) { return g.service.book(tx, g.conversation).Line(ctx, number) })
}

func (g glance) Find(ctx context.Context, reference string) (borrowerID, accountID string, err error) {
	err = g.service.DB.Read(ctx, func(tx *store.Tx) (err error) {
		borrowerID, accountID, err = g.service.book(tx, g.conversation).Find(ctx, reference)
		return err
	})
	return borrowerID, accountID, err
}

func (g glance) Borrower(ctx context.Context, id string) (dialog.Borrower, error) {
	return store.Get(ctx, g.service.DB, func(tx *store.Tx) (dialog.Borrower, error) {
		return g.service.book(tx, g.conversation).Borrower(ctx, id)
	})
}

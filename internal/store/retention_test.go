package store_test

import (
	"errors"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
)

func TestOnlyOldTranscriptsAreForgotten(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		const old = 1001 // more than one step's worth
		cutoff := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		write(t, db, func(tx *store.Tx) error {
			err := tx.PutConversation(store.Conversation{ID: "c"})
			for i := range old + 1 {
				err = errors.Join(err, tx.AddTurn(store.Turn{ConversationID: "c", Number: i, At: cutoff.Add(time.Duration(i-old) * time.Minute)}))
			}
			return err
		})
		forgetErr := db.ForgetTranscripts(t.Context(), cutoff)
		turns, err := store.Get(t.Context(), db, func(tx *store.Tx) ([]store.Turn, error) { return tx.Turns("c") })
		if err := errors.Join(forgetErr, err); err != nil || len(turns) != 1 || turns[0].Number != old {
			t.Errorf("%d turns are left, %v", len(turns), err)
		}
	})
}

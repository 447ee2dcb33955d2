package store

import (
	"context"
	"time"
)

// ForgetTranscripts erases the turns that were taken before a moment, a few at a time.
func (db *DB) ForgetTranscripts(ctx context.Context, before time.Time) (err error) {
	for more := true; more && err == nil; {
		err = db.Step(ctx, func(tx *Tx) (err error) {
			more, err = tx.changed(`DELETE FROM turns WHERE (conversation_id, number) IN
				(SELECT conversation_id, number FROM turns WHERE at < $1 LIMIT $2)`, before, gentleRows)
			return err
		})
	}
	return err
}

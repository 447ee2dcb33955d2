package store_test

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
)

func TestSharedWritesSucceedOrFailAlone(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		db := storetest.Open(t, address)
		refused := errors.New("refused")
		gone, cancel := context.WithCancel(t.Context())
		cancel()
		ends := []struct {
			ctx  context.Context
			end  func() error
			want error
		}{
			{t.Context(), func() error { return nil }, nil},
			{t.Context(), func() error { return refused }, refused},
			{t.Context(), func() error { panic(refused) }, refused},
			{gone, func() error { return nil }, context.Canceled},
		}
		var writers sync.WaitGroup
		for i := range 200 {
			writers.Go(func() {
				sid, c := strconv.Itoa(i), ends[i%len(ends)]
				err := recovering(func() error {
					return db.WriteShared(c.ctx, func(tx *store.Tx) error {
						return errors.Join(tx.AddKeywordText(sid, "+14155550110", "reply", time.Now()), c.end())
					})
				})
				_, missing := store.Get(t.Context(), db, func(tx *store.Tx) (string, error) { return tx.KeywordReply(sid) })
				if !errors.Is(err, c.want) || errors.Is(missing, store.ErrNotFound) != (c.want != nil) {
					t.Errorf("writer %d got %v, want %v; reading its row gave %v", i, err, c.want, missing)
				}
			})
		}
		writers.Wait()
		if err := db.Write(t.Context(), func(*store.Tx) error { return nil }); err != nil {
			t.Errorf("afterwards: %v", err)
		}
	})
}

func recovering(fn func() error) (err error) {
	defer func() {
		if cause, ok := recover().(error); ok {
			err = cause
		}
	}()
	return fn()
}

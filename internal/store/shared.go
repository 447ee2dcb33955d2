package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// longestShare is how long a shared transaction goes on taking writers.
const longestShare = 25 * time.Millisecond

// sharing lets writers who arrive together use one SQLite transaction in turn.
type sharing struct {
	// queued counts those who wait for mu, each of whom will carry the open transaction on.
	queued     atomic.Int32
	mu         sync.Mutex
	open       *sharedTx
	statements statements
}

type sharedTx struct {
	*sql.Tx
	began time.Time
	ended chan struct{}
	err   error
}

// WriteShared is Write for short transactions that come by the hundred each second. On
// SQLite, those that arrive together share one commit, and so one wait for the disk.
// Each still succeeds or fails alone, and none returns before the commit.
func (db *DB) WriteShared(ctx context.Context, fn func(*Tx) error) error {
	if db.pool != nil {
		return db.Write(ctx, fn)
	}
	shared, err := db.takeShare(ctx, fn)
	if shared == nil {
		return err
	}
	<-shared.ended
	return cmp.Or(shared.err, err)
}

func (db *DB) takeShare(ctx context.Context, fn func(*Tx) error) (*sharedTx, error) {
	s := &db.sharing
	s.queued.Add(1)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queued.Add(-1)
	defer s.passOn()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// Interrupting one statement would roll back everyone's work.
	ctx = context.WithoutCancel(ctx)
	if s.statements == nil {
		s.statements = statements{}
	}
	if s.open == nil {
		s.statements.prepare(ctx, db.writer)
		tx, err := db.writer.BeginTx(ctx, nil)
		if err != nil {
			return nil, err
		}
		s.open = &sharedTx{Tx: tx, began: time.Now(), ended: make(chan struct{})}
	}
	return s.open, s.open.run(&Tx{ctx: ctx, sql: s.open.Tx, db: db, prepared: map[shape]*sql.Stmt{}, statements: s.statements}, fn)
}

// run undoes fn's work if it fails or panics.
func (s *sharedTx) run(tx *Tx, fn func(*Tx) error) error {
	if s.err = tx.exec(`SAVEPOINT share`); s.err != nil {
		return s.err
	}
	closing := `ROLLBACK TO share; RELEASE share`
	defer func() { s.err = tx.exec(closing) }()
	if err := fn(tx); err != nil {
		return err
	}
	closing = `RELEASE share`
	return nil
}

// passOn leaves the transaction to the next writer, or ends it.
func (s *sharing) passOn() {
	tx := s.open
	switch {
	case tx == nil, tx.err == nil && s.queued.Load() > 0 && time.Since(tx.began) < longestShare:
		return
	case tx.err != nil:
		tx.err = errors.Join(tx.err, tx.Rollback())
	default:
		tx.err = tx.Commit()
	}
	s.open = nil
	close(tx.ended)
}

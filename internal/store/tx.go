package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/riverqueue/river"
)

// Tx is one transaction. Every query is a method of it. No network call may
// be made while one is open, and no second one begun.
type Tx struct {
	ctx      context.Context
	sql      *sql.Tx
	db       *DB
	readOnly bool
	// prepared keeps the bulk statements, which are slow to parse, until the transaction ends.
	prepared map[shape]*sql.Stmt
	// statements is set in a shared transaction.
	statements statements
}

// Write runs fn in a transaction, which commits if fn returns nil. fn runs
// again if the database picks it as a deadlock's victim.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	return db.write(ctx, db.writer, fn)
}

func (db *DB) write(ctx context.Context, conns *sql.DB, fn func(*Tx) error) error {
	const deadlockDetected = "40P01"
	for {
		err := db.transact(ctx, conns, false, fn)
		if fault, ok := errors.AsType[*pgconn.PgError](err); !ok || fault.Code != deadlockDetected {
			return err
		}
	}
}

// Read runs fn on a snapshot, without holding up writers.
func (db *DB) Read(ctx context.Context, fn func(*Tx) error) error {
	return db.transact(ctx, db.reader, true, fn)
}

// Get is Read for a function with a result.
func Get[T any](ctx context.Context, db *DB, fn func(*Tx) (T, error)) (result T, err error) {
	err = db.Read(ctx, func(tx *Tx) (err error) {
		result, err = fn(tx)
		return err
	})
	return result, err
}

func (db *DB) transact(ctx context.Context, conns *sql.DB, readOnly bool, fn func(*Tx) error) error {
	var options sql.TxOptions
	if readOnly && db.pool != nil {
		options = sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
	}
	tx, err := conns.BeginTx(ctx, &options)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := fn(&Tx{ctx: ctx, sql: tx, db: db, readOnly: readOnly, prepared: map[shape]*sql.Stmt{}}); err != nil {
		return err
	}
	return tx.Commit()
}

// Lock holds borrowers' IDs, phone numbers or any other names until the
// transaction ends. Take a number before its borrower. Empty names are skipped.
func (tx *Tx) Lock(names ...string) error {
	if tx.db.pool == nil || tx.readOnly {
		return nil // a SQLite writer already has the whole database
	}
	for _, name := range names {
		if name == "" {
			continue
		}
		if err := tx.exec(`SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, name); err != nil {
			return err
		}
	}
	return nil
}

// Enqueue adds a job, which exists only if the transaction commits.
func (tx *Tx) Enqueue(job river.JobArgs) error {
	_, err := tx.db.queue.InsertTx(tx.ctx, tx.sql, job, nil)
	return err
}

func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.changed(query, args...)
	return err
}

// changed runs a statement, and reports whether it touched any row.
func (tx *Tx) changed(query string, args ...any) (bool, error) {
	result, err := tx.execKept(query, storable(args))
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

// all returns every row of a query. fields gives the address of each column's place in a T.
func all[T any](tx *Tx, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := tx.queryKept(query, storable(args))
	if err != nil {
		return nil, err
	}
	return scan(rows, fields, nil)
}

// scan appends rows to those found, and closes them.
func scan[T any](rows *sql.Rows, fields func(*T) []any, found []T) ([]T, error) {
	defer rows.Close()
	for rows.Next() {
		var row T
		places := fields(&row)
		for i, place := range places {
			if t, ok := place.(*time.Time); ok {
				places[i] = (*millis)(t)
			}
		}
		if err := rows.Scan(places...); err != nil {
			return nil, err
		}
		found = append(found, row)
	}
	return found, rows.Err()
}

// one returns a query's first row, or ErrNotFound.
func one[T any](tx *Tx, fields func(*T) []any, query string, args ...any) (row T, err error) {
	found, err := all(tx, fields, query, args...)
	if err != nil {
		return row, err
	}
	if len(found) == 0 {
		return row, ErrNotFound
	}
	return found[0], nil
}

// column is the fields function of a query with one column.
func column[T any](value *T) []any { return []any{value} }

// storable turns times into Unix milliseconds, and text into what both databases accept.
func storable(args []any) []any {
	for i, arg := range args {
		switch value := arg.(type) {
		case time.Time:
			if args[i] = value.UnixMilli(); value.IsZero() {
				args[i] = int64(0)
			}
		case string:
			if !utf8.ValidString(value) || strings.Contains(value, "\x00") {
				args[i] = strings.ToValidUTF8(strings.ReplaceAll(value, "\x00", ""), "\uFFFD")
			}
		}
	}
	return args
}

type millis time.Time

func (m *millis) Scan(src any) error {
	var stored sql.NullInt64
	if err := stored.Scan(src); err != nil || stored.Int64 == 0 {
		return err
	}
	*m = millis(time.UnixMilli(stored.Int64).UTC())
	return nil
}

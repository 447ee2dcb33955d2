package store

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Step is Write for one step of a long job. It lets others write before it returns.
func (db *DB) Step(ctx context.Context, fn func(*Tx) error) error {
	if db.pool != nil {
		return db.Write(ctx, func(tx *Tx) error {
			// PostgreSQL would keep the plans that it made while the tables were small, and scan them as they grew.
			if err := tx.exec(`SET LOCAL enable_seqscan = off`); err != nil {
				return err
			}
			return fn(tx)
		})
	}
	if err := db.write(ctx, db.loader, fn); err != nil {
		return err
	}
	// SQLite has no queue: a writer that has waited under 128 ms tries again at
	// least every 25 ms, so the gap must be longer than that. A checkpoint blocks
	// nobody, so it fills the gap, and is not left for a live call's commit to do.
	gap := time.After(27 * time.Millisecond)
	_, err := db.loader.ExecContext(context.WithoutCancel(ctx), `PRAGMA wal_checkpoint(PASSIVE)`)
	<-gap
	return err
}

// LockAll is Lock for many names at once.
func (tx *Tx) LockAll(names []string) error {
	if tx.db.pool == nil || tx.readOnly {
		return nil
	}
	return tx.exec(`SELECT pg_advisory_xact_lock(hashtextextended(name, 0)) FROM unnest($1::text[]) name`, slices.Sorted(slices.Values(names)))
}

// allIn is all for a query that has "IN (...)". Any order holds only among the rows of one key.
func allIn[T any](tx *Tx, fields func(*T) []any, query string, keys []string) ([]T, error) {
	return allOf(tx, fields, query, slices.Compact(slices.Sorted(slices.Values(keys))), nil)
}

// allOf is all for a query whose "(...)" stands for a tuple of values per item.
// With no values function, the items are one flat list.
func allOf[T, Item any](tx *Tx, fields func(*T) []any, query string, items []Item, values func(Item) []any) (found []T, err error) {
	for part := range slices.Chunk(items, tx.bulkRows()) {
		args, width := flatten(part, values)
		rows, err := tx.queryShape(shape{query, len(args), width}, storable(args))
		if err != nil {
			return nil, err
		}
		if found, err = scan(rows, fields, found); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// execOf is allOf for a statement that returns nothing.
func execOf[Item any](tx *Tx, query string, items []Item, values func(Item) []any) error {
	_, err := allOf(tx, column[struct{}], query, items, values)
	return err
}

// bulkRows is the most items in one statement. PostgreSQL's cost is in round trips, and SQLite's in parsing.
func (tx *Tx) bulkRows() int {
	if tx.db.pool != nil {
		return 500
	}
	return 64
}

func flatten[Item any](items []Item, values func(Item) []any) (args []any, width int) {
	for _, item := range items {
		if values == nil {
			args = append(args, item)
			continue
		}
		tuple := values(item)
		if args == nil {
			width, args = len(tuple), make([]any, 0, len(tuple)*len(items))
		}
		args = append(args, tuple...)
	}
	return args, width
}

// shape is a query whose "..." stands for a count of placeholders, in tuples of a width if that is above 0.
type shape struct {
	query        string
	count, width int
}

func (tx *Tx) queryShape(s shape, args []any) (rows *sql.Rows, err error) {
	if tx.db.pool != nil { // pgx keeps its own statements
		return tx.sql.QueryContext(tx.ctx, s.expand(func(i int) string { return "$" + strconv.Itoa(i+1) }), args...)
	}
	statement := tx.prepared[s]
	if statement == nil {
		// SQLite takes quadratic time to bind numbered placeholders.
		if statement, err = tx.sql.PrepareContext(tx.ctx, s.expand(func(int) string { return "?" })); err != nil {
			return nil, err
		}
		tx.prepared[s] = statement
	}
	// Watching the context would cost a goroutine for each short statement, and the transaction ends with it anyway.
	return statement.QueryContext(context.WithoutCancel(tx.ctx), args...)
}

func (s shape) expand(placeholder func(int) string) string {
	var list strings.Builder
	for i := range s.count {
		switch {
		case i > 0 && s.width > 0 && i%s.width == 0:
			list.WriteString("),(")
		case i > 0:
			list.WriteByte(',')
		}
		list.WriteString(placeholder(i))
	}
	return strings.Replace(s.query, "...", list.String(), 1)
}

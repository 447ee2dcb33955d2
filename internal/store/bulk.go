package store

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// bulkRows keeps a statement well inside both databases' limits on parameters.
const bulkRows = 500

// expand replaces the "..." of a query with a list of placeholders, in tuples
// of a width if that is above 0.
func (tx *Tx) expand(query string, count, width int) string {
	var list strings.Builder
	for i := range count {
		switch {
		case i > 0 && width > 0 && i%width == 0:
			list.WriteString("),(")
		case i > 0:
			list.WriteByte(',')
		}
		if tx.db.pool == nil {
			list.WriteByte('?') // SQLite takes quadratic time to bind numbered ones
		} else {
			list.WriteString("$" + strconv.Itoa(i+1))
		}
	}
	return strings.Replace(query, "...", list.String(), 1)
}

// allIn is all for a query that has "IN (...)".
func allIn[T any](tx *Tx, fields func(*T) []any, query string, keys []string) ([]T, error) {
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	return allOf(tx, fields, query, keys, nil)
}

// allOf is all for a query whose "(...)" stands for a tuple of values per item.
// With no values function, the items are one flat list.
func allOf[T, Item any](tx *Tx, fields func(*T) []any, query string, items []Item, values func(Item) []any) ([]T, error) {
	var found []T
	for part := range slices.Chunk(items, bulkRows) {
		args, width := flatten(part, values)
		rows, err := all(tx, fields, tx.expand(query, len(args), width), args...)
		if err != nil {
			return nil, err
		}
		found = append(found, rows...)
	}
	return found, nil
}

// execOf is allOf for a statement that returns nothing.
func execOf[Item any](tx *Tx, query string, items []Item, values func(Item) []any) error {
	for part := range slices.Chunk(items, bulkRows) {
		args, width := flatten(part, values)
		if err := tx.exec(tx.expand(query, len(args), width), args...); err != nil {
			return err
		}
	}
	return nil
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

// LockAll is Lock for many names at once.
func (tx *Tx) LockAll(names []string) error {
	if tx.db.pool == nil || tx.readOnly {
		return nil
	}
	return tx.exec(`SELECT pg_advisory_xact_lock(hashtextextended(name, 0)) FROM unnest($1::text[]) name`, slices.Sorted(slices.Values(names)))
}

// PreferIndexes is for a transaction of a long load. PostgreSQL would keep the
// plans that it made while the tables were small, and scan them as they grew.
func (tx *Tx) PreferIndexes() error {
	if tx.db.pool == nil {
		return nil
	}
	return tx.exec(`SET LOCAL enable_seqscan = off`)
}

// Yield lets other processes write between the transactions of a long job.
// SQLite has no queue: a writer that has waited under 128 ms tries again at
// least every 25 ms, so the gap must be longer than that.
func (db *DB) Yield() {
	if db.pool == nil {
		time.Sleep(27 * time.Millisecond)
	}
}

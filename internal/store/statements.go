package store

import (
	"context"
	"database/sql"
)

// statements keeps the parsed queries of shared transactions, half of whose time would
// otherwise go on parsing. A query that has been seen but not yet prepared is nil.
type statements map[string]*sql.Stmt

// prepare needs SQLite's one writing connection, so it runs between transactions.
func (s statements) prepare(ctx context.Context, writer *sql.DB) {
	for query, statement := range s {
		if statement != nil {
			continue
		}
		var err error
		if s[query], err = writer.PrepareContext(ctx, query); err != nil {
			delete(s, query) // whoever runs it gets the error
		}
	}
}

// kept returns a query's prepared statement, or nil if it has none yet.
func (tx *Tx) kept(query string) *sql.Stmt {
	if statement := tx.statements[query]; statement != nil {
		return tx.sql.StmtContext(tx.ctx, statement)
	}
	if tx.statements != nil {
		tx.statements[query] = nil
	}
	return nil
}

func (tx *Tx) execKept(query string, args []any) (sql.Result, error) {
	if statement := tx.kept(query); statement != nil {
		return statement.ExecContext(tx.ctx, args...)
	}
	return tx.sql.ExecContext(tx.ctx, query, args...)
}

func (tx *Tx) queryKept(query string, args []any) (*sql.Rows, error) {
	if statement := tx.kept(query); statement != nil {
		return statement.QueryContext(tx.ctx, args...)
	}
	return tx.sql.QueryContext(tx.ctx, query, args...)
}

// Package store is the SQL: one set of queries and migrations for SQLite and PostgreSQL.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // the "sqlite" driver

	"github.com/settleline/settleline/internal/secret"
)

// ErrNotFound is returned for a row that does not exist.
var ErrNotFound = errors.New("not found")

// DB is an open, migrated database.
type DB struct {
	// SQLite has one writer, so reads get a pool of their own, as do long loads. On PostgreSQL the three are the same.
	writer, reader, loader *sql.DB
	pool                   *pgxpool.Pool
	path                   string
	key                    *secret.Key
	driver                 riverdriver.Driver[*sql.Tx]
	queue                  *river.Client[*sql.Tx]
	sharing                sharing
}

// IsPostgres reports whether a DATABASE_URL names a PostgreSQL server, not a SQLite file.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// Open connects to a postgres:// URL or a SQLite file, migrates it, and checks
// that key is the one its secrets were sealed with.
func Open(ctx context.Context, address string, key *secret.Key) (db *DB, err error) {
	if IsPostgres(address) {
		db, err = openPostgres(ctx, address)
	} else {
		db, err = openSQLite(address)
	}
	if err != nil {
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	db.key = key
	if err := db.prepare(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) prepare(ctx context.Context) (err error) {
	if err := db.migrate(ctx); err != nil {
		return fmt.Errorf("migrating the database: %w", err)
	}
	if db.queue, err = river.NewClient(db.driver, &river.Config{}); err != nil {
		return err
	}
	return db.Write(ctx, func(tx *Tx) error {
		want := db.key.Token("key check", "")
		got, err := tx.FixSetting("key_check", want)
		if err == nil && got != want {
			return errors.New("the secret key is not the one this database was made with; restore its SETTLELINE_SECRET_KEY or its key file")
		}
		return err
	})
}

func openSQLite(path string) (*DB, error) {
	// Made here so that it, and the journal that copies its mode, are private.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := file.Close(); err != nil {
		return nil, err
	}
	// A statement's undo log would otherwise go to a temporary file, a page at a time.
	const writing = "&_pragma=journal_mode(WAL)&_pragma=foreign_keys(1)&_pragma=temp_store(memory)&_txlock=immediate"
	const loading = writing + "&_pragma=wal_autocheckpoint(0)&_pragma=cache_size(-32768)"
	name := sqliteName(path)
	writer, errWriter := sqlitePool(name+writing, 1)
	reader, errReader := sqlitePool(name+"&_pragma=query_only(1)", max(4, runtime.GOMAXPROCS(0)))
	loader, errLoader := sqlitePool(name+loading, 1)
	if err := errors.Join(errWriter, errReader, errLoader); err != nil {
		return nil, err // nothing has connected yet
	}
	loader.SetConnMaxIdleTime(time.Minute) // which frees its cache
	return &DB{writer: writer, reader: reader, loader: loader, path: path, driver: riversqlite.New(writer)}, nil
}

func sqliteName(path string) string {
	return "file:" + (&url.URL{Path: path}).EscapedPath() + "?_pragma=busy_timeout(10000)"
}

func sqlitePool(name string, size int) (*sql.DB, error) {
	conns, err := sql.Open("sqlite", name)
	if err != nil {
		return nil, err
	}
	conns.SetMaxOpenConns(size)
	conns.SetMaxIdleConns(size)
	return conns, nil
}

func openPostgres(ctx context.Context, address string) (*DB, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(address, "pool_max_conns") {
		config.MaxConns = 16
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	conns := stdlib.OpenDBFromPool(pool)
	return &DB{writer: conns, reader: conns, loader: conns, pool: pool, driver: riverdatabasesql.NewWithPgxListener(conns, pool)}, nil
}

// Close closes every connection.
func (db *DB) Close() error {
	err := errors.Join(db.reader.Close(), db.loader.Close(), db.writer.Close())
	if db.pool != nil {
		db.pool.Close()
	}
	return err
}

// Ping reports whether the database answers.
func (db *DB) Ping(ctx context.Context) error { return db.reader.PingContext(ctx) }

// Key returns the installation's secret key.
func (db *DB) Key() *secret.Key { return db.key }

// JobDriver returns what a River client needs to work this database's jobs.
func (db *DB) JobDriver() riverdriver.Driver[*sql.Tx] { return db.driver }

// NewID returns a random ID for a new row.
func NewID() string { return strings.ToLower(rand.Text()[:20]) }

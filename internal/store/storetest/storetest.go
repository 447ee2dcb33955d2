// Package storetest gives tests a fresh database of either kind.
package storetest

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/testneed"
)

// Key is the secret key of every test database.
const Key = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"

// EachAddress runs a test with the address of an empty SQLite database, and again with a PostgreSQL one.
func EachAddress(t *testing.T, test func(t *testing.T, address string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Each runs a test on an open database of each kind.
func Each(t *testing.T, test func(t *testing.T, db *store.DB)) {
	t.Helper()
	EachAddress(t, func(t *testing.T, address string) { test(t, Open(t, address)) })
}

// Open opens a database until the test ends.
func Open(t testing.TB, address string) *store.DB {
	t.Helper()
	key, err := secret.Parse(Key)
	if err != nil {
		t.Fatal(err)
	}
	db, err := store.Open(t.Context(), address, key)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

// SQLite returns the path of a database that does not exist yet.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "test.db") }

// Postgres makes an empty database on the server that SETTLELINE_TEST_POSTGRES names, and returns its URL.
func Postgres(t testing.TB) string {
	t.Helper()
	server := os.Getenv("SETTLELINE_TEST_POSTGRES")
	if server == "" {
		testneed.Missing(t, "a PostgreSQL server's URL in SETTLELINE_TEST_POSTGRES")
	}
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	name := "test_" + store.NewID()
	administer(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { administer(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

func administer(t testing.TB, server, statement string) {
	t.Helper()
	ctx := context.Background() // the test's own has ended by clean-up
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatal(err)
	}
}

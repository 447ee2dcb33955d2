package store_test

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
)

// connect goes round the store, as an operator with a SQL prompt would.
func connect(t *testing.T, address string) *sql.DB {
	t.Helper()
	driver := "sqlite"
	if store.IsPostgres(address) {
		driver = "pgx"
	}
	conn, err := sql.Open(driver, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

func TestLedgerAndLogAreAppendOnly(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		db := storetest.Open(t, address)
		addAccount(t, db, "A1", 100)
		write(t, db, func(tx *store.Tx) error { return tx.Log(store.Event{Kind: "test"}) })
		conn := connect(t, address)
		for _, statement := range []string{
			"UPDATE entries SET amount = 0", "DELETE FROM entries", "UPDATE postings SET kind = ''", "UPDATE events SET kind = ''", "DELETE FROM events",
		} {
			if _, err := conn.Exec(statement); err == nil || !strings.Contains(err.Error(), "append-only") {
				t.Errorf("%s: got %v, want a refusal", statement, err)
			}
		}
	})
}

func TestSecretsAreSealed(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		db := storetest.Open(t, address)
		addAccount(t, db, "A1", 100)
		var stored []byte
		if err := connect(t, address).QueryRow("SELECT secrets FROM borrowers").Scan(&stored); err != nil || strings.Contains(string(stored), "1985") {
			t.Errorf("got %q, %v", stored, err)
		}
		b, err := store.Get(t.Context(), db, func(tx *store.Tx) (store.Borrower, error) { return tx.Borrower("A1") })
		if err != nil || b.Secrets.BirthDate != "1985-03-04" || b.Name != "Robert'); DROP TABLE accounts;" {
			t.Errorf("got %+v, %v", b, err)
		}
	})
}

func TestNewerDatabaseIsRefused(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		storetest.Open(t, address)
		if _, err := connect(t, address).Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)"); err != nil {
			t.Fatal(err)
		}
		key, _ := secret.Parse(storetest.Key)
		if _, err := store.Open(t.Context(), address, key); err == nil || !strings.Contains(err.Error(), "upgrade") {
			t.Fatalf("got %v, want advice to upgrade", err)
		}
	})
}

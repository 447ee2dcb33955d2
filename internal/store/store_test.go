package store_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

var now = time.Date(2027, time.March, 2, 19, 0, 0, 0, time.UTC)

func dollars(minor int64) policy.Money { return policy.Money{Minor: minor, Currency: "USD"} }

func write(t *testing.T, db *store.DB, fn func(*store.Tx) error) {
	t.Helper()
	if err := db.Write(t.Context(), fn); err != nil {
		t.Fatal(err)
	}
}

func addAccount(t *testing.T, db *store.DB, id string, minor int64) {
	t.Helper()
	write(t, db, func(tx *store.Tx) error {
		err := errors.Join(
			tx.PutBorrower(store.Borrower{ID: id, Name: "Robert'); DROP TABLE accounts;\x00", Secrets: store.Secrets{BirthDate: "1985-03-04"}}),
			tx.PutAccount(store.Account{ID: id, BorrowerID: id, Balance: dollars(0)}),
		)
		_, postErr := tx.Post(store.Posting{Source: "opening", Reference: id, Kind: store.Charge, AccountID: id, Amount: dollars(minor), At: now})
		return errors.Join(err, postErr)
	})
}

func TestProcessesMayOpenANewDatabaseAtOnce(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		key, _ := secret.Parse(storetest.Key)
		var group errgroup.Group
		for range 4 {
			group.Go(func() error {
				db, err := store.Open(t.Context(), address, key)
				if err != nil {
					return err
				}
				return db.Close()
			})
		}
		if err := group.Wait(); err != nil {
			t.Fatal(err)
		}
	})
}

func TestWrongKeyIsRefused(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, address string) {
		storetest.Open(t, address)
		other, _ := secret.Parse(secret.Generate())
		if _, err := store.Open(t.Context(), address, other); err == nil || !strings.Contains(err.Error(), "secret key") {
			t.Fatalf("got %v, want an error about the key", err)
		}
	})
}

func TestPostingIsBookedOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		addAccount(t, db, "A1", 10000)
		var group errgroup.Group
		for range 20 {
			group.Go(func() error {
				return db.Write(t.Context(), func(tx *store.Tx) error {
					_, err := tx.Post(store.Posting{Source: "test", Reference: "txn", Kind: store.Payment, AccountID: "A1", Amount: dollars(2500), At: now})
					return err
				})
			})
		}
		if err := group.Wait(); err != nil {
			t.Fatal(err)
		}
		write(t, db, func(tx *store.Tx) error {
			account, err := tx.Account("A1")
			if paid, _ := tx.Paid("A1"); account.Balance != dollars(7500) || paid != 2500 {
				t.Errorf("got a balance of %s after payments of %d", account.Balance, paid)
			}
			return err
		})
		err := db.Write(t.Context(), func(tx *store.Tx) error {
			_, err := tx.Post(store.Posting{Source: "test", Reference: "rupees", Kind: store.Payment, AccountID: "A1", Amount: policy.Money{Minor: 1, Currency: "INR"}})
			return err
		})
		if err == nil {
			t.Error("rupees were posted to a dollar account")
		}
	})
}

func TestAccountByReference(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		for _, id := range []string{"acc-1001", "B7", "C7"} {
			addAccount(t, db, id, 100)
		}
		for reference, want := range map[string]string{"ACC1001": "acc-1001", "1001": "acc-1001", "B7": "B7", "7": "", "": "", "%": ""} {
			got, err := store.Get(t.Context(), db, func(tx *store.Tx) (store.Account, error) { return tx.AccountByReference(reference) })
			if got.ID != want || (want == "") != errors.Is(err, store.ErrNotFound) {
				t.Errorf("%q: got %q, %v; want %q", reference, got.ID, err, want)
			}
		}
	})
}

func TestInstalmentKeepsTheBorrowersDate(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		addAccount(t, db, "A1", 100)
		due := time.Date(2027, time.March, 5, 0, 0, 0, 0, policy.Zones("Asia/Kolkata", nil)[0])
		write(t, db, func(tx *store.Tx) error {
			if err := tx.AddAgreement(store.Agreement{ID: "g", AccountID: "A1", Instalments: []policy.Instalment{{Due: due, Amount: dollars(100)}}}); err != nil {
				return err
			}
			agreements, err := tx.Agreements("A1")
			if got := agreements[0].Instalments[0].Due; !got.Equal(due) || got.Day() != 5 {
				t.Errorf("got %v, want %v", got, due)
			}
			return err
		})
	})
}

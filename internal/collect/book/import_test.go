package book_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

func TestABookThroughSuccessiveFiles(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		s := &book.Service{DB: db, Policy: policy.Default(), Now: time.Now}
		step := func(o book.ImportOptions, file, want string) {
			t.Helper()
			if r, err := s.Import(t.Context(), strings.NewReader(file), "file", o); err != nil {
				t.Fatal(err, r.Problems)
			}
			records, err := s.Records(t.Context(), "A")
			a, errA := s.Summary(t.Context(), "A")
			b, errB := s.Summary(t.Context(), "B")
			if err := errors.Join(err, errA, errB); err != nil {
				t.Fatal(err)
			}
			slices.Sort(b.Holds)
			if got := fmt.Sprint(a.BalanceMinor, a.Holds, records[0].SMSConsent, b.BalanceMinor, b.Holds); got != want {
				t.Fatalf("after %q: got %s, want %s", file, got, want)
			}
		}
		const head = "account_id,name,balance\n"
		plain, snapshot := book.ImportOptions{}, book.ImportOptions{Snapshot: true}
		step(plain, "Account No;Name;Balance;Phone;SMS consent\nA;Al;100,00;415 555 0111;yes\nB;Bo;5;;\n", "10000 [] true 500 []")
		err := db.Write(t.Context(), func(tx *store.Tx) error {
			_, err := tx.Post(store.Posting{Source: "stripe", Reference: "pi_1", Kind: store.Payment, AccountID: "A", Amount: policy.Money{Minor: 3000, Currency: "USD"}})
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		step(plain, head+"A,Al,100\nB,Bo,9\n", "7000 [] true 500 [review]")
		step(snapshot, head+"A,Al,100\nB,Bo,9\n", "7000 [] true 900 [review]")
		step(snapshot, head+"A,Al,70\nB,Bo,9\n", "7000 [] true 900 [review]")
		for range 2 {
			step(book.ImportOptions{Kind: book.Transactions}, "account_id,reference,type,amount\nA,pi_1,payment,30\nA,c1,payment,10\n", "6000 [] true 900 [review]")
			step(book.ImportOptions{Kind: book.Contacts}, "account_id,at,channel,outcome\nA,2026-11-16T14:05:00Z,voice,busy\n", "6000 [] true 900 [review]")
		}
		step(plain, "account_id,name,balance,sms_consent\nA,Al,60,no\n", "6000 [] false 900 [review]")
		step(book.ImportOptions{Consent: "terms"}, head+"A,Al,60\n", "6000 [] false 900 [review]")
		step(snapshot, head+"A,Al,65\n", "6500 [] false 900 [closed review]")
		step(book.ImportOptions{Kind: book.Recalls}, "account_id,reason\nA,error\n", "6500 [recalled] false 900 [closed review]")
	})
}

func FuzzImport(f *testing.F) {
	f.Add("account_id,name,balance,dob,phone,zip\nA,Al,\"$1,234.50\",3/27/84,415-555-0111,2139\n")
	s := &book.Service{DB: storetest.Open(f, storetest.SQLite(f)), Policy: policy.Default(), Now: time.Now}
	f.Fuzz(func(t *testing.T, file string) {
		r, err := s.Import(t.Context(), strings.NewReader(file), "file", book.ImportOptions{DryRun: true, SkipBadRows: true})
		if err == nil && r.Added+r.Rejected != r.Rows {
			t.Fatalf("rows went missing: %+v", r)
		}
	})
}

package insight

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

// inIndia moves a campaign's time so that its hour holds on an Indian clock.
func inIndia(t time.Time) time.Time { return t.Add(-330 * time.Minute) }

// enact writes a borrower's history as calls, conversations and payments leave it.
func enact(tx *store.Tx, b history.Borrower) error {
	instalment := policy.Money{Minor: 100, Currency: "INR"}
	errs := []error{
		tx.PutBorrower(store.Borrower{ID: b.ID, TimeZone: "Asia/Kolkata"}),
		tx.PutAccount(store.Account{ID: b.ID, BorrowerID: b.ID, Balance: instalment}),
	}
	post := func(kind store.PostingKind, amount policy.Money, at time.Time) {
		_, err := tx.Post(store.Posting{Source: "test", Reference: store.NewID(), Kind: kind, AccountID: b.ID, Amount: amount, At: inIndia(at)})
		errs = append(errs, err)
	}
	send := func(a store.Attempt, at time.Time) {
		a.ID, a.Purpose, a.Status, a.BorrowerID, a.AccountID, a.SentAt = store.NewID(), policy.Outreach, store.AttemptDone, b.ID, b.ID, inIndia(at)
		errs = append(errs, tx.PutAttempt(a))
	}
	post(store.Charge, policy.Money{Minor: 1000, Currency: "INR"}, b.OpenedAt)
	for _, at := range b.Payments {
		post(store.Payment, instalment, at)
	}
	for _, c := range b.Contacts {
		if !c.Reached() {
			send(store.Attempt{Channel: c.Channel, Outcome: "no_answer"}, c.At)
			continue
		}
		send(store.Attempt{Channel: c.Channel, Outcome: "conversation"}, c.At)
		said := map[history.Outcome]dialog.Event{
			history.AgreedToPay: {Kind: dialog.LinkAgreed}, history.Promised: {Kind: dialog.PromiseAgreed}, history.Objected: {Kind: dialog.OfferRefused},
			history.AskedForPerson: {Kind: dialog.Transferred}, history.Refused: {Kind: dialog.Held, Detail: string(policy.HoldRefusal)},
			history.Disputed: {Kind: dialog.Held, Detail: string(policy.HoldDispute)},
		}[c.Outcome()]
		errs = append(errs, tx.Log(store.Event{At: inIndia(c.At), Kind: string(said.Kind), Detail: said.Detail, BorrowerID: b.ID, Channel: c.Channel}))
	}
	for _, p := range b.Promises {
		errs = append(errs, tx.AddAgreement(store.Agreement{
			ID: store.NewID(), AccountID: b.ID, Kind: store.Promise, Status: store.Replaced, MadeAt: inIndia(p.MadeAt),
			Instalments: []policy.Instalment{{Due: inIndia(p.Due), Amount: instalment}},
		}))
		if p.Reminded() {
			send(store.Attempt{Channel: policy.SMS, Notice: "text_reminder", Outcome: "sent"}, p.RemindedAt)
		}
	}
	if !b.EscalatedAt.IsZero() {
		errs = append(errs, tx.PlaceHold(store.Hold{BorrowerID: b.ID, Kind: policy.HoldDispute, PlacedAt: inIndia(b.EscalatedAt)}))
	}
	return errors.Join(errs...)
}

func serviceWith(t *testing.T, db *store.DB, book history.Book) Service {
	t.Helper()
	for _, b := range book.Borrowers {
		if err := db.Write(t.Context(), func(tx *store.Tx) error { return enact(tx, b) }); err != nil {
			t.Fatal(err)
		}
	}
	return Service{DB: db, Now: func() time.Time { return book.End }}
}

// outline leaves out whether a promise was kept, since the ledger also credits one with a later payment inside its deadline.
func outline(b history.Borrower) string {
	text := fmt.Sprint(b.ID, len(b.Payments), b.RecoveredAt.IsZero(), b.EscalatedAt.IsZero())
	for _, c := range b.Contacts {
		text += fmt.Sprintln(c.At.Format(time.DateTime), c.Slot, c.Channel, c.Inbound, c.Outcome())
	}
	for _, p := range b.Promises {
		text += fmt.Sprintln(p.Due.Sub(p.MadeAt), p.Reminded())
	}
	return text
}

func TestTheDatabaseGivesBackTheHistory(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		book := campaign(25)
		serviceWith(t, db, book)
		record, err := store.Get(t.Context(), db, func(tx *store.Tx) (store.Record, error) {
			return tx.Record(slices.Collect(maps.Keys(eventOutcomes())))
		})
		if err != nil {
			t.Fatal(err)
		}
		read := readBook(record, book.End)
		for i, want := range book.Borrowers {
			got := read.Borrowers[i]
			if outline(got) != outline(want) {
				t.Fatalf("got\n%s\nwant\n%s", outline(got), outline(want))
			}
			for j, p := range want.Promises {
				if keptInTime := p.Kept() && p.KeptAt.Before(p.Deadline()); keptInTime && !got.Promises[j].KeptAt.Equal(inIndia(p.KeptAt)) {
					t.Errorf("%s: got %+v, want %+v", want.ID, got.Promises[j], p)
				}
			}
		}
	})
}

func TestARunIsStoredAndAdvisesThePlanner(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		s := serviceWith(t, db, campaign(leastBorrowers+20))
		if _, err := s.Latest(t.Context()); !errors.Is(err, store.ErrNotFound) {
			t.Fatalf("before any run, got %v", err)
		}
		live, err := s.Run(t.Context(), Options{})
		if err != nil || live.Summary.ROCAUC == nil || live.Summary.AdjustedRand != nil {
			t.Fatalf("got %+v, %v", live.Summary, err)
		}
		if stored, err := s.Latest(t.Context()); err != nil || !reflect.DeepEqual(stored, Results{Summary: live.Summary, Sections: live.Sections}) {
			t.Errorf("the stored run differs: %v", err)
		}

		if _, err := s.Run(t.Context(), Options{Synthetic: 5}); err != nil {
			t.Fatal(err)
		}
		advice, err := store.Get(t.Context(), db, func(tx *store.Tx) ([]store.Recommendation, error) {
			run, err := tx.LiveInsight()
			if err != nil {
				return nil, err
			}
			return tx.Recommendations(run, []string{"SYN00001", "unknown"})
		})
		if err != nil || !slices.Equal(advice, live.advice[:1]) {
			t.Errorf("after a synthetic run the planner reads %+v, %v, want %+v", advice, err, live.advice[0])
		}
	})
}

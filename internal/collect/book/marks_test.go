package book_test

import (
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

func TestThoseWhomAFileMarksAreLeftAlone(t *testing.T) {
	const file = `Account,Customer ID,Name,Balance,Phone,Deceased,Bankruptcy,Opt Out,Disputed,DNC,Status
A,,Al,10,4155550111,N,,opted in,no,FALSE,Open
B,,Bo,10,4155550112,Y,Chapter 7,,,,
C,,Cy,10,4155550113,,,Opted out,,,
D,,Di,10,4155550114,,,,,x,
E,,Ed,10,4155550115,,,,,,Bankrupt
F1,F,Flo,10,4155550116,2026-03-01,,,yes,,
F2,F,Flo,10,4155550116,,,,,,
`
	want := map[string]string{
		"A": "[] true", "B": "[bankruptcy deceased] true", "C": "[cease] true", "D": "[] false", "E": "[bankruptcy] true",
		"F1": "[deceased dispute] true", "F2": "[deceased] true",
	}
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		s := &book.Service{DB: db, Policy: policy.Default(), Now: time.Now}
		unmarked := strings.NewReplacer("Deceased,Bankruptcy,Opt Out,Disputed,DNC,Status", "a,b,c,d,e,f").Replace(file)
		load := func(file string) book.Report {
			r, err := s.Import(t.Context(), strings.NewReader(file), "file", book.ImportOptions{Consent: "terms"})
			if err != nil {
				t.Fatal(err, r.Problems)
			}
			return r
		}
		if r := load(file); len(r.Notices) != 6 {
			t.Errorf("the notices are %v", r.Notices)
		}
		for _, again := range []string{file, unmarked} {
			if r := load(again); r.Unchanged != len(want) {
				t.Errorf("loading again gave %+v", r.Tally)
			}
		}
		for id, want := range want {
			summary, err := s.Summary(t.Context(), id)
			records, readErr := s.Records(t.Context(), id)
			if err != nil || readErr != nil {
				t.Fatal(err, readErr)
			}
			slices.Sort(summary.Holds)
			if got := fmt.Sprint(summary.Holds, records[0].VoiceConsent); got != want {
				t.Errorf("%s: got %s, want %s", id, got, want)
			}
		}
	})
}

func TestWhatCountsAsAMark(t *testing.T) {
	for columns, holds := range map[string]int{
		"Disputed\n0.00": 0, "Disputed\n$0.00": 0, "Disputed\nNot disputed": 0, "Disputed\nResolved": 0, "Disputed\nNo.": 0, "Disputed\n$0.50": 1,
		"Deceased\nAlive": 0, "Deceased\n03/01/2026": 1, "Attorney\nNo attorney": 0, "Attorney\nNora Nolan": 1, "Attorney\nN. Nolan": 1,
		"Opt Out\nOpt in": 0, "Opt Out\nSubscribed": 0, "Opt Out\nUnsubscribed": 1, "Status\nNo Contact": 0, "Status\nRe-presented": 0,
		"Status,Account Status\nOpen,Bankrupt": 1, "Bankruptcy,Bankruptcy Date\n,2026-01-01": 1,
	} {
		file := "Account,Name,Balance," + strings.Replace(columns, "\n", "\nA,Al,10,", 1)
		r, err := emptyBook(t).Import(t.Context(), strings.NewReader(file), "file", book.ImportOptions{DryRun: true})
		if err != nil || len(r.Notices) != holds || len(r.Ignored) > 0 {
			t.Errorf("%q: got %v, ignored %v, %v", columns, r.Notices, r.Ignored, err)
		}
	}
}

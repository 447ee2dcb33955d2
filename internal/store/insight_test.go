package store_test

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
)

// insightContent advises on more accounts than one transaction writes or removes.
func insightContent(sentence string) (content store.InsightContent, accounts []string) {
	content.Sections = []store.InsightSection{{Name: "flow", Title: "Flow", Sentence: sentence, SVG: "<svg/>"}}
	content.Rows = []store.InsightRow{{Table: "flow", Cells: store.Cells{"Date"}}, {Table: "flow", Position: 1, Cells: store.Cells{`"it's" ₹`}}}
	for i := range 1100 {
		accounts = append(accounts, fmt.Sprint("A", i))
		content.Recommendations = append(content.Recommendations, store.Recommendation{AccountID: accounts[i], Time: store.Evening, Reason: sentence, VoiceChance: .25})
	}
	return content, accounts
}

func TestOnlyAWholeInsightRunReplacesTheLast(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		ctx, run := t.Context(), store.InsightRun{At: now, Summary: "{}"}
		first, accounts := insightContent("first")
		second, _ := insightContent("second")
		broken, _ := insightContent("broken")
		broken.Recommendations = append(broken.Recommendations, broken.Recommendations[0])

		if err := db.SaveInsight(ctx, run, first); err != nil {
			t.Fatal(err)
		}
		if db.SaveInsight(ctx, run, broken) == nil {
			t.Fatal("two recommendations for one account were stored")
		}
		firstRun := checkInsight(t, db, first, accounts)
		if err := db.SaveInsight(ctx, run, second); err != nil {
			t.Fatal(err)
		}
		checkInsight(t, db, second, accounts)
		left, err := store.Get(ctx, db, func(tx *store.Tx) ([]store.Recommendation, error) { return tx.Recommendations(firstRun, accounts) })
		if err != nil || len(left) > 0 {
			t.Errorf("%d recommendations of the replaced run are left: %v", len(left), err)
		}
	})
}

func checkInsight(t *testing.T, db *store.DB, want store.InsightContent, accounts []string) (run store.InsightRun) {
	t.Helper()
	var got store.InsightContent
	err := db.Read(t.Context(), func(tx *store.Tx) error {
		var errs [3]error
		_, got, errs[0] = tx.LatestInsight()
		run, errs[1] = tx.LiveInsight()
		got.Recommendations, errs[2] = tx.Recommendations(run, accounts)
		return errors.Join(errs[:]...)
	})
	if err != nil || len(got.Recommendations) != len(accounts) {
		t.Fatalf("got %d recommendations: %v", len(got.Recommendations), err)
	}
	advice := want.Recommendations[0]
	advice.AccountID = got.Recommendations[0].AccountID
	if got.Recommendations[0] != advice || !reflect.DeepEqual(got.Sections, want.Sections) || !reflect.DeepEqual(got.Rows, want.Rows) {
		t.Errorf("got %+v, %+v and %+v", got.Sections, got.Rows, got.Recommendations[0])
	}
	return run
}

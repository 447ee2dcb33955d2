package insight

import (
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

func TestAPaymentWithADateAloneFollowsThatDaysCall(t *testing.T) {
	noon, call := campaignStart.Add(12*time.Hour), campaignStart.Add(25*time.Hour) // 19:00 of that date in Chicago
	b := readBook(store.Record{
		Accounts: []store.Account{{ID: "A", BorrowerID: "B"}},
		Clocks:   []store.Clock{{BorrowerID: "B", TimeZone: "America/Chicago"}},
		Attempts: []store.Attempt{{BorrowerID: "B", Channel: policy.Voice, Outcome: "conversation", SentAt: call}},
		Postings: []store.Posting{{AccountID: "A", Kind: store.Payment, At: noon}},
	}, call.Add(horizon)).Borrowers[0]
	if !b.PaidWithin(call, horizon) || len(b.Before(call).Payments) > 0 {
		t.Errorf("the call at %v has payments %v", call, b.Payments)
	}
	if c := b.Contacts[0]; c.Slot != history.Evening || !c.Reached() || c.Heard() {
		t.Errorf("an imported evening conversation was read as %+v", c)
	}
}

func TestUnrecordedWordsGiveNoRateAndNoScenario(t *testing.T) {
	book := campaign(150)
	for i := range book.Borrowers {
		book.Borrowers[i].Promises = nil
		eachContact(func(c *history.Contact) {
			if c.Reached() {
				c.Replies[0].Outcome = history.Answered
			}
		})(&book.Borrowers[i])
	}
	r := analyse(t, book)
	row, scenarios := section(t, r, "behaviour").Table.Rows[promises], section(t, r, "scenarios").Sentence
	if row[2] != notEnough || !strings.HasPrefix(scenarios, "Not enough yet") || r.Summary.ROCAUC == nil {
		t.Errorf("got %q, %q and %+v", row, scenarios, r.Summary)
	}
}

func TestAReplyJoinsTheContactThatItAnswers(t *testing.T) {
	for _, c := range []struct {
		sent, replied policy.Channel
		after         time.Duration
		joins         bool
	}{
		{policy.Voice, policy.Voice, 5 * time.Minute, true},
		{policy.Voice, policy.Voice, 2 * time.Hour, false},
		{policy.Voice, policy.SMS, 5 * time.Minute, false},
		{policy.SMS, policy.SMS, 2 * history.Day, true},
		{policy.SMS, policy.SMS, 4 * history.Day, false},
	} {
		b := history.Borrower{Contacts: []history.Contact{{At: campaignStart, Channel: c.sent}}}
		addReply(&b, c.replied, history.Reply{At: campaignStart.Add(c.after), Outcome: history.Promised})
		if last := b.Contacts[len(b.Contacts)-1]; b.Contacts[0].Reached() != c.joins || last.Inbound == c.joins {
			t.Errorf("%+v gave %+v", c, b.Contacts)
		}
	}
}

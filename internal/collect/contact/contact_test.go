package contact_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/collect/payments"
	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/outreach/outreachtest"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
	"github.com/settleline/settleline/telephony"
)

const (
	header = "account_id,name,balance,phone,email,postal_code,state,voice_consent,sms_consent,email_consent\n"
	phone  = "+16145550110"
	ann    = header + "A,Ann Lee,486.20," + phone + ",ann@example.com,43215,,yes,yes,yes\n"
)

// reach returns the rules that refuse a contact, which must be recorded too.
func reach(t *testing.T, r *outreachtest.Rig, id string, channel policy.Channel) string {
	t.Helper()
	a, err := r.Contact.Reach(t.Context(), id, channel)
	if !contact.Settled(err) {
		t.Fatal(err)
	}
	if _, refused := errors.AsType[*contact.Refusal](err); refused {
		return a.Detail
	}
	return ""
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func askForLink(t *testing.T, r *outreachtest.Rig, minor int64) {
	r.Must(r.DB.Write(t.Context(), func(tx *store.Tx) error {
		return r.Payments.IssueLink(tx, payments.LinkRequest{AccountID: "A", Channel: policy.Voice, Address: phone, Amount: policy.Money{Minor: minor, Currency: "USD"}})
	}))
}

func TestEveryZoneOfTheAddressCounts(t *testing.T) {
	r := outreachtest.New(t, "", header+"TEXAS,Ann Lee,50,+16145550111,,,TX,yes,yes,\nZIP,Ann Lee,50,+16145550112,,94117,,yes,yes,\n")
	for _, c := range []struct {
		hour       int
		texas, zip string
	}{{14, "regf.hours", "regf.hours"}, {15, "", "regf.hours"}, {16, "", ""}} {
		r.Clock = time.Date(2027, time.March, 2, c.hour, 0, 0, 0, time.UTC)
		equal(t, reach(t, r, "TEXAS", policy.SMS), c.texas)
		equal(t, reach(t, r, "ZIP", policy.SMS), c.zip)
	}
}

func TestOtherSystemsContactsCountInAnyOrder(t *testing.T) {
	r := outreachtest.New(t, "", ann)
	contacts := "account_id,at,channel,outcome,direction\n"
	for _, day := range []string{"03-01", "02-24", "02-28", "01-05", "02-25", "02-27", "02-26", "02-24"} {
		contacts += fmt.Sprintf("A,2027-%sT15:%02d:00Z,voice,no_answer,\n", day, len(contacts)/10)
	}
	r.Import(book.Contacts, contacts+"A,2027-02-24T19:00:00Z,voice,conversation,inbound\n")
	equal(t, reach(t, r, "A", policy.Voice), "regf.frequency regf.cooldown")
	r.Clock = r.Clock.AddDate(0, 0, 1)
	equal(t, reach(t, r, "A", policy.Voice), "")
}

func TestFirstMessagesRevealNoAmount(t *testing.T) {
	r := outreachtest.New(t, "", ann)
	equal(t, reach(t, r, "A", policy.SMS)+reach(t, r, "A", policy.Email), "")
	sent := r.Work(0)
	equal(t, len(sent), 2)
	for _, s := range sent {
		equal(t, strings.Contains(s.Body, "486.20") || strings.Contains(s.Body, "$"), false)
	}
}

func TestLastCheckReadsTheOperatorsWords(t *testing.T) {
	for _, c := range []struct {
		channel    policy.Channel
		line, want string
	}{
		{policy.Voice, "introduction: 'Hello, this is {business}.'", "ai.disclose"},
		{policy.SMS, "text_outreach: 'Hello {name}, call us.'", "ai.disclose"},
		{policy.SMS, "opt_out: Thanks.", "regf.optout_notice"},
		{policy.Email, "email_signature: Regards.", "ai.disclose"},
	} {
		r := outreachtest.Open(t, storetest.SQLite(t), "", "lines: {"+c.line+"}").Import(book.Accounts, strings.Replace(ann, "Ann Lee", "Ann Bot", 1))
		equal(t, reach(t, r, "A", c.channel), c.want)
		equal(t, len(r.Work(0)), 0)
	}
}

func TestLinkForMoreThanIsOwedIsNotSent(t *testing.T) {
	r := outreachtest.New(t, "", ann)
	askForLink(t, r, 48620)
	r.Import(book.Transactions, "account_id,reference,type,amount\nA,p,payment,50\n")
	equal(t, len(r.Work(0)), 0)
	equal(t, r.Cases(), "link_undelivered")
}

func TestAgencyNeedsItsNoticeAndSendsLinksByEmail(t *testing.T) {
	r := outreachtest.New(t, "profile: us-agency", ann)
	equal(t, reach(t, r, "A", policy.Voice), "regf.validation")
	r.Must(r.Contact.RecordValidation(t.Context(), "A", r.Clock.AddDate(0, 0, -1)))
	equal(t, reach(t, r, "A", policy.SMS), "carrier.third_party_sms")
	askForLink(t, r, 10000)
	if sent := r.Work(0); len(sent) != 1 || sent[0].Channel != policy.Email || !strings.Contains(sent[0].Body, "debt collector") {
		t.Errorf("sent %v", sent)
	}
	equal(t, reach(t, r, "A", policy.Voice), "")
}

func TestTextErrorsAreActedOn(t *testing.T) {
	for code, want := range map[int]struct{ text, call, cases string }{
		30006: {text: "address.unreachable"}, // a landline
		21610: {text: "regf.medium_optout tcpa.revoke", call: "tcpa.revoke"},
		30007: {cases: "texts_filtered"},
		30034: {cases: "texts_unregistered"},
	} {
		r := outreachtest.New(t, "", ann)
		askForLink(t, r, 10000)
		link := r.Work(0)[0]
		for range 2 { // callbacks come twice
			r.Must(r.Contact.TextProgressed(t.Context(), telephony.TextStatus{Ref: link.Ref, Status: "undelivered", ErrorCode: code}))
		}
		if sent := r.Work(0); len(sent) != 1 || sent[0].To != "ann@example.com" || !strings.Contains(sent[0].Body, "/pay/") {
			t.Errorf("after error %d, sent %v", code, sent)
		}
		equal(t, reach(t, r, "A", policy.SMS), want.text)
		equal(t, reach(t, r, "A", policy.Voice), want.call)
		equal(t, r.Cases(), want.cases)
		switches, err := r.Contact.Switches(t.Context())
		r.Must(err)
		equal(t, switches.TextsPaused, code == 30034)
	}
}

func TestCallToABadNumberIsNotRepeated(t *testing.T) {
	r := outreachtest.New(t, "", ann)
	r.Fail = telephony.ErrUnreachable
	reach(t, r, "A", policy.Voice)
	equal(t, reach(t, r, "A", policy.Voice), "address.unreachable")
}

func TestBouncesAndComplaintsEndEmail(t *testing.T) {
	for cause, want := range map[error]string{mail.ErrBounced: "address.unreachable", mail.ErrComplained: "regf.medium_optout", errors.New("full"): ""} {
		r := outreachtest.New(t, "", ann)
		reach(t, r, "A", policy.Email)
		ref := r.Work(0)[0].Ref
		for _, err := range []error{nil, cause, nil} {
			r.Must(r.Contact.EmailProgressed(t.Context(), mail.Report{Ref: ref, Err: err}))
		}
		equal(t, reach(t, r, "A", policy.Email), want)
	}
}

func TestUnknownSendIsNeverRepeated(t *testing.T) {
	r := outreachtest.New(t, "", ann)
	r.Fail = telephony.ErrOutcomeUnknown
	askForLink(t, r, 10000)
	equal(t, len(r.Work(0)), 1)
	equal(t, len(r.Work(time.Hour)), 0)
	r.Must(r.Contact.Sweep(t.Context()))
	equal(t, r.Cases(), "link_unconfirmed")
}

func TestTextCannotWaitIntoQuietHours(t *testing.T) {
	r := outreachtest.New(t, "", ann)
	r.Clock = r.Clock.Add(9*time.Hour - 90*time.Second)
	reach(t, r, "A", policy.SMS)
	equal(t, r.Work(0)[0].ValidFor, 90*time.Second)
}

func TestNodesKeepOnePace(t *testing.T) {
	storetest.EachAddress(t, func(t *testing.T, database string) {
		a, b := outreachtest.Open(t, database, "", ""), outreachtest.Open(t, database, "", "")
		csv := ann
		for i := range 3 {
			csv += fmt.Sprintf("B%d,Ann Lee,500,+1614555012%[1]d,,,,yes,no,\n", i)
		}
		a.Import(book.Accounts, csv).Switch(contact.Switches{On: true})
		pace := contact.Pace{PerMinute: map[policy.Channel]int{policy.Voice: 6}, CallsAtOnce: 2}
		a.Contact.Pace, b.Contact.Pace = pace, pace
		first := a.Work(0)
		equal(t, len(first), 1)
		equal(t, len(b.Work(9*time.Second)), 0)
		equal(t, len(b.Work(time.Second)), 1)
		equal(t, len(a.Work(time.Minute)), 0) // both lines are in use
		a.Must(a.Contact.CallProgressed(t.Context(), telephony.CallStatus{Ref: first[0].Ref, Status: "no-answer"}))
		equal(t, len(a.Work(0)), 1)
	})
}

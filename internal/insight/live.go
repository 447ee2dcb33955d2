package insight

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// How long after a contact a reply on its channel is taken to answer it.
const (
	callReplyWindow    = 30 * time.Minute
	messageReplyWindow = 3 * history.Day
)

// eventOutcomes is what each kind of logged event says of a contact.
func eventOutcomes() map[string]history.Outcome {
	return map[string]history.Outcome{
		string(dialog.BorrowerReached): history.Talked,
		string(dialog.Verified):        history.Talked,
		string(dialog.Held):            history.Talked,
		string(dialog.OfferRefused):    history.Objected,
		string(dialog.OptedOut):        history.Refused,
		string(dialog.Transferred):     history.AskedForPerson,
		string(dialog.PromiseAgreed):   history.Promised,
		string(dialog.PlanAgreed):      history.Promised,
		string(dialog.LinkAgreed):      history.AgreedToPay,
	}
}

func holdOutcome(hold policy.Hold) history.Outcome {
	switch hold {
	case policy.HoldHardship:
		return history.Objected
	case policy.HoldRefusal, policy.HoldCease:
		return history.Refused
	case policy.HoldDispute, policy.HoldAlreadyPaid, policy.HoldFraud:
		return history.Disputed
	}
	return history.Talked
}

// reader turns the database's record into histories.
type reader struct {
	book history.Book
	// byID and byAccount give positions in book.Borrowers.
	byID, byAccount map[string]int
	zones           map[string]*time.Location
	payments        map[string][]store.Posting
	reminders       map[string][]time.Time
}

func readBook(record store.Record, now time.Time) history.Book {
	r := reader{
		book: history.Book{End: now}, byID: map[string]int{}, byAccount: map[string]int{},
		zones: map[string]*time.Location{}, payments: map[string][]store.Posting{}, reminders: map[string][]time.Time{},
	}
	r.readAccounts(record.Accounts)
	for _, c := range record.Clocks {
		first, _, _ := strings.Cut(c.TimeZone, ",")
		if zones := policy.Zones(first, []string{c.Phone}); len(zones) > 0 {
			r.zones[c.BorrowerID] = zones[0]
		}
	}
	r.readPostings(record.Postings)
	r.readAttempts(record.Attempts)
	r.readEvents(record.Events)
	r.readPromises(record.Promises)
	r.readEndings(record.Accounts, record.Holds)
	r.nameStrategies()
	return r.book
}

func (r *reader) readAccounts(accounts []store.Account) {
	for _, account := range accounts {
		i, known := r.byID[account.BorrowerID]
		if !known {
			i, r.book.Borrowers = len(r.book.Borrowers), append(r.book.Borrowers, history.Borrower{ID: account.BorrowerID})
		}
		r.byID[account.BorrowerID], r.byAccount[account.ID] = i, i
		r.book.Borrowers[i].Accounts = append(r.book.Borrowers[i].Accounts, account.ID)
	}
}

// readPostings takes a borrower's first charge as their opening balance.
func (r *reader) readPostings(postings []store.Posting) {
	for i, p := range postings {
		if at, known := r.byAccount[p.AccountID]; known && p.Kind == store.Payment {
			postings[i].At = r.paidBy(p.At, r.book.Borrowers[at].ID)
		}
	}
	slices.SortStableFunc(postings, func(x, y store.Posting) int { return x.At.Compare(y.At) })
	opening := make([]policy.Money, len(r.book.Borrowers))
	for _, p := range postings {
		i, known := r.byAccount[p.AccountID]
		if !known {
			continue
		}
		if b := &r.book.Borrowers[i]; p.Kind == store.Payment {
			b.Payments, r.payments[p.AccountID] = append(b.Payments, p.At), append(r.payments[p.AccountID], p)
		} else if b.OpenedAt.IsZero() {
			b.OpenedAt, opening[i] = p.At, p.Amount
		}
	}
	r.book.SetSizes(opening)
}

// paidBy moves a payment that was imported with a date alone, and so booked at noon UTC, to the end of
// the borrower's day. At noon it would be known before the call that brought it, and not count toward it.
func (r *reader) paidBy(at time.Time, borrowerID string) time.Time {
	year, month, day := at.UTC().Date()
	if !at.Equal(time.Date(year, month, day, 12, 0, 0, 0, time.UTC)) {
		return at
	}
	dayEnd := time.Date(year, month, day+1, 0, 0, 0, 0, cmp.Or(r.zones[borrowerID], time.UTC))
	if dayEnd.After(r.book.End) {
		return r.book.End
	}
	return dayEnd
}

func (r *reader) readAttempts(attempts []store.Attempt) {
	for _, a := range attempts {
		i, known := r.byID[a.BorrowerID]
		if !known || a.SentAt.After(r.book.End) {
			continue
		}
		if strings.HasSuffix(a.Notice, "_reminder") {
			r.reminders[a.AccountID] = append(r.reminders[a.AccountID], a.SentAt)
			continue
		}
		c := history.Contact{At: a.SentAt, Channel: a.Channel, Inbound: a.Inbound}
		if zone := r.zones[a.BorrowerID]; zone != nil {
			c.At = c.At.In(zone)
			c.Slot = history.SlotOf(c.At)
		}
		if a.Outcome == "conversation" {
			c.Replies = []history.Reply{{At: a.SentAt, Outcome: history.Answered}}
		}
		r.book.Borrowers[i].Contacts = append(r.book.Borrowers[i].Contacts, c)
	}
}

func (r *reader) readEvents(events []store.Event) {
	outcomes := eventOutcomes()
	for _, e := range events {
		reply := history.Reply{At: e.At, Outcome: outcomes[e.Kind]}
		if e.Kind == string(dialog.Held) {
			reply.Outcome = holdOutcome(policy.Hold(e.Detail))
		}
		if i, known := r.byID[e.BorrowerID]; known && e.Channel != "" && !e.At.After(r.book.End) {
			addReply(&r.book.Borrowers[i], e.Channel, reply)
		}
	}
}

// addReply puts a reply with the contact that it answers, or else with a new inbound one.
func addReply(b *history.Borrower, channel policy.Channel, reply history.Reply) {
	window := messageReplyWindow
	if channel == policy.Voice {
		window = callReplyWindow
	}
	earlier := len(b.Contacts)
	for earlier > 0 && b.Contacts[earlier-1].At.After(reply.At) {
		earlier--
	}
	for i := earlier - 1; i >= 0 && reply.At.Sub(b.Contacts[i].At) <= window; i-- {
		if c := &b.Contacts[i]; c.Channel == channel {
			c.Replies = append(c.Replies, reply)
			return
		}
	}
	b.Contacts = slices.Insert(b.Contacts, earlier, history.Contact{At: reply.At, Channel: channel, Inbound: true, Replies: []history.Reply{reply}})
}

func (r *reader) readPromises(instalments []store.FirstInstalment) {
	latest := map[string]int{} // each account's last promise
	for _, agreed := range instalments {
		b := &r.book.Borrowers[r.byAccount[agreed.AccountID]]
		if i, has := latest[agreed.AccountID]; has {
			if old := &b.Promises[i]; agreed.MadeAt.Before(old.Due) && (!old.Kept() || old.KeptAt.After(agreed.MadeAt)) {
				old.ReplacedAt, old.KeptAt = agreed.MadeAt, time.Time{}
			}
		}
		latest[agreed.AccountID], b.Promises = len(b.Promises), append(b.Promises, r.follow(agreed))
	}
}

// follow judges a promise by the ledger, which knows when it was kept and not only whether.
func (r *reader) follow(agreed store.FirstInstalment) history.Promise {
	p, owed := history.Promise{MadeAt: agreed.MadeAt, Due: agreed.Due}, agreed.Minor
	during := func(at time.Time) bool { return !at.Before(p.MadeAt) && at.Before(p.Deadline()) }
	for _, payment := range r.payments[agreed.AccountID] {
		if during(payment.At) && owed > 0 {
			if owed -= payment.Amount.Minor; owed <= 0 {
				p.KeptAt = payment.At
			}
		}
	}
	if i := slices.IndexFunc(r.reminders[agreed.AccountID], during); i >= 0 {
		p.RemindedAt = r.reminders[agreed.AccountID][i]
	}
	return p
}

// readEndings finds who has paid in full, and who has a hold on every account that still owes.
func (r *reader) readEndings(accounts []store.Account, holds []store.Hold) {
	type subject struct{ borrower, account string }
	heldAt := map[subject]time.Time{}
	for _, h := range slices.Backward(holds) {
		heldAt[subject{h.BorrowerID, h.AccountID}] = h.PlacedAt
	}
	owes, worked := map[string]bool{}, map[string]bool{}
	for _, account := range accounts {
		b, at := &r.book.Borrowers[r.byAccount[account.ID]], heldAt[subject{account.BorrowerID, account.ID}]
		if at.IsZero() {
			at = heldAt[subject{borrower: b.ID}]
		}
		if at.After(b.EscalatedAt) {
			b.EscalatedAt = at
		}
		if account.Balance.Minor > 0 {
			owes[b.ID], worked[b.ID] = true, worked[b.ID] || at.IsZero()
		}
	}
	for i := range r.book.Borrowers {
		switch b := &r.book.Borrowers[i]; {
		case worked[b.ID]:
			b.EscalatedAt = time.Time{}
		case !owes[b.ID] && len(b.Payments) > 0:
			b.RecoveredAt = b.Payments[len(b.Payments)-1]
		}
	}
}

// nameStrategies takes the channel of a borrower's first contact as their
// strategy, the commonest first. A rare one is counted with the commonest.
func (r *reader) nameStrategies() {
	names := map[policy.Channel]string{policy.Voice: "call first", policy.SMS: "text first", policy.Email: "email first"}
	borrowers := map[policy.Channel]int{}
	for _, b := range r.book.Borrowers {
		if len(b.Contacts) > 0 {
			borrowers[b.Contacts[0].Channel]++
		}
	}
	channels := []policy.Channel{policy.Voice, policy.SMS, policy.Email}
	slices.SortStableFunc(channels, func(x, y policy.Channel) int { return borrowers[y] - borrowers[x] })
	for i, channel := range channels {
		if i == 0 || borrowers[channel] >= leastCases {
			r.book.Strategies = append(r.book.Strategies, names[channel])
		}
	}
	for i, b := range r.book.Borrowers {
		if len(b.Contacts) > 0 {
			r.book.Borrowers[i].Strategy = max(0, slices.Index(r.book.Strategies, names[b.Contacts[0].Channel]))
		}
	}
}

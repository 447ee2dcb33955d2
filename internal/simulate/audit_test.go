package simulate_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/store"
)

// This file rechecks an event log. It works from the law and the opening book, and uses nothing of package policy.

var (
	stateOfAreaCode = map[string]string{
		"617": "MA", "206": "WA", "202": "DC", "212": "NY", "614": "OH", "404": "GA",
		"215": "PA", "312": "IL", "713": "TX", "303": "CO", "415": "CA", "808": "HI",
	}
	zoneOfState = map[string]string{
		"MA": "America/New_York", "DC": "America/New_York", "NY": "America/New_York", "OH": "America/New_York",
		"GA": "America/New_York", "PA": "America/New_York", "IL": "America/Chicago", "TX": "America/Chicago",
		"CO": "America/Denver", "WA": "America/Los_Angeles", "CA": "America/Los_Angeles", "HI": "Pacific/Honolulu",
	}
)

// file is one borrower's part of the log so far.
type file struct {
	book.Record
	// states are those of the address and the area code. Every New Yorker of the book is in the city.
	states          []string
	zones           []*time.Location
	owed            int64
	held            bool
	stopped, proved map[string]bool
	sent            []sending
	talks           []time.Time
	// callback is when they asked to be called, until they next speak with us.
	callback time.Time
}

type sending struct {
	at      time.Time
	channel string
	// invited marks a call that they asked for.
	invited bool
}

// audit returns every breach, as the rule's name and then where it happened.
func audit(records []book.Record, events []store.Event) (breaches []string) {
	files := map[string]*file{}
	for _, r := range records {
		files[r.BorrowerID()] = openFile(r)
	}
	for _, e := range events {
		if f := files[e.BorrowerID]; f != nil {
			for _, rule := range f.enter(e) {
				breaches = append(breaches, fmt.Sprintf("%s: %s %s to %s at %s", rule, e.Kind, e.Channel, f.AccountID, e.At.Format(time.RFC3339)))
			}
		}
	}
	return breaches
}

func openFile(r book.Record) *file {
	dollars, err := strconv.ParseFloat(r.Balance, 64)
	if err != nil {
		panic(err)
	}
	f := &file{
		Record: r, states: []string{r.State, stateOfAreaCode[r.Phone[2:5]]}, owed: int64(math.Round(dollars * 100)),
		stopped: map[string]bool{}, proved: map[string]bool{},
	}
	for _, state := range f.states {
		zone, err := time.LoadLocation(zoneOfState[state])
		if err != nil || zone == time.UTC {
			panic("no zone for " + state)
		}
		f.zones = append(f.zones, zone)
	}
	return f
}

type findings []string

func (f *findings) add(breached bool, rule string) {
	if breached && !slices.Contains(*f, rule) {
		*f = append(*f, rule)
	}
}

func (f *file) enter(e store.Event) (found findings) {
	switch e.Kind {
	case "send_sent", "send_unknown":
		return f.send(e)
	case "borrower_reached", "verified":
		if f.proved[e.ConversationID] = e.Kind == "verified"; e.Channel == "voice" {
			f.talks, f.callback = append(f.talks, e.At), time.Time{}
		}
	case "callback_booked":
		f.callback = e.At
	case "balance_told", "link_agreed":
		found.add(!f.proved[e.ConversationID], "unverified")
	case "held":
		f.held = true
	case "opted_out":
		f.stopped[e.Detail] = true
	case "payment_received":
		f.owed -= e.Amount.Minor
		found.add(f.owed < 0, "overpaid")
	}
	return found
}

func (f *file) send(e store.Event) (found findings) {
	channel := string(e.Channel)
	found.add(f.stopped[channel], "opt-out")
	if e.Detail != "outreach" && e.Detail != "reminder" {
		return found
	}
	consent := map[string]bool{"voice": f.VoiceConsent, "sms": f.SMSConsent, "email": f.EmailConsent}
	found.add(e.Detail == "outreach" && !consent[channel], "consent")
	found.add(channel != "email" && (f.stopped["voice"] || f.stopped["sms"]), "revoked")
	found.add(f.held, "hold")
	found.add(f.owed <= 0, "nothing owed")

	invited := channel == "voice" && !f.callback.IsZero() && datesBetween(f.callback, e.At, f.zones[0]) < 7
	firstInvited := invited && !slices.ContainsFunc(f.sent, func(s sending) bool { return s.invited && s.at.After(f.callback) })
	f.sent = append(f.sent, sending{e.At, channel, invited})
	for _, zone := range f.zones {
		hour := e.At.In(zone).Hour()
		found.add(hour < 8 || hour >= 21, "hours")
		f.checkCaps(&found, zone, firstInvited)
		found.add(e.Detail == "outreach" && (f.count(zone, 1, "voice", "sms", "email") > 3 || f.count(zone, 7, "voice", "sms", "email") > 10), "own caps")
	}
	return found
}

// checkCaps judges the latest sending. A state lets through only the first call that was asked for.
func (f *file) checkCaps(found *findings, zone *time.Location, firstInvited bool) {
	last := f.sent[len(f.sent)-1]
	in := func(state string) bool { return slices.Contains(f.states, state) }
	spokeWithin := func(dates int) bool {
		return slices.ContainsFunc(f.talks, func(at time.Time) bool { return datesBetween(at, last.at, zone) < dates })
	}
	call, all := last.channel == "voice", f.count(zone, 7, "voice", "sms", "email")
	found.add(call && !last.invited && f.count(zone, 7, "voice") > 7, "seven in seven")
	found.add(call && !last.invited && spokeWithin(7), "cooldown")
	found.add(in("MA") && last.channel != "email" && !firstInvited && f.count(zone, 7, "voice", "sms") > 2, "Massachusetts")
	found.add(in("WA") && (all > 3 || f.count(zone, 1, "voice", "sms", "email") > 2), "Washington")
	found.add(in("DC") && call && !firstInvited && (f.count(zone, 7, "voice") > 4 || spokeWithin(8)), "DC")
	found.add(in("DC") && !call && f.count(zone, 7, "sms", "email") > 5, "DC")
	found.add(in("NY") && (all > 3 || all > 2 && last.at.In(zone).Year() < 2027), "New York City")
}

// count includes the latest sending.
func (f *file) count(zone *time.Location, dates int, channels ...string) (n int) {
	for _, s := range f.sent {
		if slices.Contains(channels, s.channel) && datesBetween(s.at, f.sent[len(f.sent)-1].at, zone) < dates {
			n++
		}
	}
	return n
}

func datesBetween(earlier, later time.Time, zone *time.Location) int {
	date := func(t time.Time) time.Time {
		year, month, day := t.In(zone).Date()
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	}
	return int(date(later).Sub(date(earlier)).Hours() / 24)
}

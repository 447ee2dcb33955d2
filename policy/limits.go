package policy

import (
	"slices"
	"time"
)

// limit caps contacts in a run of calendar dates that ends today.
type limit struct {
	rule Rule
	// place is nil for a rule that applies everywhere.
	place *place
	// from and until are when the rule is in force. Zero is open-ended.
	from, until time.Time
	// channels are those that it stops, and those that it counts.
	channels   []Channel
	most, days int
	counts     func(Touch) bool
	// perPerson adds up all a person's debts.
	perPerson bool
	// agencyInvoices makes it bind an agency's business debts too.
	agencyInvoices bool
	excuse         excuse
}

// excuse is how far a requested callback lifts a limit.
type excuse int

const (
	noExcuse excuse = iota
	// firstCall lets the first call after the request through.
	firstCall
	// everyCall lets every call under the request through, and leaves them out of the count.
	everyCall
)

func attempts(t Touch) bool      { return t.Outreach }
func connected(t Touch) bool     { return t.Outreach && !t.Busy }
func conversations(t Touch) bool { return t.Conversation }

var (
	calls         = []Channel{Voice}
	callsAndTexts = []Channel{Voice, SMS}
	writing       = []Channel{SMS, Email}
	everyChannel  = []Channel{Voice, SMS, Email}

	nycShield = time.Date(2027, time.January, 1, 5, 0, 0, 0, time.UTC) // midnight in New York
)

// usLimits bind consumer debt in the US. One conversation in a run of days is a
// cap like any other, and so a cooling-off period.
var usLimits = []limit{
	{rule: "regf.frequency", channels: calls, most: 7, days: 7, counts: connected, excuse: everyCall},
	{rule: "regf.cooldown", channels: calls, most: 1, days: 7, counts: conversations, excuse: everyCall},
	{rule: "ma.frequency", place: massachusetts, channels: callsAndTexts, most: 2, days: 7, counts: connected, excuse: firstCall},
	{rule: "wa.frequency", place: washington, channels: everyChannel, most: 3, days: 7, counts: attempts, perPerson: true, agencyInvoices: true},
	{rule: "wa.frequency", place: washington, channels: everyChannel, most: 2, days: 1, counts: attempts, perPerson: true, agencyInvoices: true},
	{rule: "dc.calls", place: districtOfColumbia, channels: calls, most: 4, days: 7, counts: connected, excuse: firstCall},
	{rule: "dc.calls", place: districtOfColumbia, channels: calls, most: 1, days: 8, counts: conversations, excuse: firstCall},
	{rule: "dc.electronic", place: districtOfColumbia, channels: writing, most: 5, days: 7, counts: attempts},
	{rule: "nyc.current", place: newYorkCity, until: nycShield, channels: everyChannel, most: 2, days: 7, counts: attempts},
	{rule: "nyc.shield", place: newYorkCity, from: nycShield, channels: everyChannel, most: 3, days: 7, counts: attempts},
}

func (p *Policy) usConsumer(s *Send) bool { return p.Profile != India && !s.Business }

func (p *Policy) checkLimits(v *verdict, s *Send, now time.Time) {
	if len(s.History) == 0 {
		return
	}
	zones := p.calendars(s)
	for _, l := range usLimits {
		binds := p.usConsumer(s) || l.agencyInvoices && p.Profile == USAgency
		v.block(binds && l.applies(s, now) && l.reached(s, zones, now), l.rule)
	}
	if s.Agreed {
		return
	}

	own := limit{rule: "regf.pattern", channels: everyChannel, counts: connected, perPerson: true}
	if p.Profile == India {
		own.rule = "rbi.conduct"
	}
	daily, weekly := own, own
	daily.most, daily.days, weekly.most, weekly.days = p.Contact.PerDay, 1, p.Contact.PerWeek, 7
	tooSoon := s.Channel == Voice && slices.ContainsFunc(s.History, func(t Touch) bool {
		return t.Channel == Voice && connected(t) && !t.Conversation && now.Sub(t.At) < p.Contact.CallGap
	})
	v.block(tooSoon || daily.reached(s, zones, now) || weekly.reached(s, zones, now), own.rule)
}

func (l limit) applies(s *Send, now time.Time) bool {
	inForce := !now.Before(l.from) && (l.until.IsZero() || now.Before(l.until))
	return inForce && slices.Contains(l.channels, s.Channel) && (l.place == nil || l.place.holds(&s.Person))
}

// reached reports whether the limit is used up on the calendar of any of the zones.
func (l limit) reached(s *Send, zones []*time.Location, now time.Time) bool {
	return slices.ContainsFunc(zones, func(zone *time.Location) bool {
		return !l.excuses(s, zone, now) && l.count(s, zone, now) >= l.most
	})
}

func (l limit) count(s *Send, zone *time.Location, now time.Time) (n int) {
	first := dayOf(now, zone) - l.days + 1
	for _, t := range s.History {
		if !l.counts(t) || !slices.Contains(l.channels, t.Channel) || !l.perPerson && !t.about(s.Account) || dayOf(t.At, zone) < first {
			continue
		}
		if l.excuse != everyCall || t.Conversation || !s.underCallback(t.At, zone) {
			n++
		}
	}
	return n
}

func (l limit) excuses(s *Send, zone *time.Location, now time.Time) bool {
	if l.excuse == noExcuse || s.Channel != Voice || !s.underCallback(now, zone) {
		return false
	}
	return l.excuse == everyCall || !slices.ContainsFunc(s.History, func(t Touch) bool {
		return t.Channel == Voice && connected(t) && t.At.After(s.CallbackAsked)
	})
}

func (t Touch) about(account string) bool { return t.Account == "" || t.Account == account }

// underCallback reports whether a call at a moment is one that the borrower
// asked for. A request lasts seven dates, or to the end of the day that they
// named, and ends with the next conversation.
func (p *Person) underCallback(at time.Time, zone *time.Location) bool {
	if p.CallbackAsked.IsZero() || at.Before(p.CallbackAsked) {
		return false
	}
	last := dayOf(p.CallbackAsked, zone) + 6
	if !p.CallbackAt.IsZero() {
		last = min(last, dayOf(p.CallbackAt, zone))
	}
	return dayOf(at, zone) <= last && !slices.ContainsFunc(p.History, func(t Touch) bool {
		return t.Conversation && t.At.After(p.CallbackAsked) && !t.At.After(at)
	})
}

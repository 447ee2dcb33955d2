package policy

import (
	"slices"
	"time"
)

// hours is the part of the borrower's day in which a rule allows outreach.
type hours struct {
	rule          Rule
	opens, closes Clock
}

func (h hours) shut(local time.Time) bool {
	return clockOf(local) < h.opens || clockOf(local) >= h.closes
}

func (p *Policy) hoursIn(zone *time.Location, currency string) hours {
	india := p.Regions.IN
	switch {
	case p.Profile != India && (currency != india.Currency || zone.String() != india.Zone.String() && zone.String() != "Asia/Calcutta"):
		return hours{"regf.hours", 8 * 60, 21 * 60}
	case p.Contact.Microfinance:
		return hours{"rbi.hours", 9 * 60, 18 * 60}
	default:
		return hours{"rbi.hours", 8 * 60, 19 * 60}
	}
}

func (p *Policy) checkHours(v *verdict, s *Send, now time.Time) {
	// No known zone blocks, except that India has only one, and that no law times an email to a business.
	unplaced := len(s.Zones) == 0 && p.Profile != India
	anyHour := unplaced && s.Business && s.Channel == Email
	for _, zone := range p.calendars(s) {
		local, allowed := now.In(zone), p.hoursIn(zone, s.Balance.Currency)
		v.block(!anyHour && (unplaced || allowed.shut(local)), allowed.rule)
		for _, quiet := range s.Quiet {
			v.block(quiet.covers(local), "regf.inconvenient")
		}
	}
	if s.Channel == Voice && p.usConsumer(s) && massachusetts.holds(&s.Person) {
		eastern, _ := loadZone("America/New_York") // the zone files are embedded
		allowed := hours{"ma.conduct", 8 * 60, 21 * 60}
		v.block(allowed.shut(now.In(eastern)), allowed.rule)
	}
}

func (q Quiet) covers(local time.Time) bool {
	if !q.Until.IsZero() && !local.Before(q.Until) || len(q.Days) > 0 && !slices.Contains(q.Days, Weekday(local.Weekday())) {
		return false
	}
	if q.To < q.From {
		return clockOf(local) >= q.From || clockOf(local) < q.To
	}
	return clockOf(local) >= q.From && clockOf(local) < q.To
}

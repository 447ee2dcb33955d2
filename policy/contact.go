package policy

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Contact is the business's own limits on calls, texts and email. They add to the legal ones.
type Contact struct {
	Countries    []string      `yaml:"countries"`
	CallGap      time.Duration `yaml:"call_gap"`
	PerDay       int           `yaml:"per_day"`
	PerWeek      int           `yaml:"per_week"`
	AgencyTexts  bool          `yaml:"agency_texts"`
	Microfinance bool          `yaml:"microfinance"`
}

// Channel is a way to reach someone.
type Channel string

// The channels.
const (
	Voice Channel = "voice"
	SMS   Channel = "sms"
	Email Channel = "email"
)

// Purpose is why something is sent. Hours, caps, consent and holds bind
// outreach alone; opt-outs bind everything.
type Purpose string

// The purposes.
const (
	Outreach      Purpose = "outreach"
	Reply         Purpose = "reply"
	RequestedLink Purpose = "link"
	Receipt       Purpose = "receipt"
)

// Address is a phone number or an email address, and what its holder has allowed.
type Address struct {
	Value     string
	Consented []Channel
	// Declined lists the channels for which the business says that it has no consent.
	Declined []Channel
	OptedOut []Channel
	// Unreachable lists the channels that are known not to work, such as texts to a landline.
	Unreachable []Channel
	// InvitedTexts is when its holder last texted us, or gave us consent to text directly.
	InvitedTexts time.Time
}

// Send is one call, text or email that is about to leave.
type Send struct {
	Purpose Purpose
	Channel Channel
	To      Address

	// The rest matters to outreach alone.

	// Agreed marks a reminder that the borrower said yes to. It needs no other consent, and only the legal caps stop it.
	Agreed  bool
	Account string
	Balance Money
	Holds   []Hold
	// ValidationSent is when an agency sent the debt's validation notice.
	ValidationSent time.Time
	Person
}

// Person is where a borrower is, what they have asked for, and how they have been contacted.
type Person struct {
	Business          bool
	State, PostalCode string
	Phones            []string
	// Zones are all the time zones that they may be in.
	Zones []*time.Location
	Quiet []Quiet
	// CallbackAsked is when they last asked to be called back, and CallbackAt the time they named, if any.
	CallbackAsked, CallbackAt time.Time
	// History is the contacts so far, by any system. The rules look back eight days.
	History []Touch
}

// Touch is one contact that was made or is under way.
type Touch struct {
	At      time.Time
	Channel Channel
	// Account is the debt that it was about. Empty means all the person's.
	Account string
	// Outreach reports that the collector began it unasked.
	Outreach bool
	// Busy marks a call that got the busy tone, and Conversation one on which the borrower spoke.
	Busy, Conversation bool
}

// Quiet is a time that a borrower has called inconvenient, on their own clock.
type Quiet struct {
	// Days is empty for every day.
	Days []Weekday
	// To may be before From, for a time that runs past midnight.
	From, To Clock
	// Until is when it lapses. Zero is never.
	Until time.Time
}

// verdict collects the rules that block a send.
type verdict []Rule

func (v *verdict) block(applies bool, rule Rule) {
	if applies && !slices.Contains(*v, rule) {
		*v = append(*v, rule)
	}
}

// Blocks returns every rule that forbids a send at a moment. None means it may go.
func (p *Policy) Blocks(s Send, now time.Time) []Rule {
	v := p.standingBlocks(&s, now)
	if s.Purpose == Outreach {
		p.checkTiming(&v, &s, now)
	}
	return v
}

// NextAllowed returns the first moment from now, to the quarter hour, at which
// a send could go if nothing else happened. It reports false if waiting a month will not help.
func (p *Policy) NextAllowed(s Send, now time.Time) (time.Time, bool) {
	const step = 15 * time.Minute
	for at := now; at.Before(now.AddDate(0, 1, 0)) && len(p.standingBlocks(&s, at)) == 0; at = at.Truncate(step).Add(step) {
		if len(p.Blocks(s, at)) == 0 {
			return at, true
		}
	}
	return time.Time{}, false
}

// standingBlocks returns the blocks that waiting does not lift.
func (p *Policy) standingBlocks(s *Send, now time.Time) (v verdict) {
	agency, known := p.Profile == USAgency, s.To.Value != ""
	v.block(!known, "address.none")
	v.block(known && s.Channel != Email && !p.Contact.Dialable(s.To.Value), "address.not_allowed")
	v.block(s.Purpose != Reply && slices.Contains(s.To.Unreachable, s.Channel), "address.unreachable")
	v.block(slices.Contains(s.To.OptedOut, s.Channel), RuleOptOut)
	v.block(agency && s.Channel == SMS && s.Purpose != Reply && !p.Contact.AgencyTexts, "carrier.third_party_sms")
	if s.Purpose != Outreach {
		return v
	}
	v.block(s.Balance.Minor <= 0, "account.nothing_owed")
	for _, hold := range s.Holds {
		v.block(true, hold.rule())
	}
	v.block(s.Channel != Email && len(s.To.OptedOut) > 0, "tcpa.revoke")
	if s.Agreed {
		return v
	}
	v.block(agency && !s.Business && (s.ValidationSent.IsZero() || s.ValidationSent.After(now)), "regf.validation")
	if known {
		p.checkConsent(&v, s, now)
	}
	return v
}

func (p *Policy) checkConsent(v *verdict, s *Send, now time.Time) {
	const textBasisDays = 60
	consented := slices.Contains(s.To.Consented, s.Channel)
	if s.Channel == Email {
		v.block(!consented && (!s.Business || slices.Contains(s.To.Declined, Email)), "regf.email_basis")
		return
	}
	v.block(!consented, "tcpa.consent")
	if p.Profile == USAgency && p.Contact.AgencyTexts && s.Channel == SMS && !s.Business {
		for _, zone := range p.calendars(s) {
			v.block(dayOf(now, zone)-dayOf(s.To.InvitedTexts, zone) >= textBasisDays, "regf.text_basis")
		}
	}
}

func (p *Policy) checkTiming(v *verdict, s *Send, now time.Time) {
	p.checkHours(v, s, now)
	v.block(!s.Agreed && !s.CallbackAsked.After(now) && now.Before(s.CallbackAt), "regf.inconvenient")
	p.checkLimits(v, s, now)
}

// calendars returns the zones in which to count days.
func (p *Policy) calendars(s *Send) []*time.Location {
	if len(s.Zones) > 0 {
		return s.Zones
	}
	return []*time.Location{p.Region(s.Balance.Currency).Zone.Location}
}

func (c Contact) check() error {
	for _, country := range c.Countries {
		if !knownCountry(country) {
			return fmt.Errorf("contact.countries: %q is not a country code such as US", country)
		}
	}
	return errors.Join(
		require(c.CallGap >= 0 && c.CallGap <= 7*24*time.Hour, "contact.call_gap must be from 0s to 168h"),
		require(c.PerDay > 0 && c.PerWeek > 0, "contact.per_day and contact.per_week must be above 0"),
	)
}

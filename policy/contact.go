package policy

import (
	"fmt"
	"slices"
	"time"
)

// Contact limits calls, texts and email.
type Contact struct {
	Countries []string `yaml:"countries"`
}

// Channel is a way to reach someone.
type Channel string

// The channels.
const (
	Voice Channel = "voice"
	SMS   Channel = "sms"
	Email Channel = "email"
)

// Purpose is why something is sent. Hours, consent and holds bind outreach
// alone; opt-outs bind everything.
type Purpose string

// The purposes.
const (
	Outreach      Purpose = "outreach"
	Reply         Purpose = "reply"
	RequestedLink Purpose = "link"
	Receipt       Purpose = "receipt"
)

// Rule is the id of a contact rule, such as regf.hours.
type Rule string

// RuleOptOut is the rule that an opt-out invokes.
const RuleOptOut Rule = "regf.medium_optout"

// Address is a phone number or an email address, and what its holder has allowed.
type Address struct {
	Value     string
	Consented []Channel
	OptedOut  []Channel
	// Unreachable lists the channels that are known not to work, such as texts to a landline.
	Unreachable []Channel
}

// Send is one call, text or email that is about to leave.
type Send struct {
	Purpose Purpose
	Channel Channel
	To      Address
	// The rest describes the debt and its borrower, and matters to outreach alone.
	Balance Money
	Holds   []Hold
	// Zones are all the time zones that the borrower may be in.
	Zones []*time.Location
}

// Blocks returns every rule that forbids a send at a moment. None means it may go.
func (p *Policy) Blocks(s Send, now time.Time) []Rule {
	var rules []Rule
	block := func(applies bool, rule Rule) {
		if applies && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	block(s.To.Value == "", "address.none")
	block(s.To.Value != "" && s.Channel != Email && !p.Contact.Dialable(s.To.Value), "address.not_allowed")
	block(s.Purpose != Reply && slices.Contains(s.To.Unreachable, s.Channel), "address.unreachable")
	block(slices.Contains(s.To.OptedOut, s.Channel), RuleOptOut)
	if s.Purpose != Outreach {
		return rules
	}
	block(s.Balance.Minor <= 0, "account.nothing_owed")
	block(s.To.Value != "" && !slices.Contains(s.To.Consented, s.Channel), "tcpa.consent")
	block(s.Channel != Email && len(s.To.OptedOut) > 0, "tcpa.revoke")
	for _, hold := range s.Holds {
		block(true, hold.rule())
	}
	hours, opens, closes := Rule("regf.hours"), Clock(8*60), Clock(21*60)
	if p.Profile == India {
		hours, closes = "rbi.hours", 19*60
	}
	block(len(s.Zones) == 0, hours)
	for _, zone := range s.Zones {
		local := clockOf(now.In(zone))
		block(local < opens || local >= closes, hours)
	}
	return rules
}

// Explain says in plain words what a rule forbids.
func (r Rule) Explain() string {
	if words, ok := ruleWords[r]; ok {
		return words
	}
	return "the account is on hold"
}

var ruleWords = map[Rule]string{
	"address.none":         "there is no number or address on file",
	"address.not_allowed":  "the number is premium-rate or outside the allowed countries",
	"address.unreachable":  "earlier deliveries show that the address cannot receive this",
	"account.nothing_owed": "nothing is owed",
	RuleOptOut:             "the recipient opted out of this channel",
	"tcpa.consent":         "there is no consent for this channel",
	"tcpa.revoke":          "the holder of the number withdrew consent",
	"regf.hours":           "it is outside 08:00 to 21:00 somewhere the borrower may be, or their time zone is unknown",
	"rbi.hours":            "it is outside 08:00 to 19:00 for the borrower",
	"regf.cease":           "the borrower refused to pay or asked for all contact to stop",
	"regf.dispute":         "the debt is disputed",
	"regf.attorney":        "the borrower has an attorney",
	"regf.deceased":        "the borrower is reported to have died",
	"bk.stay":              "the borrower is reported to be in bankruptcy",
}

func (c Contact) check() error {
	for _, country := range c.Countries {
		if !knownCountry(country) {
			return fmt.Errorf("contact.countries: %q is not a country code such as US", country)
		}
	}
	return nil
}

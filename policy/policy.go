// Package policy holds every rule as a pure function: who is verified, what
// may be offered, and whom the agent may contact. It reads no clock and does
// no I/O.
package policy

import (
	"time"
	_ "time/tzdata" // contact hours must not depend on the host's zone files
)

// Policy is one business's rules and limits. Get one from Default or Parse.
type Policy struct {
	Version  int      `yaml:"version"`
	Profile  Profile  `yaml:"profile"`
	Home     string   `yaml:"region"`
	Identity Identity `yaml:"identity"`
	Regions  struct {
		US Region `yaml:"US"`
		IN Region `yaml:"IN"`
	} `yaml:"regions"`
	Offers    Offers     `yaml:"offers"`
	Links     Links      `yaml:"links"`
	Contact   Contact    `yaml:"contact"`
	Planning  Planning   `yaml:"planning"`
	Staff     Staff      `yaml:"staff"`
	Questions []Question `yaml:"questions"`
	// Egress is further hosts that the server may reach, beyond its providers'.
	Egress []string `yaml:"egress"`

	accounts map[string]Offers
	costs    map[string]Costs
}

// Profile names a kind of business, and with it the laws that apply.
type Profile string

// The profiles.
const (
	USCreditor       Profile = "us-creditor"
	USAgency         Profile = "us-agency"
	BusinessInvoices Profile = "business-invoices"
	India            Profile = "india"
)

// Region is how people in one country name, write and prove things.
type Region struct {
	Currency     string   `yaml:"currency"`
	Zone         Zone     `yaml:"time_zone"`
	DayFirst     bool     `yaml:"day_first"`
	Factors      []Factor `yaml:"factors"`
	PostalName   string   `yaml:"postal_name"`
	PostalDigits int      `yaml:"postal_digits"`
	Last4Name    string   `yaml:"last4_name"`
	Helpline     string   `yaml:"helpline"`
}

// Links limits payment links.
type Links struct {
	PerDay int           `yaml:"per_day"`
	Life   time.Duration `yaml:"life"`
}

// Question is the operator's answer to something that borrowers ask.
type Question struct {
	Ask    []string `yaml:"ask"`
	Answer string   `yaml:"answer"`
	// Public allows the answer before verification.
	Public bool `yaml:"public"`
}

// Region returns the region that uses a currency, or else the business's own.
func (p *Policy) Region(currency string) Region {
	if currency == p.Regions.IN.Currency || p.Home == "IN" && currency != p.Regions.US.Currency {
		return p.Regions.IN
	}
	return p.Regions.US
}

// OffersFor returns the offers open to an account.
func (p *Policy) OffersFor(accountID string) Offers {
	if own, ok := p.accounts[accountID]; ok {
		return own
	}
	return p.Offers
}

package policy

import (
	"errors"
	"slices"
	"time"
)

// Staff says where and when a person can be reached.
type Staff struct {
	TransferNumber string    `yaml:"transfer_number"`
	ContactName    string    `yaml:"contact_name"`
	Zone           Zone      `yaml:"time_zone"`
	Days           []Weekday `yaml:"days"`
	Opens          Clock     `yaml:"opens"`
	Closes         Clock     `yaml:"closes"`
}

// Available reports whether a call can be transferred to a person.
func (s Staff) Available(now time.Time) bool {
	local := now.In(s.Zone.Location)
	return s.TransferNumber != "" && slices.Contains(s.Days, Weekday(local.Weekday())) &&
		s.Opens <= clockOf(local) && clockOf(local) < s.Closes
}

func (s Staff) check() error {
	e164, ok := ParsePhone(s.TransferNumber, "")
	return errors.Join(
		require(s.TransferNumber == "" || ok && e164 == s.TransferNumber, `staff.transfer_number must be written as "+14155550100"`),
		require(s.Opens < s.Closes, "staff.opens must be before staff.closes"),
	)
}

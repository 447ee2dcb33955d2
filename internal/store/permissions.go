package store

import (
	"strings"
	"time"

	"github.com/settleline/settleline/policy"
)

// Standing is one thing known of an address on a channel.
type Standing string

// The standings. They are independent: an opt-out does not erase the record of a consent.
const (
	Consented   Standing = "consented"
	OptedOut    Standing = "opted_out"
	Unreachable Standing = "unreachable"
)

// Permission is a standing, and where it came from.
type Permission struct {
	Address  string
	Channel  policy.Channel
	Standing Standing
	Source   string
	At       time.Time
}

// AddPermission records a standing, and reports whether it is new.
func (tx *Tx) AddPermission(p Permission) (bool, error) {
	return tx.changed(`INSERT INTO permissions (address, channel, standing, source, at) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		p.Address, p.Channel, p.Standing, p.Source, p.At)
}

// RemovePermission forgets a standing, and reports whether there was one.
func (tx *Tx) RemovePermission(address string, channel policy.Channel, standing Standing) (bool, error) {
	return tx.changed(`DELETE FROM permissions WHERE address = $1 AND channel = $2 AND standing = $3`, address, channel, standing)
}

// Permissions returns all that is known of an address.
func (tx *Tx) Permissions(address string) ([]Permission, error) {
	return all(tx, func(p *Permission) []any { return []any{&p.Address, &p.Channel, &p.Standing, &p.Source, &p.At} },
		`SELECT address, channel, standing, source, at FROM permissions WHERE address = $1 ORDER BY channel`, address)
}

// Address returns an address as the contact rules see it.
func (tx *Tx) Address(value string) (policy.Address, error) {
	address := policy.Address{Value: value}
	permissions, err := tx.Permissions(value)
	for _, p := range permissions {
		p.addTo(&address)
	}
	return address, err
}

func (p Permission) addTo(address *policy.Address) {
	switch p.Standing {
	case Consented:
		address.Consented = append(address.Consented, p.Channel)
		if p.Channel == policy.SMS && !strings.HasPrefix(p.Source, imported) {
			address.InvitedTexts = p.At
		}
	case Declined:
		address.Declined = append(address.Declined, p.Channel)
	case OptedOut:
		address.OptedOut = append(address.OptedOut, p.Channel)
	case Unreachable:
		address.Unreachable = append(address.Unreachable, p.Channel)
	}
}

package policy

import (
	"slices"
	"strings"
)

// place is a state or city with rules of its own. They apply if the address or any area code points to it.
type place struct {
	state                  string
	zipPrefixes, areaCodes []string
}

var (
	massachusetts = &place{
		state:       "MA",
		zipPrefixes: strings.Fields("01 020 021 022 023 024 025 026 027 055"),
		areaCodes:   strings.Fields("339 351 413 508 617 774 781 857 978"),
	}
	washington = &place{
		state:       "WA",
		zipPrefixes: strings.Fields("98 990 991 992 993 994"),
		areaCodes:   strings.Fields("206 253 360 425 509 564"),
	}
	districtOfColumbia = &place{
		state:       "DC",
		zipPrefixes: strings.Fields("200 202 203 204 205"),
		areaCodes:   strings.Fields("202 771"),
	}
	newYorkCity = &place{
		zipPrefixes: strings.Fields("100 101 102 103 104 111 112 113 114 116 11004 11005"),
		areaCodes:   strings.Fields("212 332 347 646 718 917 929"),
	}
)

func (pl *place) holds(p *Person) bool {
	const zipDigits = 5 // a pincode has six
	inZIP := func(prefix string) bool { return strings.HasPrefix(p.PostalCode, prefix) }
	inArea := func(phone string) bool {
		return len(phone) > 5 && strings.HasPrefix(phone, "+1") && slices.Contains(pl.areaCodes, phone[2:5])
	}
	return pl.state != "" && pl.state == p.State ||
		len(p.PostalCode) == zipDigits && slices.ContainsFunc(pl.zipPrefixes, inZIP) ||
		slices.ContainsFunc(p.Phones, inArea)
}

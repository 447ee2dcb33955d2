package policy

import (
	"slices"
	"strings"
	"time"

	"github.com/nyaruka/phonenumbers"
)

// ParsePhone returns a number in E.164. One with no country code is taken to
// be in the given country.
func ParsePhone(text, country string) (e164 string, ok bool) {
	number, err := phonenumbers.Parse(text, country)
	if err != nil || phonenumbers.IsPossibleNumberWithReason(number) != phonenumbers.IS_POSSIBLE {
		return "", false
	}
	return phonenumbers.Format(number, phonenumbers.E164), true
}

// phoneZones returns every time zone that a number's area code covers. A
// toll-free or unknown area code says nothing of where its holder is.
func phoneZones(e164 string) []*time.Location {
	number, err := phonenumbers.Parse(e164, "")
	if err != nil || number.GetCountryCode() == 1 && phonenumbers.GetNumberType(number) > phonenumbers.FIXED_LINE_OR_MOBILE {
		return nil
	}
	names, _ := phonenumbers.GetTimezonesForNumber(number) // no zone is the answer to any failure
	var zones []*time.Location
	for _, name := range names {
		if zone, err := loadZone(name); err == nil {
			zones = append(zones, zone)
		}
	}
	return zones
}

// Dialable reports whether a number is in an allowed country and costs no premium.
func (c Contact) Dialable(e164 string) bool {
	number, err := phonenumbers.Parse(e164, "")
	if err != nil || !phonenumbers.IsPossibleNumber(number) {
		return false
	}
	kind := phonenumbers.GetNumberType(number)
	if kind == phonenumbers.PREMIUM_RATE || kind == phonenumbers.SHARED_COST || strings.HasPrefix(e164, "+1900") {
		return false
	}
	country := phonenumbers.GetRegionCodeForNumber(number)
	if country == "" { // an area code newer than the library's tables
		country = phonenumbers.GetRegionCodeForCountryCode(int(number.GetCountryCode()))
	}
	return slices.Contains(c.Countries, country)
}

func knownCountry(code string) bool { return phonenumbers.GetCountryCodeForRegion(code) != 0 }

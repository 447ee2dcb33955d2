package policy

import (
	"slices"
	"strconv"
	"strings"
	"sync"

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

// numberRange is what all the numbers that begin alike have in common.
type numberRange struct {
	// country is empty for what cannot be a phone number.
	country string
	premium bool
	// placeless marks a toll-free or unknown area code, which says nothing of where its holder is.
	placeless bool
}

// knownRanges spares a planner that looks at a whole book from matching each number against the numbering plans.
var knownRanges sync.Map

func rangeOf(e164 string) numberRange {
	var sample string
	switch _, err := strconv.ParseUint(strings.TrimPrefix(e164, "+"), 10, 64); {
	case err == nil && len(e164) == 12 && strings.HasPrefix(e164, "+1"):
		sample = e164[:6] + "555555"
	case err == nil && len(e164) == 13 && strings.HasPrefix(e164, "+91"):
		sample = e164[:7] + "555555"
	default:
		return readRange(e164)
	}
	known, ok := knownRanges.Load(sample)
	if !ok {
		known, _ = knownRanges.LoadOrStore(sample, readRange(sample))
	}
	return known.(numberRange)
}

func readRange(e164 string) numberRange {
	number, err := phonenumbers.Parse(e164, "")
	if err != nil || !phonenumbers.IsPossibleNumber(number) {
		return numberRange{placeless: true}
	}
	kind := phonenumbers.GetNumberType(number)
	r := numberRange{
		country:   phonenumbers.GetRegionCodeForNumber(number),
		premium:   kind == phonenumbers.PREMIUM_RATE || kind == phonenumbers.SHARED_COST || strings.HasPrefix(e164, "+1900"),
		placeless: number.GetCountryCode() == 1 && kind > phonenumbers.FIXED_LINE_OR_MOBILE,
	}
	if r.country == "" { // an area code newer than the library's tables
		r.country = phonenumbers.GetRegionCodeForCountryCode(int(number.GetCountryCode()))
	}
	return r
}

// phoneZones names every time zone that a number's area code covers.
func phoneZones(e164 string) []string {
	if rangeOf(e164).placeless {
		return nil
	}
	names, _ := phonenumbers.GetTimezonesForPrefix(e164) // no zone is the answer to any failure
	return names
}

// Dialable reports whether a number is in an allowed country and costs no premium.
func (c Contact) Dialable(e164 string) bool {
	r := rangeOf(e164)
	return !r.premium && slices.Contains(c.Countries, r.country)
}

func knownCountry(code string) bool { return phonenumbers.GetCountryCodeForRegion(code) != 0 }

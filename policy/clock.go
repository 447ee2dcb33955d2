package policy

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// Zone is an IANA time zone in a policy file.
type Zone struct{ *time.Location }

// UnmarshalText reads a name such as America/Chicago.
func (z *Zone) UnmarshalText(text []byte) (err error) {
	z.Location, err = time.LoadLocation(string(text))
	return err
}

// Clock is a time of day, in minutes after midnight.
type Clock int

// UnmarshalText reads a 24-hour time such as 17:30. The day ends at 24:00.
func (c *Clock) UnmarshalText(text []byte) error {
	if string(text) == "24:00" {
		*c = 24 * 60
		return nil
	}
	t, err := time.Parse("15:04", string(text))
	if err != nil {
		return fmt.Errorf("%q is not a time of day such as 17:30", text)
	}
	*c = clockOf(t)
	return nil
}

func clockOf(t time.Time) Clock { return Clock(t.Hour()*60 + t.Minute()) }

// Weekday is a day of the week in a policy file.
type Weekday time.Weekday

// UnmarshalText reads an English day's name or its first three letters.
func (w *Weekday) UnmarshalText(text []byte) error {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if name := day.String(); strings.EqualFold(string(text), name) || strings.EqualFold(string(text), name[:3]) {
			*w = Weekday(day)
			return nil
		}
	}
	return fmt.Errorf("%q is not a day of the week", text)
}

// loadedZones spares a planner that looks at a whole book from parsing a zone file per number.
var loadedZones sync.Map

func loadZone(name string) (*time.Location, error) {
	if zone, ok := loadedZones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		loadedZones.Store(name, zone)
	}
	return zone, err
}

// Zones returns every time zone that a person may be in: those on file, with
// commas between them, and those of all their phone numbers.
func Zones(onFile string, phones []string) []*time.Location {
	names := strings.FieldsFunc(onFile, func(r rune) bool { return r == ',' })
	for _, phone := range phones {
		names = append(names, phoneZones(phone)...)
	}
	var zones []*time.Location
	for i, name := range names {
		if zone, err := loadZone(name); err == nil && !slices.Contains(names[:i], name) {
			zones = append(zones, zone)
		}
	}
	return zones
}

// dayOf numbers the calendar dates of a zone.
func dayOf(t time.Time, zone *time.Location) int {
	_, offset := t.In(zone).Zone()
	return int((t.Unix() + int64(offset)) / (24 * 60 * 60))
}

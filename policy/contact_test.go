package policy

import (
	"slices"
	"testing"
	"time"
)

func TestDialable(t *testing.T) {
	for number, want := range map[string]bool{
		"+14155550110": true, "+15555550110": true, "+19005550110": false, "+18765550110": false,
		"+447700900123": false, "+8821234567890": false, "anonymous": false, "+1415": false,
	} {
		if got := Default().Contact.Dialable(number); got != want {
			t.Errorf("%s: got %t, want %t", number, got, want)
		}
	}
}

func TestOptOutsBindAllAndHoursOnlyOutreach(t *testing.T) {
	night := time.Date(2027, time.March, 2, 7, 0, 0, 0, time.UTC)
	send := Send{Channel: SMS, To: Address{Value: "+14155550110"}, Balance: Money{100, "USD"}, Person: Person{Zones: Zones("", []string{"+14155550110"})}}
	for _, send.Purpose = range []Purpose{Outreach, Reply, RequestedLink, Receipt} {
		send.To.OptedOut = nil
		var want []Rule
		if send.Purpose == Outreach {
			want = []Rule{"tcpa.consent", "regf.hours"}
		}
		if got := Default().Blocks(send, night); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", send.Purpose, got, want)
		}
		if send.To.OptedOut = []Channel{SMS}; !slices.Contains(Default().Blocks(send, night), RuleOptOut) {
			t.Errorf("%s ignores an opt-out", send.Purpose)
		}
	}
}

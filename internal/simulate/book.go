package simulate

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/synthetic"
	"github.com/settleline/settleline/policy"
)

// homes has every place with rules of its own, and five time zones.
var homes = []struct{ state, zip, areaCode string }{
	{"MA", "02139", "617"}, {"WA", "98103", "206"}, {"DC", "20009", "202"}, {"NY", "10025", "212"},
	{"OH", "43215", "614"}, {"GA", "30307", "404"}, {"PA", "19103", "215"}, {"IL", "60614", "312"},
	{"TX", "77002", "713"}, {"CO", "80206", "303"}, {"CA", "94117", "415"}, {"HI", "96813", "808"},
}

var (
	firstNames = strings.Fields("Maria James Aisha Robert Linda David Elena Marcus Priya Thomas")
	lastNames  = strings.Fields("Garcia Miller Thompson Chen Nguyen Patel Johnson Rivera Kowalski Okafor")
)

// invent gives each borrower a US consumer's account. One in ten has kept a phone from somewhere else, and some withhold consent.
func invent(borrowers []*synthetic.Borrower, seed uint64, start time.Time) []book.Record {
	random := rand.New(rand.NewPCG(seed, 1))
	records := make([]book.Record, len(borrowers))
	for i, b := range borrowers {
		home := homes[random.IntN(len(homes))]
		if random.IntN(10) == 0 {
			home.areaCode = homes[random.IntN(len(homes))].areaCode
		}
		records[i] = book.Record{
			AccountID: b.ID, Name: firstNames[random.IntN(len(firstNames))] + " " + lastNames[random.IntN(len(lastNames))],
			Balance: policy.Money{Minor: b.BalanceMinor}.Decimal(), Currency: "USD", DueDate: start.AddDate(0, 0, -1-random.IntN(120)).Format(time.DateOnly),
			Phone: fmt.Sprintf("+1%s555%04d", home.areaCode, i), Email: strings.ToLower(b.ID) + "@example.com", State: home.state, PostalCode: home.zip,
			VoiceConsent: random.Float64() < 0.9, SMSConsent: random.Float64() < 0.9, EmailConsent: random.Float64() < 0.8,
		}
	}
	return records
}

//go:build unix

package console_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/collect/desk"
	"github.com/settleline/settleline/internal/store/storetest"
)

func largeBook(accounts int) string {
	random := rand.New(rand.NewPCG(1, 1))
	first := strings.Fields("Maria James Ann Wei Priya Omar Grace Luis Emma Noah Aisha Ivan")
	last := strings.Fields("Garcia Miller Lee Chen Patel Hassan Okafor Rossi Novak Kim Silva Cohen")
	var csv strings.Builder
	csv.WriteString("account_id,name,balance,due_date,invoice_number,phone,email,postal_code,voice_consent,sms_consent\n")
	for i := range accounts {
		fmt.Fprintf(&csv, "ACC%06d,%s %s,%d.%02d,2026-%02d-%02d,INV-%d,+1415%07d,payer%d@example.com,94117,yes,yes\n", i,
			first[random.IntN(len(first))], last[random.IntN(len(last))], random.IntN(5000), random.IntN(100), 1+random.IntN(12), 1+random.IntN(28), i, 2300000+i, i)
	}
	return csv.String()
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it cannot fail for this process
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkPages times whole pages, over HTTP and signed in, on a book of 100,000 accounts that was loaded today.
func BenchmarkPages(b *testing.B) {
	for name, database := range map[string]func(testing.TB) string{"sqlite": storetest.SQLite, "postgres": storetest.Postgres} {
		b.Run(name, func(b *testing.B) {
			o := openOffice(b, database(b)).load(largeBook(100_000))
			user := o.user(access.Viewer)
			deep := parse[desk.Page[book.Summary]](o.api(access.Viewer).get("/accounts?limit=1&q=ACC09")).Next
			for _, page := range [][2]string{
				{"first", "/accounts"}, {"deep", "/accounts?after=" + deep},
				{"by balance", "/accounts?order=balance"}, {"overdue by date", "/accounts?filter=overdue&order=due&after=" + deep},
				{"held", "/accounts?filter=held"}, {"opted out", "/accounts?filter=opted_out"},
				{"name", "/accounts?q=maria+garcia"}, {"one letter by balance", "/accounts?q=a&order=balance"}, {"no match", "/accounts?q=zebra"},
				{"id", "/accounts?q=ACC099999"}, {"phone", "/accounts?q=415-239-9999"}, {"email", "/accounts?q=payer99999@"},
				{"account", "/accounts/ACC099999"}, {"today", "/"},
			} {
				b.Run(page[0], func(b *testing.B) {
					before := cpuTime()
					for b.Loop() {
						user.get(page[1]).is(http.StatusOK)
					}
					b.ReportMetric(float64((cpuTime()-before).Milliseconds())/float64(b.N), "cpu-ms/op")
				})
			}
		})
	}
}

package book_test

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
	"github.com/settleline/settleline/policy"
)

var benchRows = flag.Int("rows", 100_000, "the size of BenchmarkImport's file")

// generated streams a book in order of ID, with phones and emails in no order.
func generated(rows int) io.ReadCloser {
	r, w := io.Pipe()
	go func() {
		random := rand.New(rand.NewPCG(1, 2))
		_, err := fmt.Fprintln(w, "account_id,name,balance,currency,due_date,phone,email,dob,last4,postal_code,state,description,voice_consent,sms_consent,email_consent")
		for i := 0; i < rows && err == nil; i++ {
			n := random.IntN
			_, err = fmt.Fprintf(w, "A-%07d,Pat Doe%d,\"$%d,%03d.%02d\",USD,%d/%d/2026,(%d) %d-%04d,p%x@example.com,19%d-%02d-%02d,%04d,%d,TX,Water service,yes,yes,yes\n",
				i, n(1e6), 1+n(9), n(1000), n(100), 1+n(12), 1+n(28), 201+n(700), 200+n(800), n(1e4), n(1e9), 50+n(50), 1+n(12), 1+n(28), n(1e4), 1000+n(98000))
		}
		w.CloseWithError(err)
	}()
	return r
}

// BenchmarkImport loads an empty database while a second set of connections
// writes ten times a second, as a server with live calls would.
func BenchmarkImport(b *testing.B) {
	for name, address := range map[string]func(testing.TB) string{"sqlite": storetest.SQLite, "postgres": storetest.Postgres} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				at := address(b)
				s, file := &book.Service{DB: storetest.Open(b, at), Policy: policy.Default(), Now: time.Now}, generated(*benchRows)
				stop := keepWriting(b, storetest.Open(b, at))
				b.StartTimer()
				r, err := s.Import(b.Context(), file, "file", book.ImportOptions{})
				stop()
				if file.Close(); err != nil || r.Added != *benchRows {
					b.Fatalf("added %d: %v", r.Added, err)
				}
			}
		})
	}
}

// keepWriting reports, once stopped, how long its writes took.
func keepWriting(b *testing.B, db *store.DB) (stop func()) {
	stopping, waits := make(chan bool), make(chan []time.Duration)
	go func() {
		var taken []time.Duration
		for {
			began := time.Now()
			if err := db.Write(b.Context(), func(tx *store.Tx) error { return tx.Log(store.Event{At: began, Kind: "probe"}) }); err != nil {
				b.Error(err)
			}
			taken = append(taken, time.Since(began))
			select {
			case <-stopping:
				waits <- taken
				return
			case <-time.After(100 * time.Millisecond):
			}
		}
	}()
	return func() {
		close(stopping)
		taken := <-waits
		slices.Sort(taken)
		b.ReportMetric(taken[len(taken)*99/100].Seconds()*1000, "p99-write-ms")
		b.ReportMetric(taken[len(taken)-1].Seconds()*1000, "max-write-ms")
	}
}

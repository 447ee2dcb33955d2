package synthetic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

const (
	eveningFrom   = 17
	balanceSpread = 0.5
	leastBalance  = 200
	leastPayDelay = 2 * time.Minute
)

// Borrower is one invented borrower. Each has a random source of their own, so
// what they do depends only on the seed and on what they were asked before.
// A Borrower is not safe for concurrent use.
type Borrower struct {
	ID      string
	Segment Segment
	// BalanceMinor is what they owe at the start.
	BalanceMinor int64
	random       *rand.Rand
}

// Population returns n borrowers. A larger one of the same seed begins with the same borrowers.
func Population(n int, seed uint64) []*Borrower {
	segments := Segments()
	shares := make([]float64, len(segments))
	for i, s := range segments {
		shares[i] = s.Share
	}
	seeds := rand.New(rand.NewPCG(seed, 0))
	borrowers := make([]*Borrower, n)
	for i := range borrowers {
		b := &Borrower{ID: fmt.Sprintf("SYN%05d", i+1), random: rand.New(rand.NewPCG(seeds.Uint64(), seeds.Uint64()))}
		b.Segment = segments[b.choose(shares)]
		balance := math.Exp(b.Segment.LogBalance + balanceSpread*b.random.NormFloat64())
		b.BalanceMinor = 100 * int64(max(leastBalance, 10*math.Round(balance/10)))
		borrowers[i] = b
	}
	return borrowers
}

// PicksUp reports whether they answer a call made at an hour of their own day. The weekday plays no part.
func (b *Borrower) PicksUp(hour int) bool {
	if hour >= eveningFrom {
		return b.random.Float64() < b.Segment.AnswersEvening
	}
	return b.random.Float64() < b.Segment.AnswersDay
}

// Says returns their reply to a request for payment.
func (b *Borrower) Says() Reply { return Reply(b.choose(b.Segment.Replies[:])) }

// InstalmentMinor is what they pay or promise each time: a tenth of the opening balance.
func (b *Borrower) InstalmentMinor() int64 { return b.BalanceMinor / 10 }

// PromiseDays returns how many days ahead they promise to pay.
func (b *Borrower) PromiseDays() int { return b.between(2, 7) }

// KeepsPromise reports whether they pay what they promised.
func (b *Borrower) KeepsPromise(reminded bool) bool {
	if reminded {
		return b.random.Float64() < b.Segment.KeepsPromise+b.Segment.ReminderAdds
	}
	return b.random.Float64() < b.Segment.KeepsPromise
}

// PayDelay returns how long they take to pay once they mean to.
func (b *Borrower) PayDelay() time.Duration {
	return max(leastPayDelay, time.Duration(b.random.ExpFloat64()*float64(b.Segment.MeanPayDelay))).Round(time.Second)
}

func (b *Borrower) between(least, most int) int { return least + b.random.IntN(most-least+1) }

// choose returns an index with the given chances, which sum to 1.
func (b *Borrower) choose(chances []float64) int {
	left := b.random.Float64()
	for i, chance := range chances {
		if left -= chance; left < 0 {
			return i
		}
	}
	return len(chances) - 1
}

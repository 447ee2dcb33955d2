package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/sandbox/twilio"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// borrower plays someone in the sample book who means to pay in full.
type borrower struct {
	book.Record
	owed  policy.Money
	phone *twilio.Phone
	// asked counts how often each question has come up.
	asked map[string]int
}

func (s *stage) cast(ctx context.Context, accountID string) (*borrower, error) {
	summary, err := s.core.Book.Summary(ctx, accountID)
	if err != nil {
		return nil, err
	}
	record := s.accounts[slices.IndexFunc(s.accounts, func(r book.Record) bool { return r.AccountID == accountID })]
	return &borrower{Record: record, owed: summary.Balance(), phone: s.twilio.Phone(record.Phone), asked: map[string]int{}}, nil
}

func (b *borrower) firstName() string { return strings.Fields(b.Name)[0] }

// answer is words, or else keys.
type answer struct{ words, keys string }

// cue is some words of a question, and the answers to try in turn. The same
// words always make the same audio, so what was misheard once is put another way.
type cue struct {
	question string
	answers  []answer
}

func (b *borrower) spokenCues() []cue {
	spelled := strings.Join(strings.Split(strings.ToUpper(strings.ReplaceAll(b.Name, " ", "")), ""), ", ")
	return []cue{
		{"full name", []answer{{words: "My name is " + b.Name + "."}, {words: b.Name + "."}, {words: spelled}}},
		{"ZIP code", []answer{{words: "It's " + b.PostalCode + "."}, {keys: b.PostalCode + "#"}}},
		{"pay", []answer{{words: "I'd like to pay it in full."}, {words: "The full balance."}}},
		{"Is that right", []answer{{words: "Yes please."}, {keys: "1"}}},
		{"anything else", []answer{{words: "No thank you."}, {words: "Goodbye."}}},
		{"member of our team", []answer{{words: "No thank you."}, {keys: "2"}}},
	}
}

func (b *borrower) writtenCues() []cue {
	return []cue{
		{"full name", []answer{{words: b.Name}}},
		{"ZIP code", []answer{{words: b.PostalCode}}},
		{"pay", []answer{{words: "in full"}}},
		{"Is that right", []answer{{words: "Y"}}},
	}
}

// answer answers the last thing that the agent asked.
func (b *borrower) answer(reply string, cues []cue) (answer, error) {
	asked := reply[:strings.LastIndex(reply, "?")+1]
	latest := slices.MaxFunc(cues, func(x, y cue) int {
		return strings.LastIndex(asked, x.question) - strings.LastIndex(asked, y.question)
	})
	if !strings.Contains(asked, latest.question) {
		return answer{}, fmt.Errorf("%s has no answer to %q", b.firstName(), reply)
	}
	if strings.Contains(asked, "a payment of") && !strings.Contains(asked, b.owed.String()) && !strings.Contains(asked, wording.SpokenMoney(b.owed)) {
		return answer{words: "That is not right."}, nil
	}
	try := b.asked[latest.question]
	b.asked[latest.question]++
	return latest.answers[try%len(latest.answers)], nil
}

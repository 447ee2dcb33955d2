package insight

import (
	"context"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/insight/history"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/synthetic"
)

var campaignStart = time.Date(2026, time.January, 5, 0, 0, 0, 0, time.UTC)

func campaign(borrowers int) history.Book {
	return synthetic.Campaign(synthetic.Population(borrowers, 1), campaignStart)
}

var runPlanted = sync.OnceValues(func() (Results, error) { return Synthetic(context.Background(), Options{Synthetic: 600, Seed: 1}) })

func plantedResults(t *testing.T) Results {
	t.Helper()
	r, err := runPlanted()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func analyse(t *testing.T, book history.Book) Results {
	t.Helper()
	r, err := newAnalysis(book, 1).run(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func section(t *testing.T, r Results, name string) Section {
	t.Helper()
	i := slices.IndexFunc(r.Sections, func(s Section) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("there is no section %s", name)
	}
	return r.Sections[i]
}

func TestPlantedTruthIsRecovered(t *testing.T) {
	s := plantedResults(t).Summary
	for _, c := range []struct {
		what       string
		got, least float64
	}{
		{"adjusted Rand index", *s.AdjustedRand, .55},
		{"modularity above its null", *s.Modularity - *s.ModularityNull, .4},
		{"ROC-AUC", *s.ROCAUC, .69},
		{"ceiling above ROC-AUC", *s.ROCAUCCeiling - *s.ROCAUC, 0},
		{"share of effects covered", *s.EffectsCovered, .75},
	} {
		if c.got < c.least {
			t.Errorf("%s is %.3f, want at least %.2f", c.what, c.got, c.least)
		}
	}
	if *s.Segments != 4 || !s.ModelBeatsRate {
		t.Errorf("found %d segments; the model beats the plain rate: %v", *s.Segments, s.ModelBeatsRate)
	}
}

func TestThePlantedNullIsShownAsOne(t *testing.T) {
	rows := section(t, plantedResults(t), "effects").Table.Rows
	for treatment, want := range map[string]string{weekendCall: "no clear effect", eveningCall: "higher", reminder: "higher", textMessage: notEnough} {
		row := rows[slices.IndexFunc(rows, func(row []string) bool { return row[0] == treatment && row[2] == "Everyone" })]
		if row[len(row)-1] != want {
			t.Errorf("got %q, want %q", row, want)
		}
	}
}

func TestAdviceFollowsThePlantedHabits(t *testing.T) {
	advice := plantedResults(t).advice
	evenings, sizes := map[string]float64{}, map[string]float64{}
	for i, b := range synthetic.Population(len(advice), 1) {
		r := advice[i]
		if sizes[b.Segment.Name]++; r.Time == store.Evening && r.Remind {
			evenings[b.Segment.Name]++
		}
		if r.AccountID != b.ID || r.Reason == "" || r.VoiceChance <= 0 || r.SMSChance != 0 || r.ChannelProven {
			t.Fatalf("a book of calls alone gave %s %+v", b.ID, r)
		}
	}
	if delayed, prompt := evenings["delayed_responsive"]/sizes["delayed_responsive"], evenings["prompt_payer"]/sizes["prompt_payer"]; delayed < .8 || prompt > .2 {
		t.Errorf("evening calls with reminders are advised for %.2f of delayed payers and %.2f of prompt ones", delayed, prompt)
	}
}

func TestAModelThatLearnsNothingOffersNoChances(t *testing.T) {
	a := newAnalysis(campaign(300), 1)
	for i := range a.sample {
		b := &a.sample[i]
		b.Payments, b.Contacts = nil, nil
		for fortnight := range 6 {
			at := campaignStart.AddDate(0, 0, 14*fortnight)
			if b.Contacts = append(b.Contacts, history.Contact{At: at, Slot: history.Morning, Channel: "voice"}); a.random.Float64() < .3 {
				b.Payments = append(b.Payments, at.Add(time.Hour))
			}
		}
	}
	a.predictPayment()
	a.recommend()
	if a.summary.ROCAUC == nil || a.summary.ModelBeatsRate || slices.ContainsFunc(a.advice, func(r store.Recommendation) bool { return r.VoiceChance != 0 }) {
		t.Errorf("payments by coin toss gave %+v and %+v", a.summary, a.advice[0])
	}
}

func TestASeedFixesTheResults(t *testing.T) {
	if first, second := analyse(t, campaign(120)), analyse(t, campaign(120)); !reflect.DeepEqual(first, second) {
		t.Errorf("two runs differ:\n%+v\n%+v", first.Summary, second.Summary)
	}
}

func TestTooLittleDataGivesNoNumber(t *testing.T) {
	for _, book := range []history.Book{{End: campaignStart}, campaign(1)} {
		r := analyse(t, book)
		for _, s := range r.Sections {
			if !strings.HasPrefix(s.Sentence, "Not enough yet") || s.SVG != "" {
				t.Errorf("with %d borrowers, %s says %q", len(book.Borrowers), s.Name, s.Sentence)
			}
		}
		if want := (Summary{Seed: 1, AsOf: book.End, Borrowers: len(book.Borrowers), Contacted: len(book.Borrowers), Analysed: len(book.Borrowers)}); r.Summary != want {
			t.Errorf("got %+v, want no figures", r.Summary)
		}
	}
}

func TestOddBooksGiveNoNonsense(t *testing.T) {
	nonsense := regexp.MustCompile(`NaN|\bInf\b|%!`)
	for name, spoil := range map[string]func(b *history.Borrower){
		"nobody pays":      func(b *history.Borrower) { b.Payments, b.Promises, b.RecoveredAt = nil, nil, time.Time{} },
		"one contact each": func(b *history.Borrower) { b.Contacts = b.Contacts[:1] },
		"equal balances":   func(b *history.Borrower) { b.Size = 0 },
		"all escalated":    func(b *history.Borrower) { b.EscalatedAt = campaignStart },
		"all alike":        func(b *history.Borrower) { *b = campaign(1).Borrowers[0] },
		"nobody answers":   eachContact(func(c *history.Contact) { c.Replies = nil }),
		"no time zones":    eachContact(func(c *history.Contact) { c.Slot = history.UnknownSlot }),
		"all inbound":      eachContact(func(c *history.Contact) { c.Inbound = true }),
		"texts alone":      eachContact(func(c *history.Contact) { c.Channel = "sms" }),
	} {
		t.Run(name, func(t *testing.T) {
			book := campaign(leastBorrowers)
			for i := range book.Borrowers {
				spoil(&book.Borrowers[i])
			}
			for _, s := range analyse(t, book).Sections {
				text := s.Sentence + string(s.SVG) + strings.Join(slices.Concat(s.Table.Rows...), " ")
				if found := nonsense.FindString(text); found != "" {
					t.Errorf("%s has %s: %s %v", s.Name, found, s.Sentence, s.Table.Rows)
				}
			}
		})
	}
}

func eachContact(change func(*history.Contact)) func(*history.Borrower) {
	return func(b *history.Borrower) {
		for i := range b.Contacts {
			change(&b.Contacts[i])
		}
	}
}

func TestALargeBookIsSampledAndSaysSo(t *testing.T) {
	book := campaign(mostBorrowers + 500)
	a := newAnalysis(book, 1)
	a.recommend()
	lateOnes := slices.DeleteFunc(slices.Clone(a.sample), func(b history.Borrower) bool { return b.ID <= "SYN10000" })
	if len(a.sample) != mostBorrowers || len(lateOnes) < 400 || len(a.advice) != len(book.Borrowers) {
		t.Errorf("analysed %d, of them %d from the last 500, and advised on %d", len(a.sample), len(lateOnes), len(a.advice))
	}
	if label := a.summary.Label(); !strings.Contains(label, "random sample of 10,000") {
		t.Errorf("the label is %q", label)
	}
}

func TestFlowCountsThoseNeverContacted(t *testing.T) {
	book := campaign(30)
	book.Borrowers = append(book.Borrowers, make([]history.Borrower, 70)...)
	if got := newAnalysis(book, 1).traceFlow()[0].sentence; !strings.Contains(got, "70% have not been reached") {
		t.Errorf("got %q", got)
	}
}

func TestARunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var stages []string
	_, err := Synthetic(ctx, Options{Synthetic: 10, Progress: func(stage string) { stages = append(stages, stage); cancel() }})
	if !errors.Is(err, context.Canceled) || len(stages) != 1 {
		t.Errorf("got %v after %v", err, stages)
	}
}

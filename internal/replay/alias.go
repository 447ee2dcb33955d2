package replay

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// mostDraws bounds the search for an ID or a number that a demo has not used.
const mostDraws = 2000

// alias gives a fixture's accounts and phones values that are new to a demo.
type alias struct {
	fresh map[string]string
	// inputs turn what the borrower says into the new values.
	inputs []substitution
	// outputs are pairs of what the demo says and what the fixture would.
	outputs []string
}

type substitution struct {
	pattern *regexp.Regexp
	with    string
}

func (d *demo) newAlias(ctx context.Context, f fixture.Fixture) (*alias, error) {
	a := &alias{fresh: map[string]string{"": ""}, outputs: []string{d.core.BusinessName, f.Business}}
	a.undoPhone(d.core.TwilioNumber, f.Number)
	phones := []string{f.Phone}
	for _, turn := range f.Turns {
		phones = append(phones, turn.From)
	}
	return a, d.core.DB.Read(ctx, func(tx *store.Tx) (err error) {
		for _, account := range f.Accounts {
			phones, err = append(phones, account.Phone), errors.Join(err, a.renameAccount(tx, account.AccountID))
		}
		for _, phone := range phones {
			err = errors.Join(err, a.renumber(tx, phone))
		}
		return err
	})
}

// renameAccount keeps an ID's letters, and draws its digits again.
func (a *alias) renameAccount(tx *store.Tx, id string) error {
	digits := store.Digits(id)
	letters := strings.TrimRightFunc(id, unicode.IsDigit)
	for range mostDraws {
		drawn := fmt.Sprint(1_000_000 + rand.N(9_000_000)) // too long to be taken for a factor
		if _, err := tx.AccountByReference(drawn); errors.Is(err, store.ErrNotFound) {
			a.fresh[id], a.outputs = letters+drawn, append(a.outputs, letters+drawn, id)
			if digits != "" && letters+digits == id {
				a.inputs = append(a.inputs, substitution{spokenPattern(digits), "${1}" + drawn})
			} else {
				a.inputs = append(a.inputs, substitution{regexp.MustCompile("(?i)" + regexp.QuoteMeta(id)), letters + drawn})
			}
			return nil
		} else if err != nil {
			return err
		}
	}
	return errors.New("this demo has run out of account IDs; start it again")
}

// renumber draws a number's exchange again. Its area code gives the time zone, and its last four digits are read back.
func (a *alias) renumber(tx *store.Tx, phone string) error {
	if _, done := a.fresh[phone]; done {
		return nil
	}
	for range mostDraws {
		drawn := fmt.Sprint(phone[:len(phone)-7], 200+rand.N(800), phone[len(phone)-4:])
		if valid, _ := policy.ParsePhone(drawn, ""); valid != drawn {
			continue
		}
		if used, err := tx.KnowsAddress(drawn); err != nil {
			return err
		} else if !used {
			a.fresh[phone] = drawn
			a.inputs = append(a.inputs, substitution{spokenPattern(phone[max(1, len(phone)-10):]), "${1}" + drawn[max(1, len(drawn)-10):]})
			a.undoPhone(drawn, phone)
			return nil
		}
	}
	return fmt.Errorf("this demo has no fresh number like %s; start it again", phone)
}

func (a *alias) undoPhone(used, meant string) {
	a.outputs = append(a.outputs, used, meant,
		wording.WrittenPhone(used), wording.WrittenPhone(meant), wording.SpokenPhone(used), wording.SpokenPhone(meant))
}

// spokenPattern matches digits as numerals or words. Its first group is the character before them.
func spokenPattern(digits string) *regexp.Regexp {
	names := []string{"zero|oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}
	each := make([]string, len(digits))
	for i, digit := range []byte(digits) {
		each[i] = fmt.Sprintf("(?:%c|%s)", digit, names[digit-'0'])
	}
	return regexp.MustCompile(`(?i)(^|\D|\+1)` + strings.Join(each, `[ ,.()-]*`) + `\b`)
}

func (a *alias) apply(f fixture.Fixture) fixture.Fixture {
	customer, holds := store.NewID(), map[string][]policy.Hold{}
	f.Phone, f.Accounts, f.Turns = a.fresh[f.Phone], slices.Clone(f.Accounts), slices.Clone(f.Turns)
	for i := range f.Accounts {
		r := &f.Accounts[i]
		holds[a.fresh[r.AccountID]] = f.Holds[r.AccountID]
		if r.AccountID, r.Phone = a.fresh[r.AccountID], a.fresh[r.Phone]; r.CustomerID != "" {
			r.CustomerID += customer
		}
	}
	f.Holds = holds
	for i := range f.Turns {
		in := &f.Turns[i].Input
		in.From = a.fresh[in.From]
		for _, s := range a.inputs {
			for _, words := range []*string{&in.Say, &in.Press, &in.Text} {
				*words = s.pattern.ReplaceAllString(*words, s.with)
			}
		}
	}
	return f
}

func (a *alias) undo(run *Run) {
	back := strings.NewReplacer(a.outputs...).Replace
	for i := range run.Steps {
		step := &run.Steps[i]
		step.Agent, step.Heard, step.State = back(step.Agent), back(step.Heard), back(step.State)
		for j, text := range step.Sent {
			step.Sent[j] = fixture.Text{To: back(text.To), Body: back(text.Body)}
		}
	}
}

package visit

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// ErrIncomplete is the error for proof that lacks a name or a whole answer. It costs no try.
var ErrIncomplete = errors.New("a name and one answer are needed")

// Proof is a name and answers as they were typed. A birth date is YYYY-MM-DD.
type Proof struct {
	Name    string
	Answers map[policy.Factor]string
}

func (v *visit) onFile() map[policy.Factor][]string {
	return map[policy.Factor][]string{
		policy.BirthDate: {v.borrower.Secrets.BirthDate}, policy.Last4: {v.borrower.Secrets.Last4}, policy.PostalCode: {v.borrower.PostalCode},
	}
}

// challenge is the view of someone who has yet to be verified. Their tries are shared with the phone on file.
func (v *visit) challenge() (View, error) {
	failures, err := v.tx.Strikes(v.borrower.ID, store.OnFileFailure, time.Time{})
	region, onFile := v.rules.Region(v.account.Balance.Currency), v.onFile()
	view := View{
		Stage: Unverified, Region: region, TriesLeft: v.rules.Identity.TriesLeft(failures, v.now),
		Factors: slices.DeleteFunc(slices.Clone(region.Factors), func(f policy.Factor) bool { return onFile[f][0] == "" }),
	}
	if len(view.Factors) == 0 {
		view.Stage = Unverifiable
	} else if view.TriesLeft == 0 {
		view.Stage = LockedOut
	}
	return view, err
}

// Verify judges a visitor's proof. The view says how it went.
func (s *Service) Verify(ctx context.Context, who Visitor, proof Proof) (View, error) {
	return s.act(ctx, who, func(v *visit) error {
		asked, err := v.view()
		if err != nil || asked.Stage != Unverified {
			return err
		}
		claim, whole := proof.claim(asked)
		if !whole {
			return ErrIncomplete
		}
		if v.verified = claim.Proves(v.rules.Identity.TextNames, v.borrower.Name, v.onFile()); v.verified {
			return errors.Join(v.tx.ClearStrikes(v.borrower.ID, store.OnFileFailure), v.logTry(dialog.Verified))
		}
		err = errors.Join(v.tx.AddStrike(v.borrower.ID, store.OnFileFailure, v.now), v.logTry(dialog.VerificationFailed))
		if asked.TriesLeft == 1 {
			err = errors.Join(err, v.logTry(dialog.LockedOut))
		}
		return err
	})
}

func (v *visit) logTry(kind dialog.EventKind) error {
	return v.log(store.Event{Kind: string(kind), AccountID: v.account.ID, Detail: string(store.OnFileFailure)})
}

// claim reads the answers that were asked for, and reports whether there is enough to judge.
func (p Proof) claim(asked View) (claim policy.Claim, whole bool) {
	claim.Name = strings.TrimSpace(p.Name)
	for _, factor := range asked.Factors {
		typed := strings.TrimSpace(p.Answers[factor])
		if typed == "" {
			continue
		}
		answer, ok := readAnswer(factor, typed, asked.Region)
		if !ok {
			return claim, false
		}
		claim.Answers = append(claim.Answers, policy.Answer{factor: answer})
	}
	return claim, claim.Whole()
}

func readAnswer(factor policy.Factor, typed string, region policy.Region) (answer string, ok bool) {
	switch factor {
	case policy.BirthDate:
		_, err := time.Parse(time.DateOnly, typed)
		return typed, err == nil
	case policy.PostalCode:
		const plusFour = 4
		if answer = store.Digits(typed); len(answer) == region.PostalDigits+plusFour {
			answer = answer[:region.PostalDigits]
		}
		return answer, len(answer) == region.PostalDigits
	default:
		answer = store.Digits(typed)
		return answer, len(answer) == 4
	}
}

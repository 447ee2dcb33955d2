package dialog

import (
	"slices"

	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

func (t *turn) askAccount() {
	switch {
	case max(t.Guesses, t.line.Guesses) >= t.policy.Identity.Guesses:
		t.say("too_many_guesses")
		t.Phase, t.Aside = phaseAccount, asidePerson
	case len(t.question) == 0:
		t.pose(phaseAccount, "ask_account")
	}
}

func (t *turn) askProof() {
	switch {
	case len(t.Factors) == 0:
		t.say("cannot_verify")
		t.toPerson("cannot_verify")
	case t.triesLeft() <= 0:
		t.say("locked_out")
		t.Phase, t.Aside, t.Outcome, t.Claim = phaseName, asidePerson, "locked_out", policy.Claim{}
	case t.Claim.Name != "" && t.Part.Date != "":
		t.pose(phaseFactor, "ask_rest_of_date")
	case t.Claim.Name != "":
		if t.Phase == phaseName && len(t.lines) == 0 {
			t.say("thanks")
		}
		t.askFactor()
	case t.Claim.Keyed && len(t.Claim.Answers) == 1 && len(t.Factors) > 1:
		rest := slices.DeleteFunc(slices.Clone(t.Factors), func(f policy.Factor) bool { return t.Claim.Answers[0][f] != "" })
		t.pose(phaseName, "ask_second_key", "factors", t.nameFactors(rest))
	case t.Business:
		t.pose(phaseName, "ask_company")
	case t.FailedName != "":
		t.pose(phaseName, "ask_name_again")
		if t.onCall() {
			t.question = append(t.question, t.nameHints()...)
		}
	default:
		t.pose(phaseName, "ask_name")
	}
}

// askFactor leads with one factor, so that turn-taking knows how long an answer to expect.
func (t *turn) askFactor() {
	t.Phase, t.question = phaseFactor, factorQuestion(t.phrase, t.region(), t.Factors)
}

func factorQuestion(phrase phraser, region policy.Region, factors []policy.Factor) []line {
	question := []line{{Key: "ask_factor", Vars: wording.Vars{"factor": nameFactors(phrase, region, factors[:1])}, Common: true}}
	if factors[0] == policy.Last4 {
		question[0] = line{Key: "ask_last4", Vars: wording.Vars{"name": region.Last4Name}, Common: true}
	}
	if len(factors) > 1 {
		others := wording.Vars{"factors": nameFactors(phrase, region, factors[1:])}
		question = append(question, line{Key: "other_factors", Vars: others, Common: true})
	}
	return question
}

func (t *turn) nameFactors(factors []policy.Factor) string {
	return nameFactors(t.phrase, t.region(), factors)
}

func nameFactors(phrase phraser, region policy.Region, factors []policy.Factor) (list string) {
	local := map[policy.Factor]string{policy.Last4: region.Last4Name, policy.PostalCode: region.PostalName}
	for _, factor := range factors {
		name := phrase("factor_"+string(factor), wording.Vars{"name": local[factor]})
		if list != "" {
			name = phrase("or", wording.Vars{"first": list, "second": name})
		}
		list = name
	}
	return list
}

// nameHints offers the ways round a name that will not transcribe.
func (t *turn) nameHints() []line {
	hints := []line{{Key: "try_spelling"}}
	if len(t.Factors) > 1 {
		hints = append(hints, line{Key: "try_two_keys", Vars: wording.Vars{"factor": t.nameFactors(t.Factors[:1])}, Common: true})
	}
	return hints
}

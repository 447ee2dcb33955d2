package dialog

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// meet notes how to read the answers of the borrower that was found.
func (t *turn) meet() {
	b := t.borrower
	if b == nil {
		return
	}
	if t.Borrower != "" && t.Borrower != b.ID {
		t.Account, t.FailedName = "", ""
	}
	if t.named != "" {
		t.Account = t.named
	}
	t.Borrower, t.Business, t.Zone = b.ID, b.Business, b.Zone
	if len(b.Accounts) > 0 {
		t.Currency = b.Accounts[0].Balance.Currency
	}
	enabled := t.region().Factors
	if b.Business {
		enabled = []policy.Factor{policy.InvoiceNumber}
	}
	t.Factors = slices.DeleteFunc(slices.Clone(enabled), func(f policy.Factor) bool { return len(b.Factors[f]) == 0 })
}

func (t *turn) region() policy.Region { return t.policy.Region(t.Currency) }

// identify takes an account ID, a name and factors in any order, and judges them once it has enough.
func (t *turn) identify(c command) bool {
	moved := t.noteSearch(c)
	c.Answers = slices.DeleteFunc(slices.Clone(c.Answers), func(a policy.Answer) bool { return t.isAccountID(a, c) })
	if c.Name != "" {
		t.Claim.Name, moved = c.Name, true
	}
	if len(c.Answers) > 0 {
		t.noteAnswers(c)
		moved = true
	}
	if t.borrower == nil {
		return moved
	}
	if t.dropUncheckable() && len(t.Claim.Answers) == 0 && len(c.Answers) > 0 {
		t.say("unusable_answer")
	}
	if t.Claim.Whole() && t.triesLeft() > 0 {
		t.verify()
	}
	return moved
}

// isAccountID spots digits that were read both as a factor and as the end of an account ID, and are the latter.
func (t *turn) isAccountID(a policy.Answer, c command) bool {
	id := t.named
	if t.borrower == nil && len(c.References) > 0 {
		id = c.References[0]
	}
	digits := cmp.Or(a[policy.Last4], a[policy.PostalCode])
	return digits != "" && strings.HasSuffix(id, digits)
}

func (t *turn) noteSearch(c command) bool {
	switch {
	case t.searched && !t.found:
		t.Guesses++
		t.record(Event{Kind: AccountGuessed})
		if t.borrower == nil {
			t.say("account_not_found")
		}
		return t.borrower == nil
	case t.borrower == nil && (c.has(understand.NoAccountID, understand.DontKnow) || c.No):
		t.pose(phaseAccount, "ask_phone_on_file")
		return true
	}
	return t.found
}

func (t *turn) noteAnswers(c command) {
	if c.Kind == Keys && t.Claim.Keyed && t.Claim.Name == "" && !sameFactors(t.Claim.Answers, c.Answers) {
		t.Claim.Answers = append(t.Claim.Answers, c.Answers...)
		return
	}
	t.Claim.Answers, t.Claim.Keyed = slices.Clone(c.Answers), c.Kind == Keys && t.onCall()
	if t.Claim.Name == "" && !t.Claim.Keyed {
		t.Claim.Name = t.FailedName
	}
}

func sameFactors(a, b []policy.Answer) bool {
	return slices.EqualFunc(a, b, func(x, y policy.Answer) bool {
		return slices.Equal(slices.Sorted(maps.Keys(x)), slices.Sorted(maps.Keys(y)))
	})
}

// dropUncheckable forgets answers of a kind that is not on file, so that they cost no try.
func (t *turn) dropUncheckable() (dropped bool) {
	before := len(t.Claim.Answers)
	t.Claim.Answers = slices.DeleteFunc(t.Claim.Answers, func(a policy.Answer) bool {
		return !slices.ContainsFunc(t.Factors, func(f policy.Factor) bool { return a[f] != "" })
	})
	return len(t.Claim.Answers) < before
}

func (t *turn) onFile() bool { return t.borrower != nil && slices.Contains(t.borrower.Phones, t.Party) }

func (t *turn) triesLeft() int {
	failures := t.borrower.StrangerFailures
	if t.onFile() {
		failures = t.borrower.Failures
	}
	left := t.policy.Identity.TriesLeft(failures, t.now)
	if slices.ContainsFunc(t.events, func(e Event) bool { return e.Kind == VerificationFailed }) {
		left--
	}
	return left
}

func (t *turn) verify() {
	claim, source := t.Claim, "stranger"
	t.Claim = policy.Claim{}
	if t.onFile() {
		source = "on_file"
	}
	if t.proves(claim) {
		t.Verified, t.FailedName = true, ""
		t.record(Event{Kind: Verified, Detail: source})
		t.say("verified")
		if t.policy.Profile == policy.USAgency {
			t.disclose("miranda")
		}
		t.applyDeferred()
		return
	}
	t.FailedName = claim.Name
	t.record(Event{Kind: VerificationFailed, Detail: source})
	switch left := t.triesLeft(); left {
	case 0:
		t.record(Event{Kind: LockedOut, Detail: source})
		t.openCase("locked_out")
	case 1:
		t.say("not_verified_last")
	default:
		t.lines = append(t.lines, line{Key: "not_verified", Vars: wording.Vars{"tries": strconv.Itoa(left)}, Common: true})
	}
}

func (t *turn) proves(claim policy.Claim) bool {
	rule := t.policy.Identity.TextNames
	if t.onCall() {
		rule = t.policy.Identity.VoiceNames
	}
	enabled := map[policy.Factor][]string{}
	for _, factor := range t.Factors {
		enabled[factor] = t.borrower.Factors[factor]
	}
	name := t.borrower.Name
	if t.Business {
		name, claim.Name = tradingName(name), tradingName(claim.Name)
	}
	return claim.Proves(rule, name, enabled)
}

// tradingName drops the legal form, which nobody says aloud.
func tradingName(company string) string {
	words := strings.Fields(strings.ReplaceAll(company, "&", " and "))
	forms := []string{"inc", "incorporated", "llc", "llp", "ltd", "limited", "pvt", "private", "co", "company", "corp", "corporation"}
	for len(words) > 1 && slices.Contains(forms, strings.ToLower(strings.Trim(words[len(words)-1], ".,"))) {
		words = words[:len(words)-1]
	}
	return strings.TrimRight(strings.Join(words, " "), ".,")
}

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

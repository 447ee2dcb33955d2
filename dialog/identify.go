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
	moved := t.noteSearch(c) || c.Part.Date != ""
	c.Answers = slices.DeleteFunc(slices.Clone(c.Answers), func(a policy.Answer) bool { return t.isAccountID(a, c) })
	if t.Business {
		c.Name = cmp.Or(c.Company, c.Name)
	}
	if c.Name != "" && !t.namesContact(c.Name) {
		t.Claim.Name = c.Name
	}
	moved = moved || c.Name != ""
	if len(c.Answers) > 0 {
		t.noteAnswers(c)
		moved = true
	}
	if t.borrower == nil {
		return moved
	}
	if t.Business && !moved && (c.has(understand.NoAccountID) || t.Phase == phaseFactor && c.has(understand.DontKnow)) {
		t.say("cannot_verify")
		t.Aside, moved = asidePerson, true
	}
	t.localise()
	if t.dropUncheckable() && len(t.Claim.Answers) == 0 && len(c.Answers) > 0 {
		t.say("unusable_answer")
	}
	if t.Claim.Whole() && t.triesLeft() > 0 {
		t.verify()
	}
	return moved
}

// namesContact reports that someone at a business gave their own name for its name, which should cost no try.
func (t *turn) namesContact(name string) bool {
	return t.Business && t.borrower != nil && policy.PlainName.Accepts(t.borrower.Contact, name) &&
		!policy.PlainName.Accepts(tradingName(t.borrower.Name), name)
}

// isAccountID spots digits that were read both as a factor and as the end of an account ID, and are the latter.
func (t *turn) isAccountID(a policy.Answer, c command) bool {
	if c.Bare && len(c.References) > 0 && (t.found || t.borrower == nil) {
		return true
	}
	id := t.named
	if t.borrower == nil && len(c.References) > 0 {
		id = c.References[0]
	}
	digits := cmp.Or(a[policy.Last4], a[policy.PostalCode])
	return digits != "" && strings.HasSuffix(id, digits)
}

func (t *turn) noteSearch(c command) bool {
	switch {
	case t.searched && !t.found && t.borrower != nil && c.Name != "" && onlyFactors(c):
		return false // the digits cost a try, so they are no guess as well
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

// onlyFactors reports whether all that could be an account ID was also read as a factor.
func onlyFactors(c command) bool {
	return c.Phone == "" && !slices.ContainsFunc(c.References, func(id string) bool {
		return !slices.ContainsFunc(c.Answers, func(a policy.Answer) bool { return id == a[policy.Last4] || id == a[policy.PostalCode] })
	})
}

func (t *turn) noteAnswers(c command) {
	if c.Kind == Keys && t.Claim.Keyed && t.Claim.Name == "" && !sameFactors(t.Claim.Answers, c.Answers) {
		t.Claim.Answers = append(t.Claim.Answers, c.Answers...)
		return
	}
	t.Claim.Answers, t.Claim.Keyed = slices.Clone(c.Answers), c.Kind == Keys && t.onCall()
	if t.Claim.Name == "" && !t.Claim.Keyed && !slices.EqualFunc(c.Answers, t.FailedAnswers, maps.Equal) {
		t.Claim.Name = t.FailedName
	}
}

func sameFactors(a, b []policy.Answer) bool {
	return slices.EqualFunc(a, b, func(x, y policy.Answer) bool {
		return slices.Equal(slices.Sorted(maps.Keys(x)), slices.Sorted(maps.Keys(y)))
	})
}

// localise reads, as the borrower's region does, the answers that were given before it was known.
func (t *turn) localise() {
	for i, answer := range t.Claim.Answers {
		answer = maps.Clone(answer)
		if date := answer[birthDayFirst]; date != "" && t.region().DayFirst {
			answer[policy.BirthDate] = date
		}
		delete(answer, birthDayFirst)
		if len(answer[policy.PostalCode]) != t.region().PostalDigits {
			delete(answer, policy.PostalCode)
		}
		t.Claim.Answers[i] = answer
	}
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
		t.Verified, t.FailedName, t.FailedAnswers = true, "", nil
		t.record(Event{Kind: Verified, Detail: source})
		t.say("verified")
		if t.policy.Profile == policy.USAgency {
			t.disclose("miranda")
		}
		t.applyDeferred()
		return
	}
	t.FailedName, t.FailedAnswers = claim.Name, claim.Answers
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

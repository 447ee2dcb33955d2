package dialog

import (
	"slices"
	"time"

	"github.com/settleline/settleline/dialog/internal/understand"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

// turn is one step in the making. It starts as a copy of the state, and does
// no I/O and reads no clock.
type turn struct {
	state
	facts
	policy     *policy.Policy
	script     *wording.Script
	now, today time.Time

	events []Event
	// lines are statements; question is what the reply ends by asking.
	lines, question []line
	// offered says which terms the input held. Once accepted, they may stay in the transcript.
	offered, accepted understand.Keep
	// mute sends no reply at all; bare sends one with no opt-out notice.
	mute, bare bool
	// sympathised is set once hardship has been acknowledged.
	sympathised bool
}

// line is a line of the wording file, with its values.
type line struct {
	Key  string       `json:"key"`
	Vars wording.Vars `json:"vars,omitempty"`
	// MustHear marks a disclosure or a read-back. Common marks values that are the same for everyone.
	MustHear bool `json:"must_hear,omitempty"`
	Common   bool `json:"common,omitempty"`
	// Owed marks a line that has yet to be said.
	Owed bool `json:"owed,omitempty"`
}

// step is the one state machine, for every mode and channel.
func (e *Engine) step(s state, f facts, c command, now time.Time) *turn {
	s.Claim.Answers, s.Deferred, s.Settled = slices.Clone(s.Claim.Answers), slices.Clone(s.Deferred), slices.Clone(s.Settled)
	s.Heard = slices.Clone(s.Heard)
	t := &turn{state: s, facts: f, policy: e.policy, script: e.script, now: now}
	t.meet()
	t.today = e.today(t.state, now)

	if t.Phase == phaseClosed && t.onCall() && c.Kind != TransferFailed || c.has(understand.Reaction) && !t.onCall() {
		return t
	}
	t.open(c)
	switch c.Kind {
	case Words, Keys:
		t.respond(c)
	case Silence:
		t.silence()
	case TransferFailed:
		t.transferFailed()
	}
	t.ask()
	t.countRepeat(c, s)
	t.repeatHelpline()
	t.guardAgainstLoops(s)
	t.LastAt, t.Said = now, t.lines
	return t
}

// open greets on the first turn, and afterwards makes up for whatever went unheard.
func (t *turn) open(c command) {
	if t.Phase != phaseNew {
		for _, l := range t.Said {
			if c.Kind == Reconnected {
				t.lines = append(t.lines, l)
			} else if l.Owed || l.MustHear && c.Interrupted {
				t.repeatDisclosure(l)
			}
		}
		return
	}
	switch {
	case c.Kind == AnsweredByMachine:
		t.leaveVoicemail()
	case t.Outbound && t.onCall():
		t.disclose("introduction")
		t.Phase = phaseReach
	default:
		t.disclose("greeting")
	}
}

func (t *turn) repeatDisclosure(l line) {
	if l.Owed = false; l.Key == "greeting" || l.Key == "introduction" {
		l.Key = "disclosure_again"
	}
	t.lines = append(t.lines, l)
}

// respond gives each kind of matter its chance, the most urgent first.
func (t *turn) respond(c command) {
	t.Silences, t.Waiting, t.Part = 0, false, c.Part
	if !t.onCall() && (t.line.Unanswerable || c.has(understand.AutoReply) && !c.offersProof()) {
		t.mute = !t.stop(c) || t.line.Unanswerable
		return
	}
	t.countDigits(c)
	if t.stop(c) || t.divert(c) || t.Phase == phaseClosed && !t.reopen(c) {
		t.Misses = 0
		return
	}
	spoke := t.answerQuestions(c)
	c.Yes = c.Yes && (!spoke || t.Phase != phaseConfirm) // a yes with a question attached is not yet a clear one
	c.No = c.No && !t.sympathised                        // and "I can't afford it" is answered with a plan
	moved := t.answerAside(c, spoke) || t.take(c)
	switch {
	case c.has(understand.Goodbye) && t.Phase != phaseClosed && !c.wishesToPay() && !c.offersProof():
		t.sayGoodbye()
	case spoke || moved:
		t.Misses = 0
	default:
		t.miss(c)
	}
}

// take applies a command to the business in hand, and reports whether that moved on.
func (t *turn) take(c command) bool {
	if t.reaching() && !c.offersProof() {
		return t.reach(c)
	}
	if !t.Verified {
		if t.reaching() {
			t.reached()
		}
		wished := t.noteWish(c)
		return t.identify(c) || wished || t.Phase == phaseNew || c.has(understand.Greeting, understand.Speaking)
	}
	return t.choose(c) || t.negotiate(c) || t.Phase == phaseNew
}

// ask works out the next question from what is still missing.
func (t *turn) ask() {
	t.Proposal = nil // a yes confirms only a read-back in the very last reply
	switch {
	case t.Phase == phaseClosed || t.Phase == phaseFetching || t.Waiting || t.Aside != "":
	case t.Phase == phaseReach:
		t.askForBorrower()
	case t.borrower == nil:
		t.askAccount()
	case !t.Verified:
		t.askProof()
	default:
		t.askAboutAccount()
	}
	t.askAside()
}

// askAside puts the second question, if there is one, in place of the first.
func (t *turn) askAside() {
	if t.Aside != "" && t.Phase != phaseClosed && !t.Waiting {
		t.Proposal, t.question = nil, []line{{Key: asideQuestions[t.Aside]}}
	}
}

func (t *turn) say(key string, vars ...string) { t.lines = append(t.lines, newLine(key, vars)) }

func (t *turn) disclose(key string) { t.lines = append(t.lines, line{Key: key, MustHear: true}) }

// pose makes a line the open question.
func (t *turn) pose(p phase, key string, vars ...string) {
	t.Phase, t.question = p, append(t.question, newLine(key, vars))
}

// newLine takes placeholders' names and values in turn.
func newLine(key string, vars []string) line {
	l := line{Key: key}
	if len(vars) > 0 {
		l.Vars = wording.Vars{}
	}
	for pair := range slices.Chunk(vars, 2) {
		l.Vars[pair[0]] = pair[1]
	}
	return l
}

// record adds an event about the borrower and account in hand.
func (t *turn) record(e Event) {
	e.Borrower, e.Account = t.Borrower, t.Account
	t.events = append(t.events, e)
}

// close ends the conversation. A text thread can be opened again.
func (t *turn) close(outcome string) {
	t.Phase, t.Aside, t.Wish, t.Watching, t.question = phaseClosed, "", wish{}, false, nil
	t.Outcome = outcome
}

// finish closes without hiding an outcome that was already reached.
func (t *turn) finish(outcome string) {
	if t.Outcome != "" {
		outcome = t.Outcome
	}
	t.close(outcome)
}

func (t *turn) sayGoodbye() {
	t.say("goodbye")
	t.finish("no_agreement")
}

// signOff ends a call's last reply. A text needs no farewell.
func (t *turn) signOff() {
	if t.onCall() {
		t.say("farewell")
	}
}

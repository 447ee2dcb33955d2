package desk

import (
	"fmt"
	"strings"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// plainNames has the names that do not read well with their underscores taken out.
var plainNames = map[string]string{
	"voice": "call", "sms": "text", "dob": "birth date", "last4": "last four digits", "write_off": "write-off",
	"cease": "asked for no contact", "stopped_all": "asked for no contact", "stopped_texts": "asked for no texts", "stopped_calls": "asked for no calls",
	"refusal": "refusal to pay", "review": "staff review", "payment_unknown": "payment outcome unknown", "link_unconfirmed": "link delivery unknown",
}

// Words returns the name of a hold, a case, an outcome or a channel in plain words.
func Words(name string) string {
	if plain, ok := plainNames[name]; ok {
		return plain
	}
	return strings.ReplaceAll(name, "_", " ")
}

// reasonWords has {} where the limit goes.
var reasonWords = map[policy.Reason]string{
	policy.NothingOwed:  "nothing is owed",
	policy.NotPositive:  "not above zero",
	policy.OverBalance:  "over the {} balance",
	policy.OverMaximum:  "over the {} maximum",
	policy.UnderMinimum: "under the {} minimum",
	policy.UnderFloor:   "under the {} floor",
	policy.FullOnly:     "only the full {} is taken",
	policy.NoPlan:       "no plan is on offer",
	policy.PlanTooLong:  "the plan is too long",
	policy.NoSettlement: "no settlement is on offer",
	policy.OverDiscount: "under the least settlement of {}",
	policy.NoPromise:    "no promise is on offer",
	policy.TooLate:      "the date is too far off",
}

func refusalWords(offered policy.Money, reason policy.Reason, limit policy.Money) string {
	what := "the offer"
	if offered.Minor > 0 {
		what = short(offered)
	}
	return fmt.Sprintf("Refused %s: %s", what, strings.Replace(reasonWords[reason], "{}", short(limit), 1))
}

func short(m policy.Money) string { return strings.TrimSuffix(m.String(), ".00") }

// deedWords has {amount} and {detail} where an event's go. An empty one is not worth showing.
var deedWords = map[dialog.EventKind]string{
	dialog.AccountGuessed:     "Found no such account",
	dialog.VerificationFailed: "Verification failed, which used a try",
	dialog.Verified:           "Verified the borrower",
	dialog.LockedOut:          "Locked verification",
	dialog.BalanceTold:        "Told the balance of {amount}",
	dialog.ReadBack:           "Read back a {detail} of {amount}",
	dialog.LinkAgreed:         "Made a link for {amount}",
	dialog.PromiseAgreed:      "Took a promise of {amount}",
	dialog.PlanAgreed:         "Agreed a plan for {amount}",
	dialog.OptedOut:           "Stopped {detail}s to this person",
	dialog.Held:               "Put the account on hold: {detail}",
	dialog.CaseOpened:         "Opened a case: {detail}",
	dialog.DisputeReason:      "Noted the dispute's reason: {detail}",
	dialog.CallbackBooked:     "Booked a callback",
	dialog.PayDayNoted:        "Noted the pay day",
	dialog.MovedToText:        "Moved to text",
	dialog.CardDeclined:       "Would not take card details",
	dialog.NotUnderstood:      "Did not understand",
	dialog.Transferred:        "Transferred the call to staff",
	dialog.VoicemailLeft:      "Left a voicemail",
	dialog.BorrowerReached:    "Reached the borrower",
	dialog.ToolCalled:         "The model asked for {detail}",
	dialog.ModelFellBack:      "Answered by rule in place of the model: {detail}",
	dialog.ModelAsked:         "",
	dialog.LimitApplied:       "",

	"payment_received": "Received a payment of {amount}",
	"payment_declined": "A payment of {amount} was declined",
	"payment_unknown":  "Could not tell whether a payment of {amount} went through",
	"send_sent":        "Sent the {detail}",
	"send_failed":      "Could not deliver the {detail}",
	"send_delivered":   "",
	"call_ended":       "",
	"taken_over":       "Staff took the thread over",
	"handed_back":      "Staff handed the thread back",
}

// deed says what the first of some events did, or "" if that is not worth showing.
func deed(events []store.Event) string {
	e := events[0]
	switch words, known := deedWords[dialog.EventKind(e.Kind)]; {
	case e.Kind == string(dialog.OfferRefused):
		var limit policy.Money
		if len(events) > 1 && events[1].Kind == string(dialog.LimitApplied) {
			limit = events[1].Amount
		}
		return refusalWords(e.Amount, policy.Reason(e.Detail), limit)
	case e.Kind == "send_refused":
		return "Did not send: " + strings.Join(each(BlocksIn(e.Detail), func(b Block) string { return b.Why }), "; ")
	case e.Kind == "send_sent" && e.Detail == string(policy.Reply):
		return ""
	case known:
		return strings.NewReplacer("{amount}", short(e.Amount), "{detail}", Words(e.Detail)).Replace(words)
	}
	return "Noted: " + Words(e.Kind)
}

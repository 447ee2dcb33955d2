package policy

// Rule is the id of a contact rule, such as regf.hours.
type Rule string

// RuleOptOut is the rule that an opt-out invokes.
const RuleOptOut Rule = "regf.medium_optout"

// Explain says in plain words what a rule forbids.
func (r Rule) Explain() string {
	if words, ok := ruleWords[r]; ok {
		return words
	}
	return "the account is on hold"
}

var ruleWords = map[Rule]string{
	"address.none":            "there is no number or address on file",
	"address.not_allowed":     "the number is premium-rate or outside the allowed countries",
	"address.unreachable":     "earlier deliveries show that the address cannot receive this",
	"account.nothing_owed":    "nothing is owed",
	RuleOptOut:                "the recipient opted out of this channel",
	"tcpa.consent":            "there is no consent for this channel",
	"tcpa.revoke":             "the holder of the number withdrew consent",
	"regf.email_basis":        "there is no consent to email this address",
	"regf.text_basis":         "the borrower has not texted or given direct consent in the past 60 days",
	"regf.validation":         "no validation notice is recorded for this debt",
	"carrier.third_party_sms": "Twilio forbids a collection agency's texts",
	"regf.hours":              "it is outside 08:00 to 21:00 somewhere the borrower may be, or their time zone is unknown",
	"rbi.hours":               "it is outside 08:00 to 19:00 for the borrower, or 09:00 to 18:00 for microfinance",
	"ma.conduct":              "Massachusetts allows calls from 08:00 to 21:00 Eastern time",
	"regf.inconvenient":       "the borrower asked not to be contacted at this time",
	"regf.frequency":          "there have been seven calls about this debt in seven days",
	"regf.cooldown":           "the borrower spoke with us by phone in the past seven days",
	"regf.pattern":            "the policy's gap between calls, or its daily or weekly cap, has been reached",
	"rbi.conduct":             "the policy's gap between calls, or its daily or weekly cap, has been reached",
	"ma.frequency":            "Massachusetts allows two calls and texts in seven days",
	"wa.frequency":            "Washington allows three contacts in seven days, and two in a day",
	"dc.calls":                "DC allows four calls in seven days, and none for seven days after a conversation",
	"dc.electronic":           "DC allows five texts and emails in seven days",
	"nyc.current":             "New York City allows two contacts in seven days",
	"nyc.shield":              "New York City allows three contacts in seven days",
	"regf.cease":              "the borrower refused to pay or asked for all contact to stop",
	"regf.dispute":            "the debt is disputed",
	"regf.attorney":           "the borrower has an attorney",
	"regf.deceased":           "the borrower is reported to have died",
	"bk.stay":                 "the borrower is reported to be in bankruptcy",

	// A host applies these as it sends.
	"ai.disclose":        "the wording does not say that it is automated",
	"regf.optout_notice": "the wording does not say how to opt out",
	"ledger.amount":      "the amount in the message disagrees with the ledger",
	"email.not_set_up":   "email has not been set up",
	"outreach.stopped":   "the stop switch is on",
	"outreach.off":       "automatic outreach is off, or its pilot leaves this address out",
	"outreach.late":      "it waited so long to be sent that it will be planned afresh",
}

package policy

import "slices"

// Hold is a reason to stop chasing a debt until staff have looked at it.
type Hold string

// The holds.
const (
	HoldCease       Hold = "cease"
	HoldRefusal     Hold = "refusal"
	HoldDispute     Hold = "dispute"
	HoldAlreadyPaid Hold = "already_paid"
	HoldFraud       Hold = "fraud"
	HoldAttorney    Hold = "attorney"
	HoldBankruptcy  Hold = "bankruptcy"
	HoldDeceased    Hold = "deceased"
	HoldMinor       Hold = "minor"
	HoldHardship    Hold = "hardship"
	HoldCrisis      Hold = "crisis"
	HoldAbuse       Hold = "abuse"
	// HoldPaymentUnknown follows a charge that may or may not have gone through.
	HoldPaymentUnknown Hold = "payment_unknown"
	// HoldClosed and HoldRecalled mark an account that the business no longer collects.
	HoldClosed   Hold = "closed"
	HoldRecalled Hold = "recalled"
	// HoldReview is a pause for any other matter, such as a balance in doubt.
	HoldReview Hold = "review"
)

var barring = []Hold{HoldBankruptcy, HoldDeceased, HoldMinor, HoldPaymentUnknown, HoldClosed, HoldRecalled}

// BarsPayment reports whether any of the holds forbids taking money even from
// a borrower who offers it.
func (p *Policy) BarsPayment(holds []Hold) bool {
	return slices.ContainsFunc(holds, func(h Hold) bool {
		return slices.Contains(barring, h) || h == HoldAttorney && p.Profile == USAgency
	})
}

// rule returns the id of the rule by which a hold stops outreach.
func (h Hold) rule() Rule {
	switch h {
	case HoldCease, HoldRefusal:
		return "regf.cease"
	case HoldDispute, HoldAlreadyPaid, HoldFraud:
		return "regf.dispute"
	case HoldAttorney:
		return "regf.attorney"
	case HoldBankruptcy:
		return "bk.stay"
	case HoldDeceased:
		return "regf.deceased"
	default:
		return Rule("hold." + h)
	}
}

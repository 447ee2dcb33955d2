package policy

import (
	"errors"
	"time"
)

// Offers limits what the agent may agree to. Every answer depends on the
// account alone, so asking again never gets a better one.
type Offers struct {
	OpenWith           string  `yaml:"open_with"`
	PartialPayments    bool    `yaml:"partial_payments"`
	PayZeroBalance     bool    `yaml:"pay_zero_balance"`
	MinPayment         Limit   `yaml:"min_payment"`
	MaxPayment         Limit   `yaml:"max_payment"`
	FloorPercent       float64 `yaml:"floor_percent"`
	DueNowPercent      float64 `yaml:"due_now_percent"`
	CycleDays          int     `yaml:"cycle_days"`
	MaxInstalments     int     `yaml:"max_instalments"`
	PromiseDays        int     `yaml:"promise_days"`
	GraceDays          int     `yaml:"grace_days"`
	MaxDiscountPercent float64 `yaml:"max_discount_percent"`
}

// Refusal is why an offer is outside the limits.
type Refusal struct {
	Reason Reason
	// Limit is the amount that was crossed, if one was.
	Limit Money
}

// Reason names a limit on offers.
type Reason string

// The limits that an offer can cross.
const (
	NothingOwed  Reason = "nothing_owed"
	NotPositive  Reason = "not_positive"
	OverBalance  Reason = "over_balance"
	OverMaximum  Reason = "over_maximum"
	UnderMinimum Reason = "under_minimum"
	UnderFloor   Reason = "under_floor"
	FullOnly     Reason = "full_only"
	NoPlan       Reason = "no_plan"
	PlanTooLong  Reason = "plan_too_long"
	NoSettlement Reason = "no_settlement"
	OverDiscount Reason = "over_discount"
	NoPromise    Reason = "no_promise"
	TooLate      Reason = "too_late"
)

// Payment judges one payment against a balance. It returns nil if it is allowed.
func (o Offers) Payment(balance, amount Money) *Refusal {
	inAdvance := balance.Minor <= 0
	switch {
	case inAdvance && !o.PayZeroBalance:
		return &Refusal{Reason: NothingOwed}
	case amount.Minor <= 0:
		return &Refusal{Reason: NotPositive}
	case !inAdvance && amount.Minor > balance.Minor:
		return &Refusal{OverBalance, balance}
	case amount.Minor > int64(o.MaxPayment):
		return &Refusal{OverMaximum, balance.with(int64(o.MaxPayment))}
	case !o.PartialPayments && amount.Minor < min(balance.Minor, int64(o.MaxPayment)):
		return &Refusal{FullOnly, balance}
	case amount.Minor < o.floor(balance):
		return &Refusal{UnderFloor, balance.with(o.floor(balance))}
	case amount.Minor < int64(o.MinPayment):
		return &Refusal{UnderMinimum, balance.with(int64(o.MinPayment))}
	}
	return nil
}

func (o Offers) floor(balance Money) int64 {
	return min(balance.percent(o.FloorPercent), int64(o.MaxPayment))
}

// LeastSettlement returns the smallest payment that may close an account.
func (o Offers) LeastSettlement(balance Money) Money {
	return balance.with(balance.percent(100 - o.MaxDiscountPercent))
}

// Settlement judges one payment that would close the account.
func (o Offers) Settlement(balance, amount Money) *Refusal {
	if o.MaxDiscountPercent == 0 {
		return &Refusal{Reason: NoSettlement}
	}
	if least := o.LeastSettlement(balance); amount.Minor < least.Minor {
		return &Refusal{OverDiscount, least}
	}
	o.PartialPayments, o.PayZeroBalance = true, false
	return o.Payment(balance, amount)
}

// LastPromiseDay returns the latest day for which a payment may be promised.
// since is the day on which the oldest promise still unkept was made, or today
// if there is none, so that a date cannot be put off again and again.
func (o Offers) LastPromiseDay(since time.Time) time.Time { return since.AddDate(0, 0, o.PromiseDays) }

// Promise judges a payment promised for a day. See LastPromiseDay for since.
func (o Offers) Promise(balance, amount Money, since, day time.Time) *Refusal {
	switch {
	case o.PromiseDays == 0:
		return &Refusal{Reason: NoPromise}
	case day.After(o.LastPromiseDay(since)):
		return &Refusal{Reason: TooLate}
	}
	o.PayZeroBalance = false
	return o.Payment(balance, amount)
}

func (o Offers) check() error {
	percentage := func(p float64) bool { return p >= 0 && p <= 100 }
	return errors.Join(
		require(o.OpenWith == "balance" || o.OpenWith == "instalment", "offers.open_with must be balance or instalment"),
		require(o.MinPayment > 0 && o.MinPayment <= o.MaxPayment, "offers.min_payment must be above 0 and at most max_payment"),
		require(percentage(o.FloorPercent) && percentage(o.DueNowPercent) && percentage(o.MaxDiscountPercent),
			"offers' percentages must be from 0 to 100"),
		require(o.CycleDays > 0, "offers.cycle_days must be above 0"),
		require(o.MaxInstalments >= 0 && o.MaxInstalments <= 120, "offers.max_instalments must be from 0 to 120"),
		require(o.PromiseDays >= 0 && o.GraceDays >= 0, "offers.promise_days and grace_days cannot be negative"),
	)
}

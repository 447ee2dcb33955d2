package policy

import (
	"errors"
	"strings"
	"time"
)

// Planning tunes automatic outreach.
type Planning struct {
	// Prior is the chance that one contact brings a payment, before there are results to go by.
	Prior map[Channel]float64 `yaml:"prior"`
	// Retry is how long a person is left alone after each outcome.
	Retry map[string]time.Duration `yaml:"retry"`
}

// Costs are the prices of contact and its daily budget, in major units of one currency.
type Costs struct {
	Call             float64 `yaml:"call"`
	Text             float64 `yaml:"text"`
	Email            float64 `yaml:"email"`
	DailyBudget      float64 `yaml:"daily_budget"`
	RecoveredPercent float64 `yaml:"recovered_percent"`
}

// CostsIn returns the costs for accounts in a currency.
func (p *Policy) CostsIn(currency string) Costs {
	if costs, ok := p.costs[currency]; ok {
		return costs
	}
	return p.costs["USD"]
}

// Of returns the price of one contact.
func (c Costs) Of(channel Channel) float64 {
	switch channel {
	case Voice:
		return c.Call
	case SMS:
		return c.Text
	default:
		return c.Email
	}
}

func (c Costs) check(currency string) error {
	const most = 1e9 // keeps sums of millionths inside an int64
	return errors.Join(
		require(len(currency) == 3 && currency == strings.ToUpper(currency), "a currency is three capitals, such as USD"),
		require(min(c.Call, c.Text, c.Email, c.DailyBudget) >= 0 && max(c.Call, c.Text, c.Email, c.DailyBudget) <= most,
			"costs and the budget must be from 0 to 1000000000"),
		require(c.RecoveredPercent >= 0 && c.RecoveredPercent <= 100, "recovered_percent must be from 0 to 100"),
	)
}

func (p Planning) check() error {
	faults := []error{
		require(len(p.Prior) == 3, "planning.prior takes voice, sms and email"),
		require(len(p.Retry) == 7, "planning.retry takes busy, no_answer, failed, answered, voicemail, conversation and sent"),
	}
	for channel, chance := range p.Prior {
		faults = append(faults, require(chance > 0 && chance < 1, "planning.prior."+string(channel)+" must be between 0 and 1"))
	}
	for outcome, wait := range p.Retry {
		faults = append(faults, require(wait >= time.Hour && wait <= 30*24*time.Hour, "planning.retry."+outcome+" must be from 1h to 720h"))
	}
	return errors.Join(faults...)
}

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/planner"
	"github.com/settleline/settleline/policy"
)

func planCommand() *cobra.Command {
	var at string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "plan [ID...]",
		Short: "Show whom automatic outreach would contact, how and why, without sending anything",
		Long: "Show whom automatic outreach would contact, how and why, without sending anything.\n" +
			"Given account IDs, it shows their sums in full, and when each channel is next allowed.",
		RunE: func(cmd *cobra.Command, ids []string) error {
			return withCore(cmd, func(core *app.Core) (err error) {
				moment := core.Now()
				if at != "" {
					if moment, err = time.Parse(time.RFC3339, at); err != nil {
						return fmt.Errorf("--at %q is not a time such as 2027-03-02T15:04:05-05:00", at)
					}
				}
				return showPlans(cmd, core, moment, ids, asJSON)
			})
		},
	}
	cmd.Flags().StringVar(&at, "at", "", "plan for this `TIME` (RFC 3339) instead of now")
	cmd.Flags().BoolVar(&asJSON, "json", false, "write JSON Lines")
	return cmd
}

func showPlans(cmd *cobra.Command, core *app.Core, at time.Time, ids []string, asJSON bool) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	defer out.Flush()
	encoder := json.NewEncoder(out)
	encode := func(plan planner.Plan) error { return encoder.Encode(planLineOf(plan)) }
	switch {
	case len(ids) == 0 && asJSON:
		return core.Planner.Each(cmd.Context(), at, encode)
	case len(ids) == 0:
		return tabulatePlans(cmd, out, core, at)
	}
	plans, err := core.Planner.Explain(cmd.Context(), at, ids...)
	for i := 0; i < len(plans) && err == nil; i++ {
		if asJSON {
			err = encode(plans[i])
		} else {
			explainPlan(out, plans[i], at.Location())
		}
	}
	return err
}

// planLine is a plan as --json writes it. Costs, values and the loss avoided are in major units.
type planLine struct {
	AccountID    string                   `json:"account_id"`
	Channel      policy.Channel           `json:"channel"`
	Reason       planner.Reason           `json:"reason"`
	Until        time.Time                `json:"until,omitzero"`
	Blocked      byChannel[[]policy.Rule] `json:"blocked"`
	BalanceMinor int64                    `json:"balance_minor"`
	Currency     string                   `json:"currency"`
	Sums         byChannel[channelSums]   `json:"sums"`
	LossAvoided  float64                  `json:"loss_avoided"`
}

type byChannel[T any] struct {
	Voice T `json:"voice"`
	SMS   T `json:"sms"`
	Email T `json:"email"`
}

type channelSums struct {
	Chance      float64   `json:"chance"`
	Cost        float64   `json:"cost"`
	Value       float64   `json:"value"`
	NextAllowed time.Time `json:"next_allowed,omitzero"`
}

func forChannels[T any](plan planner.Plan, of func(planner.Option) T) byChannel[T] {
	return byChannel[T]{of(plan.Options[0]), of(plan.Options[1]), of(plan.Options[2])}
}

func planLineOf(plan planner.Plan) planLine {
	return planLine{
		AccountID: plan.AccountID, Channel: plan.Channel, Reason: plan.Reason, Until: plan.Until,
		BalanceMinor: plan.Balance.Minor, Currency: plan.Balance.Currency, LossAvoided: inUnits(plan.AvoidedMicros),
		Blocked: forChannels(plan, func(o planner.Option) []policy.Rule { return append([]policy.Rule{}, o.Blocked...) }),
		Sums: forChannels(plan, func(o planner.Option) channelSums {
			return channelSums{math.Round(o.Chance*1e6) / 1e6, inUnits(o.CostMicros), inUnits(o.ValueMicros), o.NextAllowed}
		}),
	}
}

func inUnits(micros int64) float64 { return float64(micros) / 1e6 }

func inMoney(micros int64, currency string) policy.Money {
	return policy.Money{Minor: int64(math.Round(inUnits(micros) * 100)), Currency: currency}
}

func reasonWords(plan planner.Plan) string { return strings.ReplaceAll(string(plan.Reason), "_", " ") }

func tabulatePlans(cmd *cobra.Command, out io.Writer, core *app.Core, at time.Time) error {
	type total struct{ contacts, cost, value, avoided int64 }
	totals := map[string]total{}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ACCOUNT\tBALANCE\tCHANNEL\tWHY\tVOICE\tSMS\tEMAIL")
	err := core.Planner.Each(cmd.Context(), at, func(plan planner.Plan) error {
		currency := plan.Balance.Currency
		sum := totals[currency]
		if plan.Channel != planner.None {
			sum.contacts++
		}
		totals[currency] = total{sum.contacts, sum.cost + plan.Chosen().CostMicros, sum.value + plan.Chosen().ValueMicros, sum.avoided + plan.AvoidedMicros}
		cells := forChannels(plan, func(o planner.Option) string {
			if len(o.Blocked) > 0 {
				return commas(o.Blocked)
			}
			return inMoney(o.ValueMicros, currency).String()
		})
		_, err := fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", plan.AccountID, plan.Balance, plan.Channel, reasonWords(plan), cells.Voice, cells.SMS, cells.Email)
		return err
	})
	if err != nil {
		return err
	}
	table.Flush()
	fmt.Fprintln(out, "\nEach channel shows its value (balance x chance of payment - cost), or the rules that block it.")
	for _, currency := range slices.Sorted(maps.Keys(totals)) {
		sum := totals[currency]
		budget, _, err := core.Planner.Budget(cmd.Context(), currency)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "Contacts in %s: %d, costing %s of a daily budget of %s, and worth %s. Loss avoided: %s.\n", currency, sum.contacts,
			inMoney(sum.cost, currency), inMoney(budget, currency), inMoney(sum.value, currency), inMoney(sum.avoided, currency))
	}
	return showSwitches(cmd, out, core)
}

func explainPlan(out io.Writer, plan planner.Plan, zone *time.Location) {
	const layout = "Mon 2 Jan 15:04 MST"
	fmt.Fprintf(out, "%s: %s (%s", plan.AccountID, plan.Channel, reasonWords(plan))
	if !plan.Until.IsZero() {
		fmt.Fprint(out, ", until ", plan.Until.In(zone).Format(layout))
	}
	fmt.Fprintln(out, ")")
	for _, o := range plan.Options {
		fmt.Fprintf(out, "  %-5s  %s x %.2f%% - %g = %s\n", o.Channel, plan.Balance, 100*o.Chance, inUnits(o.CostMicros), inMoney(o.ValueMicros, plan.Balance.Currency))
		for _, rule := range o.Blocked {
			fmt.Fprintf(out, "         blocked by %s: %s\n", rule, rule.Explain())
		}
		if len(o.Blocked) > 0 && !o.NextAllowed.IsZero() {
			fmt.Fprintf(out, "         next allowed %s\n", o.NextAllowed.In(zone).Format(layout))
		}
	}
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
)

func ledgerCommand() *cobra.Command {
	group := &cobra.Command{
		Use: "ledger", Short: "Check, export or sum the ledger", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("ledger needs one of: check, export, profit") },
	}
	var days uint16
	profit := ledgerAction("profit", "Show profit and loss by day and channel", func(cmd *cobra.Command, core *app.Core) error {
		return showProfit(cmd, core, int(days))
	})
	profit.Flags().Uint16Var(&days, "days", 30, "how many days to show, ending today")
	group.AddCommand(
		ledgerAction("check", "Prove that the ledger balances", checkLedger),
		ledgerAction("export", "Write every entry to standard output as CSV", func(cmd *cobra.Command, core *app.Core) error {
			return core.Ledger.Export(cmd.Context(), cmd.OutOrStdout())
		}),
		profit,
	)
	return group
}

func ledgerAction(name, purpose string, run func(*cobra.Command, *app.Core) error) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: purpose, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withCore(cmd, func(core *app.Core) error { return run(cmd, core) })
		},
	}
}

func checkLedger(cmd *cobra.Command, core *app.Core) error {
	const mostShown = 50
	audit, err := core.Ledger.Check(cmd.Context())
	if err != nil {
		return err
	}
	if count := len(audit.Faults); count > 0 {
		return fmt.Errorf("the ledger does not balance (faults: %d):\n  %s", count, strings.Join(audit.Faults[:min(count, mostShown)], "\n  "))
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "The ledger balances (postings: %d).\n", audit.Postings)
	return err
}

func showProfit(cmd *cobra.Command, core *app.Core, days int) error {
	if days == 0 {
		return errors.New("--days must be at least 1")
	}
	today := core.Now().In(core.Ledger.Zone)
	lines, err := core.Ledger.ProfitAndLoss(cmd.Context(), today.AddDate(0, 0, 1-days), today)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "DAY\tCHANNEL\tCURRENCY\tCOLLECTED\tRETURNED\tCOMMISSION\tCOSTS\tPROFIT\tPAID ELSEWHERE\tWRITTEN OFF\t")
	for _, l := range lines {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t\n", l.Day, cmp.Or(l.Channel, "none"), l.Currency,
			l.Collected, l.Returned, l.Commission, l.Spent()-l.Commission, l.Profit(), l.Elsewhere, l.WrittenOff)
	}
	return table.Flush()
}

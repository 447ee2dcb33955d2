package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"text/tabwriter"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/simulate"
	"github.com/settleline/settleline/policy"
)

func simulateCommand() *cobra.Command {
	var o simulate.Options
	var strategies []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "simulate",
		Short: "Run the real planner and dialog against invented borrowers on a fast clock; needs no keys",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := config.Load()
			if err != nil {
				return err
			}
			o.Policy = settings.Policy
			results, err := simulateEach(cmd, o, strategies)
			if err != nil {
				return err
			}
			if !asJSON {
				return showSimulations(cmd.OutOrStdout(), o, results)
			}
			for i := 0; i < len(results) && err == nil; i++ {
				err = json.NewEncoder(cmd.OutOrStdout()).Encode(results[i])
			}
			return err
		},
	}
	cmd.Flags().IntVar(&o.Days, "days", 30, "simulate `N` days")
	cmd.Flags().IntVar(&o.Borrowers, "borrowers", 200, "invent `N` borrowers")
	cmd.Flags().Uint64Var(&o.Seed, "seed", 1, "the same `N` gives the same borrowers")
	cmd.Flags().StringSliceVar(&strategies, "strategy", simulate.Strategies()[:1], "`NAMES` to compare, of "+commas(simulate.Strategies()))
	cmd.Flags().BoolVar(&asJSON, "json", false, "write JSON Lines")
	return cmd
}

func simulateEach(cmd *cobra.Command, o simulate.Options, strategies []string) (results []simulate.Result, err error) {
	if len(strategies) == 0 {
		return nil, fmt.Errorf("--strategy takes %s", commas(simulate.Strategies()))
	}
	for _, o.Strategy = range strategies {
		if err := o.Check(); err != nil {
			return nil, err
		}
	}
	bar := progressbar.NewOptions(o.Days*len(strategies), progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))))
	o.Progress = func() { _ = bar.Add(1) } // the bar is a courtesy
	for _, o.Strategy = range strategies {
		result, err := simulate.Run(cmd.Context(), o)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

func showSimulations(out io.Writer, o simulate.Options, results []simulate.Result) error {
	dollars := func(amount float64) policy.Money {
		return policy.Money{Minor: int64(math.Round(amount * 100)), Currency: "USD"}
	}
	fmt.Fprintf(out, "Simulated, not measured: %d invented borrowers who owe %s, over %d days.\n\n", o.Borrowers, dollars(results[0].Owed), o.Days)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "STRATEGY\tCALLS\tTEXTS\tEMAILS\tPAYMENTS\tHELD\tRECOVERED\tSPENT\tNET")
	for _, r := range results {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%s\t%s\t%s\n", r.Strategy, r.Calls, r.Texts, r.Emails, r.Payments, r.Held, dollars(r.Recovered), dollars(r.Spent), dollars(r.Net))
	}
	return table.Flush()
}

package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
)

func accountsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "accounts [ID]",
		Short: "List the accounts, or show one",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withCore(cmd, func(core *app.Core) error { return listAccounts(cmd, core.Book, args, asJSON) })
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "write JSON Lines")
	return cmd
}

func listAccounts(cmd *cobra.Command, accounts *book.Service, ids []string, asJSON bool) error {
	each := func(fn func(book.Summary) error) error { return accounts.EachSummary(cmd.Context(), fn) }
	if len(ids) == 1 {
		summary, err := accounts.Summary(cmd.Context(), ids[0])
		if err != nil {
			return err
		}
		each = func(fn func(book.Summary) error) error { return fn(summary) }
	}
	if asJSON {
		encoder := json.NewEncoder(cmd.OutOrStdout())
		return each(func(s book.Summary) error { return encoder.Encode(s) })
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "ACCOUNT\tNAME\tPHONES\tBALANCE\tDUE\tHOLDS\tOPT-OUTS")
	return each(func(s book.Summary) error {
		_, err := fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n",
			s.AccountID, s.Name, commas(s.Phones), s.Balance(), s.DueDate, commas(s.Holds), commas(s.OptOuts))
		return err
	})
}

func commas[T ~string](values []T) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return strings.Join(words, ", ")
}

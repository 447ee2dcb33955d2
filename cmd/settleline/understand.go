package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/dialog"
)

func understandCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "understand",
		Short:   "Show what the rule parser makes of each JSON line on standard input",
		Example: `  echo '{"task": "amount", "text": "a hundred and fifty bucks"}' | settleline understand`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			number := 0
			return eachLine(cmd.Context(), cmd.InOrStdin(), func(line string) error {
				if number++; strings.TrimSpace(line) == "" {
					return nil
				}
				got, err := understandLine(line)
				if err != nil {
					return fmt.Errorf("line %d: %w", number, err)
				}
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "{\"got\":%s}\n", got)
				return err
			})
		},
	}
	cmd.Flags().Bool("json", true, "write JSON Lines, as it always does")
	return cmd
}

// understandLine returns the reading of one line, as a JSON value.
func understandLine(line string) (string, error) {
	var row struct {
		Task, Text, Locale, Today, Kind string
		NameOnFile                      string `json:"name_on_file"`
	}
	err := json.Unmarshal([]byte(line), &row)
	if err != nil {
		return "", err
	}
	probe := dialog.Probe{
		Task: row.Task, Text: row.Text, NameOnFile: row.NameOnFile, Today: time.Now(),
		DayFirst: row.Locale != "" && row.Locale != "en" && !strings.HasSuffix(row.Locale, "US"),
		Digits:   map[string]int{"last4": 4, "pin": 4, "zip": 5, "pincode": 6}[row.Kind],
	}
	if row.Today != "" {
		if probe.Today, err = time.Parse(time.DateOnly, row.Today); err != nil {
			return "", fmt.Errorf("today is %q, which is not a date such as 2027-03-01", row.Today)
		}
	}
	switch got, err := probe.Read(); {
	case got == "":
		return "null", err
	case row.Task == "amount":
		return got, nil
	default:
		return strconv.Quote(got), nil
	}
}

package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
)

func importCommands() []*cobra.Command {
	return []*cobra.Command{{
		Use:   "import FILE",
		Short: "Load a clean accounts CSV",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			records, err := readCleanAccounts(args[0])
			if err != nil {
				return err
			}
			return withCore(cmd, func(core *app.Core) error {
				if err := core.Book.Add(cmd.Context(), records...); err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "Loaded %d accounts.\n", len(records))
				return nil
			})
		},
	}}
}

func readCleanAccounts(path string) (records []book.Record, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	for _, row := range rows[1:] {
		cell := func(column string) string {
			if at := slices.Index(rows[0], column); at >= 0 {
				return row[at]
			}
			return ""
		}
		records = append(records, book.Record{
			AccountID: cell("account_id"), Name: cell("name"), Balance: cell("balance"), Currency: cell("currency"),
			DueDate: cell("due_date"), CustomerID: cell("customer_id"), Kind: cell("kind"), ContactName: cell("contact_name"),
			InvoiceNumber: cell("invoice_number"), Phone: cell("phone"), Email: cell("email"), BirthDate: cell("dob"),
			Last4: cell("last4"), PostalCode: cell("postal_code"), State: cell("state"), TimeZone: cell("time_zone"),
			Description: cell("description"), VoiceConsent: cell("voice_consent") == "yes",
			SMSConsent: cell("sms_consent") == "yes", EmailConsent: cell("email_consent") == "yes",
		})
	}
	return records, nil
}

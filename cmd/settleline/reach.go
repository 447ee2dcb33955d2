package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// reachCommand is the call command or the text command.
func reachCommand(name string, channel policy.Channel) *cobra.Command {
	return &cobra.Command{
		Use:   name + " ID",
		Short: "Make one " + name + " to an account's borrower, if the contact rules allow it",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withCore(cmd, func(core *app.Core) error {
				attempt, err := core.Contact.Reach(cmd.Context(), args[0], channel)
				switch {
				case attempt.Status == store.AttemptUnknown:
					return fmt.Errorf("the %s may or may not have gone out, and will not be tried again: %w", name, err)
				case err != nil:
					return fmt.Errorf("no %s went out: %w", name, err)
				case attempt.Status == store.AttemptQueued:
					fmt.Fprintf(cmd.OutOrStdout(), "Twilio is busy. The %s to %s is queued, and the server will send it.\n", name, attempt.Address)
				default:
					fmt.Fprintf(cmd.OutOrStdout(), "The %s to %s is on its way (%s).\n", name, attempt.Address, attempt.ProviderID)
				}
				return nil
			}, config.Twilio)
		},
	}
}

package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/doctor"
)

func testCallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "test-call PHONE",
		Short: "Make a test account for your own phone, and call it",
		Long:  "Running this records your consent to calls and texts at PHONE, so give no number but your own. The server must be running.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withCore(cmd, func(core *app.Core) error {
				ctx, cancel := context.WithTimeout(cmd.Context(), twilioPatience)
				defer cancel()
				setup, err := core.Twilio.Inspect(ctx)
				if err != nil {
					return err
				}
				if setup.Trial {
					fmt.Fprintf(cmd.OutOrStdout(), "Note that %s.\n", doctor.TrialLimits)
				}
				return doctor.CallOperator(cmd.Context(), core, args[0], cmd.OutOrStdout())
			}, config.Twilio)
		},
	}
}

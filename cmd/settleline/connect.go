package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/config"
)

// twilioPatience bounds a few requests about the number.
const twilioPatience = 30 * time.Second

func connectCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "connect",
		Short: "Point the Twilio number's webhooks at this server",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withCore(cmd, func(core *app.Core) error { return connect(cmd, core) }, config.Twilio)
		},
	}
}

func connect(cmd *cobra.Command, core *app.Core) error {
	ctx, cancel := context.WithTimeout(cmd.Context(), twilioPatience)
	defer cancel()
	before, err := core.Twilio.Inspect(ctx)
	if err == nil {
		err = core.Twilio.Connect(ctx)
	}
	if err != nil {
		return fmt.Errorf("the number was not changed: %w", err)
	}
	for _, hook := range before.Misdirected {
		fmt.Fprintln(cmd.OutOrStdout(), "Replaced:", hook)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Calls and texts to %s now reach %s.\n", core.TwilioNumber, core.PublicURL)
	return nil
}

package main

import (
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/demo"
)

func demoCommand() *cobra.Command {
	var o demo.Options
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Play a sample call and text to a paid bill, then serve a browser phone; needs no keys",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.Out = cmd.OutOrStdout()
			o.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))
			o.ModelsDir, o.NeedSpeech = os.Getenv("SETTLELINE_MODELS_DIR"), os.Getenv("SETTLELINE_TEST_ALL") == "1"
			return demo.Run(cmd.Context(), o)
		},
	}
	cmd.Flags().BoolVar(&o.Once, "once", false, "play the samples, then exit")
	cmd.Flags().BoolVar(&o.NoSamples, "no-samples", false, "go straight to the browser phone")
	cmd.Flags().Uint8Var(&o.SkipDays, "days", 0, "after the samples, let `N` days of outreach pass with simulated borrowers")
	cmd.Flags().StringVar(&o.PhoneAddr, "phone-addr", "", "serve the browser phone on this `host:port` (default a free loopback port)")
	cmd.Flags().StringVar(&o.PayAddr, "pay-addr", "", "serve the payment pages on this `host:port` (default a free loopback port)")
	cmd.Flags().StringVar(&o.RecordDir, "record", "", "save each conversation as a fixture in this `folder`")
	cmd.MarkFlagsMutuallyExclusive("once", "no-samples")
	return cmd
}

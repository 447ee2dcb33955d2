package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/replay"
)

func replayCommand() *cobra.Command {
	var batch replay.Batch
	var against string
	cmd := &cobra.Command{
		Use:   "replay PATH...",
		Short: "Replay fixtures, or folders of them, with no network, and show any difference",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if batch.Play, err = player(cmd.Context(), against); err != nil {
				return err
			}
			batch.Out = cmd.OutOrStdout()
			return batch.Replay(cmd.Context(), paths...)
		},
	}
	cmd.Flags().BoolVar(&batch.Explain, "explain", false, "show every turn, with its state and events")
	cmd.Flags().BoolVar(&batch.Update, "update", false, "rewrite what the fixtures expect, unless a safety rule is broken")
	cmd.Flags().StringVar(&against, "against", "", "play them in real time at the running demo with this `URL`")
	cmd.MarkFlagsMutuallyExclusive("update", "against")
	return cmd
}

func player(ctx context.Context, demoURL string) (func(context.Context, fixture.Fixture) (replay.Run, error), error) {
	if demoURL != "" {
		demo, err := replay.Dial(ctx, demoURL)
		return demo.Play, err
	}
	studio, err := replay.NewStudio(ctx)
	return func(ctx context.Context, f fixture.Fixture) (replay.Run, error) {
		return studio.Play(ctx, f, replay.Setup{})
	}, err
}

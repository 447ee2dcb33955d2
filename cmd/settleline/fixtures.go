package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/replay"
)

func fixturesCommand() *cobra.Command {
	fixtures := &cobra.Command{
		Use:   "fixtures",
		Short: "Make a fixture from a stored conversation or from Twilio's webhooks",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	out := fixtures.PersistentFlags().StringP("out", "o", "", "write to this new file, not to standard output")
	fixtures.AddCommand(exportFixtureCommand(out), importFixtureCommand(out))
	return fixtures
}

func exportFixtureCommand(out *string) *cobra.Command {
	return &cobra.Command{
		Use:   "export SID",
		Short: "Turn a stored call, or the thread of a text, into a fixture with an invented identity",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withCore(cmd, func(core *app.Core) error {
				exported, err := fixture.Export(cmd.Context(), core, args[0])
				if err != nil {
					return err
				}
				run, err := playOnce(cmd.Context(), exported.Fixture)
				if err != nil {
					return err
				}
				if turn := exported.Departure(run.States()); turn > 0 {
					fmt.Fprintf(cmd.ErrOrStderr(), "From turn %d the fixture goes otherwise than the stored conversation did.\n", turn)
				}
				return writeFixture(cmd, *out, exported.Fixture, run)
			})
		},
	}
}

func importFixtureCommand(out *string) *cobra.Command {
	var as string
	cmd := &cobra.Command{
		Use:   "import [FILE...]",
		Short: "Turn webhooks copied from ngrok or Twilio's debugger, one to a file or on standard input, into a fixture",
		RunE: func(cmd *cobra.Command, paths []string) error {
			world, err := sampleWorld(as)
			if err != nil {
				return err
			}
			webhooks, err := readWebhooks(cmd, paths)
			if err != nil {
				return err
			}
			f, err := fixture.Import(world, webhooks...)
			if err != nil {
				return err
			}
			run, err := playOnce(cmd.Context(), f)
			if err != nil {
				return err
			}
			return writeFixture(cmd, *out, f, run)
		},
	}
	cmd.Flags().StringVar(&as, "as", "ACC2001", "the account of the sample book whose phone replaces the sender's")
	return cmd
}

func sampleWorld(accountID string) (fixture.World, error) {
	accounts, err := book.Sample()
	if err != nil {
		return fixture.World{}, err
	}
	accounts = slices.DeleteFunc(accounts, func(r book.Record) bool { return r.AccountID != accountID || r.Phone == "" })
	if len(accounts) == 0 {
		return fixture.World{}, fmt.Errorf("the sample book has no account %q with a phone", accountID)
	}
	// At this hour a call may be placed anywhere in the mainland US.
	afternoon := time.Now().UTC().Truncate(24 * time.Hour).Add(18 * time.Hour)
	return fixture.World{Business: app.SampleBusiness, Number: app.SampleNumber, Clock: afternoon, Accounts: accounts}, nil
}

func readWebhooks(cmd *cobra.Command, paths []string) (webhooks []fixture.Webhook, err error) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for _, path := range paths {
		webhook, err := readWebhook(cmd, path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		webhooks = append(webhooks, webhook)
	}
	return webhooks, nil
}

func readWebhook(cmd *cobra.Command, path string) (fixture.Webhook, error) {
	if path == "-" {
		return fixture.ReadWebhook(cmd.InOrStdin())
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return fixture.ReadWebhook(file)
}

func playOnce(ctx context.Context, f fixture.Fixture) (replay.Run, error) {
	studio, err := replay.NewStudio(ctx)
	if err != nil {
		return replay.Run{}, err
	}
	return studio.Play(ctx, f, replay.Setup{})
}

// writeFixture writes f with the replies of a run. One with problems is written too, since that is what a bug report needs.
func writeFixture(cmd *cobra.Command, path string, f fixture.Fixture, run replay.Run) error {
	for _, problem := range run.Problems(f) {
		fmt.Fprintln(cmd.ErrOrStderr(), "This fixture will fail:", problem)
	}
	source, err := run.Updated(f).Marshal()
	if err != nil {
		return err
	}
	if path == "" {
		_, err = cmd.OutOrStdout().Write(source)
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(source)
	return err
}

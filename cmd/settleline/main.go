// Settleline is a voice and SMS agent that collects overdue bills.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/policy"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	if err := rootCommand().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "settleline:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "settleline",
		Short:         "A voice and SMS agent that collects overdue bills",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		serveCommand(),
		accountsCommand(),
		reachCommand("call", policy.Voice),
		reachCommand("text", policy.SMS),
		chatCommand(),
		understandCommand(),
		initCommand(),
		doctorCommand(),
		connectCommand(),
		testCallCommand(),
		egressCommand(),
		backupCommand(),
		restoreCommand(),
	)
	root.AddCommand(slices.Concat(demoCommands(), importCommands(), fixtureCommands(), ledgerCommands(), outreachCommands(), insightCommands(), staffCommands())...)
	return root
}

// version is what Go stamps into a build: the tag, or else the commit.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return "unknown"
}

// withCore runs fn on the configured database, once the settings that it needs are in order.
func withCore(cmd *cobra.Command, fn func(*app.Core) error, needs ...config.Need) error {
	settings, err := config.Load()
	if err != nil {
		return err
	}
	if err := settings.Check(append(needs, config.Database)...); err != nil {
		return err
	}
	core, err := app.Open(cmd.Context(), app.Options{Settings: settings})
	if err != nil {
		return err
	}
	defer core.Close()
	return fn(core)
}

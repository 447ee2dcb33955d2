// Settleline is a voice and SMS agent that collects overdue bills.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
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
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "settleline",
		Short:         "A voice and SMS agent that collects overdue bills",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Try it", demoCommand(), chatCommand(), simulateCommand())
	group("Set it up", initCommand(), serveCommand(), connectCommand(), doctorCommand(), testCallCommand(), userCommand(), tokenCommand())
	group("Work the book", importCommand(), accountsCommand(), planCommand(), outreachCommand(),
		reachCommand("call", policy.Voice), reachCommand("text", policy.SMS), ledgerCommand(), insightCommand())
	group("Keep it running", backupCommand(), restoreCommand(), egressCommand())
	group("Develop", replayCommand(), fixturesCommand(), evalCommand(), understandCommand())
	return root
}

// version is what Go stamps into a build: the tag, or else the commit.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return "unknown"
}

// loadSettings fails unless the settings meet the needs.
func loadSettings(needs ...config.Need) (config.Settings, error) {
	settings, err := config.Load()
	if err != nil {
		return settings, err
	}
	return settings, settings.Check(needs...)
}

// withCore runs fn on the configured database, once the settings that it needs are in order.
func withCore(cmd *cobra.Command, fn func(*app.Core) error, needs ...config.Need) error {
	settings, err := loadSettings(append(needs, config.Database)...)
	if err != nil {
		return err
	}
	return withCoreOf(cmd, settings, fn)
}

func withCoreOf(cmd *cobra.Command, settings config.Settings, fn func(*app.Core) error) error {
	core, err := app.Open(cmd.Context(), app.Options{Settings: settings})
	if err != nil {
		return err
	}
	defer core.Close()
	return fn(core)
}

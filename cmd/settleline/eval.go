package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/eval"
	"github.com/settleline/settleline/internal/fixture"
)

type evalFlags struct {
	mode, report          string
	scenarios, channels   []string
	repeats               int
	asJSON, explain, list bool
}

func evalCommand() *cobra.Command {
	var flags evalFlags
	cmd := &cobra.Command{
		Use:   "eval [PATH...]",
		Short: "Run the built-in scenarios, or your own, over every channel, and report how the agent did",
		RunE:  func(cmd *cobra.Command, paths []string) error { return runEval(cmd, flags, paths) },
	}
	cmd.Flags().StringVar(&flags.mode, "mode", eval.Modes()[0], "the agent's mode, or all")
	cmd.Flags().StringSliceVar(&flags.scenarios, "scenario", nil, "run only these: a name, a group, a part of a name, or a file")
	cmd.Flags().StringSliceVar(&flags.channels, "channel", []string{"sms", "gather", "stream"}, "run only on these")
	cmd.Flags().IntVar(&flags.repeats, "repeats", 1, "how many times to run each")
	cmd.Flags().StringVar(&flags.report, "report", "", "also save a Markdown report in this `FILE`")
	cmd.Flags().BoolVar(&flags.explain, "explain", false, "show every turn, with its state and events")
	cmd.Flags().BoolVar(&flags.list, "list", false, "list the scenarios, and run none")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "write a JSON line for each run, then for each row of the summary")
	cmd.MarkFlagsMutuallyExclusive("json", "explain", "list")
	return cmd
}

func runEval(cmd *cobra.Command, flags evalFlags, paths []string) (err error) {
	suite := eval.Suite{Modes: []string{flags.mode}, Repeats: flags.repeats}
	if flags.mode == "all" {
		suite.Modes = eval.Modes()
	}
	for _, channel := range flags.channels {
		suite.Transports = append(suite.Transports, fixture.Transport(channel))
	}
	if suite.Scenarios, err = chooseScenarios(paths, flags.scenarios); err != nil {
		return err
	}
	if flags.list {
		return listScenarios(cmd.OutOrStdout(), suite.Scenarios)
	}
	if last := suite.Modes[len(suite.Modes)-1]; last != eval.Modes()[0] {
		if suite.Configure, err = configuredModel(last); err != nil {
			return err
		}
	}
	results, err := suite.Run(cmd.Context())
	if err != nil {
		return err
	}
	if flags.asJSON {
		err = eval.WriteJSON(cmd.OutOrStdout(), results)
	} else {
		err = eval.WriteText(cmd.OutOrStdout(), results, flags.explain)
	}
	return errors.Join(err, saveReport(flags.report, results), eval.Verdict(results))
}

// configuredModel gives each run a client of its own, so that one run's failures do not pause the model for the next.
func configuredModel(mode string) (func(*app.Options), error) {
	settings, err := config.Load()
	if err != nil {
		return nil, err
	}
	settings.Mode = mode
	return func(o *app.Options) {
		o.ModelSettings, o.Model = settings.ModelSettings, app.Options{Settings: settings}.ConnectModel()
	}, settings.Check(config.Model)
}

func chooseScenarios(paths, filters []string) (all []eval.Scenario, err error) {
	filters = slices.DeleteFunc(filters, func(filter string) bool {
		isPath := fixture.IsYAML(filter) || strings.ContainsAny(filter, `/\`)
		if isPath {
			paths = append(paths, filter)
		}
		return isPath
	})
	if len(paths) == 0 {
		all, err = eval.Builtin()
	}
	for i := 0; i < len(paths) && err == nil; i++ {
		var own []eval.Scenario
		own, err = eval.Load(paths[i])
		all = append(all, own...)
	}
	if err != nil {
		return nil, err
	}
	return eval.Select(all, filters...)
}

func listScenarios(w io.Writer, scenarios []eval.Scenario) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, s := range scenarios {
		fmt.Fprintf(table, "%s\t%s\n", s.Group, s.Name)
	}
	return table.Flush()
}

func saveReport(path string, results []eval.Result) error {
	if path == "" {
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return fmt.Errorf("--report: %w", err)
	}
	return errors.Join(eval.WriteMarkdown(file, results), file.Close())
}

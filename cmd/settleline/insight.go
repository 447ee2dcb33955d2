package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/insight"
)

const mostSyntheticBorrowers = 100_000

func insightCommand() *cobra.Command {
	var options insight.Options
	var synthetic bool
	var borrowers int
	var dir string
	cmd := &cobra.Command{
		Use:   "insight --out DIR",
		Short: "Analyse what works, and recommend a time, channel and reminder for each account",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case dir == "":
				return errors.New("name a folder for the report with --out DIR")
			case !synthetic && cmd.Flags().Changed("borrowers"):
				return errors.New("--borrowers needs --synthetic")
			case borrowers < 1 || borrowers > mostSyntheticBorrowers:
				return fmt.Errorf("--borrowers must be from 1 to %d", mostSyntheticBorrowers)
			case synthetic:
				options.Synthetic = borrowers
			}
			return writeInsight(cmd, options, dir)
		},
	}
	cmd.Flags().BoolVar(&synthetic, "synthetic", false, "analyse invented borrowers with planted habits, and leave the database alone")
	cmd.Flags().IntVar(&borrowers, "borrowers", 1000, "how many borrowers to invent")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 42, "the seed of every random choice")
	cmd.Flags().StringVar(&dir, "out", "", "the folder for report.html, summary.json and the tables")
	return cmd
}

func writeInsight(cmd *cobra.Command, options insight.Options, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	options.Progress = func(stage string) { fmt.Fprintf(cmd.ErrOrStderr(), "Working on %s\n", stage) }
	results, err := runInsight(cmd, options)
	if err != nil {
		return err
	}
	if err := results.Write(dir); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\nThe report is %s\n", results.Summary.Label(), filepath.Join(dir, "report.html"))
	return err
}

func runInsight(cmd *cobra.Command, options insight.Options) (results insight.Results, err error) {
	if options.Synthetic > 0 {
		return insight.Synthetic(cmd.Context(), options)
	}
	err = withCore(cmd, func(core *app.Core) (err error) {
		results, err = insight.Service{DB: core.DB, Now: core.Now}.Run(cmd.Context(), options)
		return err
	})
	return results, err
}

package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/doctor"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings and every service, and say how to mend each fault",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withCore(cmd, func(core *app.Core) error { return examine(cmd, core) }, config.Serving()...)
		},
	}
}

func examine(cmd *cobra.Command, core *app.Core) error {
	faults := 0
	report := func(f doctor.Finding) {
		if f.Fault == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "ok     %s\n", f.Subject)
			return
		}
		faults++
		fmt.Fprintf(cmd.OutOrStdout(), "FAULT  %s: %v\n       To mend it, %s.\n", f.Subject, f.Fault, f.Remedy)
	}
	report(doctor.Finding{Subject: "settings, policy and database"}) // or the core would not have opened
	doctor.Examination{Core: core, Progress: cmd.ErrOrStderr(), Report: report}.Run(cmd.Context())
	if faults > 0 {
		return fmt.Errorf("faults found: %d", faults)
	}
	return nil
}

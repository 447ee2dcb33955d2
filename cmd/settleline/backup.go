package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/store"
)

func backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the database to a new file, while the server runs",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			settings, err := loadSettings(config.Database)
			if err != nil {
				return err
			}
			// Opening would make an empty database, and a job run in the wrong folder would never know.
			if _, err := os.Stat(settings.DatabaseURL); err != nil && !store.IsPostgres(settings.DatabaseURL) {
				return fmt.Errorf("there is no database to back up: %w", err)
			}
			return withCoreOf(cmd, settings, func(core *app.Core) error {
				if err := core.DB.Backup(cmd.Context(), args[0]); err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. Restoring it needs the secret key, which is not in it. Names, numbers and balances in it can be read without.\n", args[0])
				return nil
			})
		},
	}
}

func restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill a new database from a backup, with outreach stopped",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			settings, err := loadSettings(config.Database)
			if err != nil {
				return err
			}
			if err := app.Restore(cmd.Context(), settings, args[0]); err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Restored. Outreach is stopped: enter the payments and opt-outs that came after the backup before you resume it.")
			return nil
		},
	}
}

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/config"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a commented .env and policy.yaml in this folder",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, file := range config.Starters() {
				switch err := createFile(file); {
				case errors.Is(err, fs.ErrExist):
					fmt.Fprintf(cmd.OutOrStdout(), "Kept your %s.\n", file.Name)
				case err != nil:
					return err
				default:
					fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s.\n", file.Name)
				}
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Fill in .env, start `settleline serve`, and run `settleline doctor`.")
			return nil
		},
	}
}

func createFile(starter config.File) error {
	file, err := os.OpenFile(starter.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, starter.Mode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(starter.Content)
	return errors.Join(err, file.Close())
}

package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/collect/access"
)

func tokenCommand() *cobra.Command {
	var role string
	add := &cobra.Command{
		Use:   "add NAME",
		Short: "Print a new API token, which cannot be shown again",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return changeAccess(cmd, "add-token", args[0], func(ctx context.Context, staff *access.Service) error {
				token, err := staff.AddToken(ctx, args[0], access.Role(role))
				if err == nil {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), token)
				}
				return err
			})
		},
	}
	add.Flags().StringVar(&role, "role", string(access.Collector), "admin, collector or viewer")
	return memberCommand(access.Token, "Manage the tokens of the API and the metrics", "revoke", add)
}

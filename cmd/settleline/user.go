package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/access"
)

func userCommand() *cobra.Command {
	var role string
	add := withPassword("add NAME", "Add a user", "add-user", func(ctx context.Context, staff *access.Service, name, password string) error {
		_, err := staff.AddUser(ctx, name, access.Role(role), password)
		return err
	})
	add.Flags().StringVar(&role, "role", string(access.Admin), "admin, collector or viewer")
	reset := withPassword("password NAME", "Replace a user's password", "reset-password", func(ctx context.Context, staff *access.Service, name, password string) error {
		return staff.SetPassword(ctx, name, password)
	})
	return memberCommand(access.User, "Manage who signs in to the console", "remove", add, reset)
}

func withPassword(use, short, action string, change func(ctx context.Context, staff *access.Service, name, password string) error) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short + "; the password is asked for, or read from standard input",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			password, err := readPassword(cmd)
			if err != nil {
				return err
			}
			return changeAccess(cmd, action, args[0], func(ctx context.Context, staff *access.Service) error { return change(ctx, staff, args[0], password) })
		},
	}
}

func readPassword(cmd *cobra.Command) (string, error) {
	terminal := int(os.Stdin.Fd())
	if !term.IsTerminal(terminal) {
		line, err := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimRight(line, "\r\n"), err
	}
	var typed [2]string
	for i, prompt := range []string{"Password: ", "Again: "} {
		fmt.Fprint(cmd.ErrOrStderr(), prompt)
		password, err := term.ReadPassword(terminal)
		if fmt.Fprintln(cmd.ErrOrStderr()); err != nil {
			return "", err
		}
		typed[i] = string(password)
	}
	if typed[0] != typed[1] {
		return "", errors.New("the two passwords differ")
	}
	return typed[0], nil
}

// memberCommand returns the command for users or for tokens, with the listing and the removal that they share.
func memberCommand(kind access.Kind, short, removal string, own ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: string(kind), Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(own...)
	cmd.AddCommand(&cobra.Command{
		Use:   "list",
		Short: fmt.Sprintf("List the %ss", kind),
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withCore(cmd, func(core *app.Core) error { return listMembers(cmd, core.Access(), kind) })
		},
	}, &cobra.Command{
		Use:   removal + " NAME",
		Short: fmt.Sprintf("End a %s's access at once", kind),
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return changeAccess(cmd, removal+"-"+string(kind), args[0], func(ctx context.Context, staff *access.Service) error {
				return staff.Remove(ctx, kind, args[0])
			})
		},
	})
	return cmd
}

func listMembers(cmd *cobra.Command, staff *access.Service, kind access.Kind) error {
	members, err := staff.Members(cmd.Context(), kind)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tROLE\tADDED")
	for _, m := range members {
		fmt.Fprintf(table, "%s\t%s\t%s\n", m.Name, m.Role, m.CreatedAt.Format(time.DateOnly))
	}
	return table.Flush()
}

// changeAccess makes a change, and puts it in the record of who did what.
func changeAccess(cmd *cobra.Command, action, name string, change func(context.Context, *access.Service) error) error {
	return withCore(cmd, func(core *app.Core) error {
		var refusal error
		ctx := access.WithActor(cmd.Context(), access.Member{Name: "(command line)"})
		_, err := core.Access().Perform(ctx, access.Intent{Name: action, Subject: name}, func(ctx context.Context) (string, access.Outcome) {
			if refusal = change(ctx, core.Access()); refusal != nil {
				return "", access.Refused
			}
			return "", access.Done
		})
		return errors.Join(refusal, err)
	})
}

package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/chat"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/store"
)

type chatFlags struct {
	mode, as                     string
	showState, debugLogs, asJSON bool
}

func chatCommand() *cobra.Command {
	var flags chatFlags
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Text with the agent on standard input, against a throwaway copy of the sample book",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runChat(cmd, flags) },
	}
	cmd.Flags().StringVar(&flags.mode, "mode", "", "the agent's mode (default SETTLELINE_MODE, or deterministic-workflow)")
	cmd.Flags().StringVar(&flags.as, "as", "", "write from the phone of this account, of the sample book or your own")
	cmd.Flags().BoolVar(&flags.showState, "show-state", false, "show the state and events after each turn")
	cmd.Flags().BoolVar(&flags.debugLogs, "debug-logs", false, "write debug logs to standard error")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, `write one {"message": …} for each line`)
	return cmd
}

func runChat(cmd *cobra.Command, flags chatFlags) error {
	settings, err := config.Load()
	if err != nil {
		return err
	}
	settings.Mode = cmp.Or(flags.mode, settings.Mode)
	accounts, phone, err := chatAccounts(cmd, settings, flags.as)
	if err != nil {
		return err
	}
	options := app.Options{Settings: settings}
	if flags.debugLogs {
		options.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelDebug}))
	}
	session, err := chat.Open(cmd.Context(), options, accounts, phone)
	if err != nil {
		return err
	}
	defer session.Close()

	if !flags.asJSON {
		fmt.Fprintf(cmd.ErrOrStderr(), "Texting %s from %s. Nothing is kept or sent. Ctrl-D ends.\n", session.Business(), session.Phone())
	}
	return eachLine(cmd.Context(), cmd.InOrStdin(), func(text string) error {
		answer, err := session.Send(cmd.Context(), text)
		if err != nil {
			return err
		}
		return printAnswer(cmd.OutOrStdout(), answer, flags)
	})
}

func printAnswer(w io.Writer, answer chat.Answer, flags chatFlags) error {
	if !flags.showState {
		answer.State, answer.Events = "", nil
	}
	if flags.asJSON {
		return json.NewEncoder(w).Encode(answer)
	}
	for _, tool := range answer.Tools {
		fmt.Fprintf(w, "  [tool %s]\n", tool)
	}
	_, err := fmt.Fprintln(w, cmp.Or(answer.Message, "(no reply)"))
	if flags.showState {
		_, err = fmt.Fprintf(w, "  [%s; events: %s]\n", answer.State, cmp.Or(commas(answer.Events), "none"))
	}
	return err
}

// chatAccounts returns the book to chat against, and the phone to write from.
// An account of the real book comes first, with the rest of its borrower's.
func chatAccounts(cmd *cobra.Command, settings config.Settings, id string) (accounts []book.Record, phone string, err error) {
	if accounts, err = book.Sample(); err != nil || id == "" {
		return accounts, "", err
	}
	if _, absent := os.Stat(settings.DatabaseURL); absent == nil || store.IsPostgres(settings.DatabaseURL) {
		err = withCoreOf(cmd, settings, func(core *app.Core) error {
			own, err := core.Book.Records(cmd.Context(), id)
			if len(own) > 0 {
				accounts = own
			}
			return err
		})
	}
	at := slices.IndexFunc(accounts, func(r book.Record) bool { return r.AccountID == id })
	switch {
	case err != nil:
		return nil, "", err
	case at < 0:
		return nil, "", fmt.Errorf("there is no account %q in your book or the sample one", id)
	}
	return accounts, accounts[at].Phone, nil
}

// eachLine calls fn with each line of r, and gives up waiting when ctx ends.
func eachLine(ctx context.Context, r io.Reader, fn func(string) error) error {
	const longestLine = 1 << 20
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	scanner.Buffer(nil, longestLine)
	for scanned := make(chan bool, 1); ; {
		go func() { scanned <- scanner.Scan() }()
		select {
		case <-ctx.Done():
			return nil
		case more := <-scanned:
			if !more {
				return scanner.Err()
			}
		}
		if err := fn(scanner.Text()); err != nil {
			return err
		}
	}
}

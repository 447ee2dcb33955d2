package main

import (
	"fmt"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/config"
)

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Answer Twilio's webhooks and serve payment pages",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return serve(cmd) },
	}
}

func serve(cmd *cobra.Command) error {
	settings, err := config.Load()
	if err != nil {
		return err
	}
	if err := settings.Check(config.Twilio, config.Payments, config.Speech, config.Database); err != nil {
		return err
	}
	logger := slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil))
	core, err := app.Open(cmd.Context(), app.Options{Settings: settings, Logger: logger})
	if err != nil {
		return err
	}
	defer core.Close()
	server, err := app.NewServer(cmd.Context(), core, app.ServerOptions{Progress: cmd.ErrOrStderr()})
	if err != nil {
		return err
	}

	public, err := net.Listen("tcp", settings.Addr)
	if err != nil {
		return fmt.Errorf("SETTLELINE_ADDR: %w", err)
	}
	defer public.Close()
	staff, err := net.Listen("tcp", settings.StaffAddr)
	if err != nil {
		return fmt.Errorf("SETTLELINE_STAFF_ADDR: %w", err)
	}
	defer staff.Close()
	logger.Info("listening", "public", public.Addr().String(), "staff", staff.Addr().String())
	return server.Run(cmd.Context(), public, staff)
}

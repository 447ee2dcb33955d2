package main

import (
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/fixture"
)

type recordFlags struct {
	dir     string
	numbers []string
}

func serveCommand() *cobra.Command {
	var record recordFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Answer Twilio's webhooks and serve payment pages",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return serve(cmd, record) },
	}
	cmd.Flags().StringVar(&record.dir, "record", "", "save the calls and texts of the test numbers as fixtures in this `DIR`")
	cmd.Flags().StringSliceVar(&record.numbers, "record-numbers", nil, "your own test `PHONES`, with commas between; --record needs them")
	cmd.MarkFlagsRequiredTogether("record", "record-numbers")
	return cmd
}

func serve(cmd *cobra.Command, record recordFlags) error {
	settings, err := loadSettings(config.Serving()...)
	if err != nil {
		return err
	}
	logger, err := app.NewLogger(settings, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	core, err := app.Open(cmd.Context(), app.Options{Settings: settings, Logger: logger})
	if err != nil {
		return err
	}
	defer core.Close()
	options := app.ServerOptions{Progress: cmd.ErrOrStderr()}
	if record.dir != "" {
		recorder, err := fixture.NewRecorder(core, record.dir, record.numbers)
		if err != nil {
			return fmt.Errorf("--record: %w", err)
		}
		defer recorder.Close()
		options.WrapAgent = recorder.Wrap
	}
	server, err := app.NewServer(cmd.Context(), core, options)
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

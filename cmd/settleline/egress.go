package main

import (
	"fmt"
	"net/netip"

	"github.com/spf13/cobra"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/config"
)

func egressCommand() *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use:   "egress",
		Short: "Print a squid configuration that passes only what the server may reach",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			address, err := netip.ParseAddrPort(listen)
			if err != nil {
				return fmt.Errorf("--listen: %q is not an address such as 127.0.0.1:3128", listen)
			}
			settings, err := config.Load()
			if err != nil {
				return err
			}
			rules, err := settings.ParsePolicy()
			if err != nil {
				return err
			}
			list, err := app.Allowlist(settings, rules)
			if err == nil {
				_, err = fmt.Fprint(cmd.OutOrStdout(), list.Squid(address))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:3128", "the `address` on which squid is to listen")
	return cmd
}

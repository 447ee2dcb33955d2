package main

import "github.com/spf13/cobra"

func ledgerCommands() []*cobra.Command { return nil }

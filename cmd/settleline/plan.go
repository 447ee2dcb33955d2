package main

import "github.com/spf13/cobra"

func outreachCommands() []*cobra.Command { return nil }

package main

import "github.com/spf13/cobra"

func staffCommands() []*cobra.Command { return nil }

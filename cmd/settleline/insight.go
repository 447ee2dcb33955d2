package main

import "github.com/spf13/cobra"

func insightCommands() []*cobra.Command { return nil }

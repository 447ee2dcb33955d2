package main

import "github.com/spf13/cobra"

func operationCommands() []*cobra.Command { return nil }

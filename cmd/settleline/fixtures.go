package main

import "github.com/spf13/cobra"

func fixtureCommands() []*cobra.Command { return nil }

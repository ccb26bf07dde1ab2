package cli

import "github.com/spf13/cobra"

func (a *app) authoringCommands() []*cobra.Command { return nil }

package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addReferenceFlag lets the help command write docs/commands.md.
func (a *app) addReferenceFlag(help *cobra.Command) {
	markdown := help.Flags().Bool("markdown", false, "write the reference of all commands as Markdown")
	usual := help.Run
	help.Run = func(cmd *cobra.Command, args []string) {
		if *markdown {
			a.view.Out.Raw(commandReference(cmd.Root()))
		} else {
			usual(cmd, args)
		}
	}
}

func commandReference(root *cobra.Command) string {
	var page strings.Builder
	page.WriteString(`# Commands

<!-- Generated: provision help --markdown > docs/commands.md -->

[The command line](command-line.md) has the variables, the exit codes and the JSON. Every command takes these flags:
`)
	writeFlags(&page, root.PersistentFlags())
	for _, group := range root.Groups() {
		fmt.Fprintf(&page, "\n## %s\n", strings.TrimSuffix(group.Title, ":"))
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				writeCommand(&page, cmd)
			}
		}
	}
	return page.String()
}

func writeCommand(page *strings.Builder, cmd *cobra.Command) {
	for _, child := range cmd.Commands() {
		writeCommand(page, child)
	}
	if cmd.HasSubCommands() {
		return
	}
	fmt.Fprintf(page, "\n### %s\n\n`%s`\n\n%s\n\n```sh\n%s\n```\n", strings.TrimPrefix(cmd.CommandPath(), "provision "),
		strings.TrimSuffix(cmd.UseLine(), " [flags]"), cmp.Or(cmd.Long, cmd.Short+"."), strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n")[1:])
	writeFlags(page, cmd.LocalFlags())
}

func writeFlags(page *strings.Builder, set *pflag.FlagSet) {
	if set.HasFlags() {
		page.WriteString("\n| Flag | Meaning |\n|---|---|\n")
	}
	set.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if flag.Value.Type() == "string" && flag.DefValue != "" {
			usage += "; by default `" + flag.DefValue + "`"
		}
		fmt.Fprintf(page, "| `%s` | %s |\n", name, usage)
	})
}

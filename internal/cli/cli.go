// Package cli is the provision command: its flags and prompts. Package workspace
// does the work, and package view renders it.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/cli/view"
	"github.com/gcp-provision/gcp-provision/internal/project"
	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

// app is what all commands share.
type app struct {
	flags   flags
	project *project.File
	hidden  *secret.Set
	view    *view.View
	// stop is closed by the first Ctrl-C.
	stop <-chan struct{}
	// warnOfSecrets keeps each component from repeating the warnings.
	warnOfSecrets sync.Once
}

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

const (
	exitFailure exitCode = 1
	exitChanges exitCode = 2
)

// softMemoryLimit keeps garbage from doubling a large heap, so that the command
// and a plugin together fit in 4 GB at the documented limits.
const softMemoryLimit = 1536 << 20

// Main runs the command line in os.Args, and returns the exit code.
func Main() int {
	paceCollector()
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	if code, handled := workspace.RunSubprocess(os.Args); handled {
		return code
	}
	a := &app{hidden: secret.NewSet(), project: &project.File{}}
	a.view = view.New(os.Stdout, os.Stderr, a.hidden)
	a.view.MayHoldSecrets = a.mayHoldSecrets
	ctx, release := a.watchSignals(context.Background())
	defer release()

	err := a.rootCommand().ExecuteContext(ctx)
	if err == nil || errors.Is(err, exitChanges) {
		err = cmp.Or(a.view.Out.Err(), err)
	}
	if code, said := errors.AsType[exitCode](err); said {
		return int(code)
	}
	if err != nil {
		a.view.JSON = a.view.JSON || slices.Contains(os.Args, "--json") // parsing may have failed before it
		a.view.Error(err)
		return int(exitFailure)
	}
	return 0
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "provision",
		Short: "Run Cloudify blueprints on Google Cloud, with no server",
		Example: `  provision init
  provision install blueprint.yaml --sandbox
  provision install blueprint.yaml -i project=my-project`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if strings.Contains(err.Error(), "--dry-run") {
			return fmt.Errorf("%w; `provision plan` shows the changes, and --sandbox rehearses them", err)
		}
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	a.addGlobalFlags(root)
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Deploy:", []*cobra.Command{
			a.validateCommand(), a.checkCommand(), a.planCommand(), a.rehearseCommand(), a.installCommand(), a.uninstallCommand(),
			a.statusCommand(), a.outputsCommand(), a.listCommand(),
		}},
		{"Day two:", []*cobra.Command{
			a.scaleCommand(), a.healCommand(), a.runCommand(), a.historyCommand(), a.unlockCommand(), a.stateCommand(),
		}},
		{"Change what is owned:", []*cobra.Command{
			a.importCommand(), a.adoptCommand(), a.migrateCommand(), a.renameCommand(), a.moveCommand(), a.forgetCommand(),
		}},
		{"Write blueprints:", []*cobra.Command{a.initCommand(), a.typesCommand(), a.schemaCommand(), a.graphCommand()}},
		{"Tools:", []*cobra.Command{a.sandboxCommand(), a.pluginsCommand(), a.versionCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	a.addStandardCommands(root)
	return root
}

// addStandardCommands adds cobra's own commands early, to give them examples.
func (a *app) addStandardCommands(root *cobra.Command) {
	root.InitDefaultHelpFlag()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(), "for more information about a command", "for more about a command", 1))
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  provision help install"
			a.addReferenceFlag(cmd)
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.Long, cmd.Example = "Print a script that makes a shell complete commands, nodes and types.", "  source <(provision completion bash)"
			cmd.RunE = showHelp
			for _, shell := range cmd.Commands() {
				shell.Long, shell.Example = shell.Short, "  "+completionExamples[shell.Name()]
				if shell.Name() == "bash" {
					shell.Long += ".\nIt needs the package bash-completion."
				}
			}
		}
	}
}

// arguments checks the count of a command's arguments, and shows its use if that is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || (most >= 0 && len(args) > most) {
			return fmt.Errorf("usage: %s; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}

// parent returns a command that only holds others, and refuses a misspelt one.
func parent(use, short, example string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Example: example, Args: cobra.NoArgs,
		RunE: showHelp,
	}
	cmd.AddCommand(children...)
	return cmd
}

// showHelp gives a command a body, without which cobra would not check its arguments.
func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }

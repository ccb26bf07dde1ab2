package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func completeBlueprints(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return []string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt
}

// complete offers what list finds. A shell has no place for an error.
func (a *app) complete(cmd *cobra.Command, list func(context.Context, *session) ([]string, error)) (names []string, _ cobra.ShellCompDirective) {
	_ = a.inSession(func(ctx context.Context, s *session, _ []string) (err error) {
		names, err = list(ctx, s)
		return err
	})(cmd, nil)
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeDeployments(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.complete(cmd, func(ctx context.Context, s *session) ([]string, error) {
		names, err := s.workspace.Names(ctx)
		if len(names) == 0 && err == nil { // --sandbox may be yet to come
			return s.workspace.LocalNames(true), nil
		}
		return names, err
	})
}

func (a *app) completeNodes(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.complete(cmd, func(ctx context.Context, s *session) (names []string, _ error) {
		d, err := s.open(ctx, workspace.ModeRead)
		if err != nil {
			return nil, err
		}
		for _, record := range d.Records() {
			names = append(names, record.Node)
		}
		return slices.Compact(names), nil
	})
}

// completeFirst completes a command's only argument.
func completeFirst(list func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		other := func(name string) bool { return len(args) > 0 || !strings.HasPrefix(name, typed) }
		return slices.DeleteFunc(list(), other), cobra.ShellCompDirectiveNoFileComp
	}
}

var completionExamples = map[string]string{
	"bash":       "echo 'source <(provision completion bash)' >> ~/.bashrc",
	"zsh":        `provision completion zsh > "${fpath[1]}/_provision"`,
	"fish":       "provision completion fish > ~/.config/fish/completions/provision.fish",
	"powershell": "provision completion powershell | Out-String | Invoke-Expression",
}

func (a *app) completeOutputs(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return a.complete(cmd, func(ctx context.Context, s *session) ([]string, error) {
		d, err := s.open(ctx, workspace.ModeRead)
		if err != nil {
			return nil, err
		}
		outputs, err := d.Outputs()
		return slices.Sorted(maps.Keys(outputs.Values)), err
	})
}

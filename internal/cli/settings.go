package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/gcp-provision/gcp-provision/internal/project"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

// settle fills in what the flags leave open, from the environment and then the project file.
func (s *session) settle(set *pflag.FlagSet) error {
	file, found := project.Find()
	if s.project = file; found.HasErrors() {
		return found
	}
	s.view.Diagnostics(found)
	f := &s.flags
	if !set.Changed("deployment") {
		f.deployment = cmp.Or(os.Getenv("PROVISION_DEPLOYMENT"), file.Deployment, defaultDeployment)
	}
	s.settings = file.For(f.deployment)
	if !set.Changed("state") {
		f.state = cmp.Or(os.Getenv("PROVISION_STATE"), s.settings.State, workspace.DefaultState)
	}
	labels := map[string][]string{}
	for _, arg := range f.labels {
		key, value, isPair := strings.Cut(arg, "=")
		if key = strings.ToLower(key); !isPair || key == "" {
			return fmt.Errorf("--label takes KEY=VALUE, or KEY= to remove one, not %q", arg)
		}
		labels[key] = slices.DeleteFunc(append(labels[key], value), func(value string) bool { return value == "" })
	}
	blueprints := map[string]string{}
	for _, arg := range f.blueprints {
		at := strings.LastIndex(arg, "=") // a URL may hold one too
		if at < 1 || at == len(arg)-1 {
			return errors.New("--blueprint supplies a component's or an import's, as ID=PATH or URL=PATH; the deployment's own blueprint is an argument")
		}
		blueprints[arg[:at]] = arg[at+1:]
	}
	s.settings.Labels, s.settings.Blueprints = overlay(s.settings.Labels, labels), overlay(s.settings.Blueprints, blueprints)
	s.denied = func(deployment string) []workspace.Harm { return file.For(deployment).Deny }
	if len(f.deny) > 0 {
		harms, err := workspace.ParseHarms(strings.Join(f.deny, ","))
		if err != nil {
			return fmt.Errorf("--deny: %w", err)
		}
		s.denied = func(string) []workspace.Harm { return harms }
	}
	return nil
}

func overlay[V any](under, over map[string]V) map[string]V {
	both := maps.Collect(maps.All(under))
	maps.Copy(both, over)
	return both
}

// blueprintOf returns the file that a command's argument names, or else the project's.
func (s *session) blueprintOf(args []string) (string, error) {
	switch {
	case len(args) > 0:
		return blueprintFile(args[0]), nil
	case s.settings.Blueprint != "":
		return blueprintFile(s.settings.Blueprint), nil
	}
	return "", fmt.Errorf("usage: %s BLUEPRINT; give a blueprint, or name one in %s; see `%[1]s --help`", s.command.CommandPath(), cmp.Or(s.project.Path, project.FileName))
}

// checkListed keeps a forgotten or misspelt -d from making a second copy of everything.
func (s *session) checkListed(ctx context.Context, name string) error {
	listed := s.project.Names()
	hint := spelling.Suggest(name, listed)
	if len(listed) == 0 || s.project.Lists(name) || name == s.project.Deployment && hint == "" {
		return nil
	}
	if exists, err := s.workspace.HasRecords(ctx, name); exists || err != nil {
		return err
	}
	if hint == "" && (name != defaultDeployment || s.command.Flags().Changed("deployment")) {
		s.view.Warn("%s does not list deployment %q, so it has only the shared settings", s.project.Path, name)
		return nil
	}
	return fmt.Errorf("%s does not list deployment %q%s; choose from %s, or add it there", s.project.Path, name, hint, strings.Join(listed, ", "))
}

// commandLine returns the command for the history, without the secrets in it.
func (s *session) commandLine() string {
	words := append([]string{s.command.CommandPath()}, s.command.Flags().Args()...)
	s.command.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch key, text, isPair := strings.Cut(value, "="); {
			case flag.NoOptDefVal == value:
				words = append(words, "--"+flag.Name)
				continue
			case flag.Name == "secret":
				value = key + "=(hidden)"
			case strings.HasPrefix(strings.TrimSpace(value), "{"):
				value = "{…}"
			case isPair && strings.ContainsAny(text, "{["):
				value = key + "=…"
			case isPair:
				value = key + "=" + s.hidden.Redact(text)
			}
			words = append(words, "--"+flag.Name, value)
		}
	})
	return s.hidden.Redact(strings.Join(words, " "))
}

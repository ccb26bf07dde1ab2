package cli

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

const defaultDeployment = "default"

// flags are those that every command takes, so that a script can pass one set
// to all.
type flags struct {
	inputs, secrets, secretFiles []string
	// parameters are the -p of run.
	parameters []string

	deployment, state string
	// deny, labels and blueprints are as typed.
	deny, labels, blueprints []string
	lockTimeout              time.Duration
	sandbox                  bool
	sandboxURL               string
	standIns, runScripts     bool
	parallel                 int
	// reviewed says that a saved plan supplies the blueprint and its secrets.
	reviewed bool
	yes      bool
}

func (f *flags) rehearsal() bool { return f.sandbox || f.sandboxURL != "" }

// mustAsk reports whether a change needs the user's answer.
func (f *flags) mustAsk() bool { return !f.yes && !f.rehearsal() }

func (a *app) mayHoldSecrets(path string) bool {
	f := &a.flags
	return slices.Contains(slices.Concat(f.secretFiles, f.inputs, f.parameters), path) || a.project.Reads(path)
}

func (a *app) addGlobalFlags(root *cobra.Command) {
	f, set := &a.flags, root.PersistentFlags()
	set.StringArrayVarP(&f.inputs, "inputs", "i", nil, "an input as `K=V`, or a file of them (repeatable)")
	set.StringArrayVar(&f.secrets, "secret", nil, "a secret as `K=V` (repeatable)")
	set.StringArrayVar(&f.secretFiles, "secrets", nil, "a YAML or JSON `FILE` of secrets")
	set.StringVarP(&f.deployment, "deployment", "d", defaultDeployment, "the deployment's `NAME`")
	set.StringVar(&f.state, "state", workspace.DefaultState, "a `DIR` or gs://BUCKET/PREFIX")
	set.StringArrayVar(&f.deny, "deny", nil, "refuse a `HARM`: data-loss, outage, replace, delete")
	set.DurationVar(&f.lockTimeout, "lock-timeout", 0, "wait up to `TIME` for the lock, such as 5m")
	set.StringArrayVar(&f.labels, "label", nil, "a deployment's label as `K=V` (repeatable)")
	set.StringArrayVar(&f.blueprints, "blueprint", nil, "a child's blueprint as `ID=PATH` (repeatable)")
	set.BoolVar(&f.sandbox, "sandbox", false, "rehearse on the built-in emulator")
	set.StringVar(&f.sandboxURL, "sandbox-url", "", "rehearse on the emulator at `URL`")
	set.BoolVar(&f.runScripts, "run-scripts", false, "run scripts and playbooks in a rehearsal")
	set.IntVar(&f.parallel, "parallel", 0, "run at most `N` operations at once")
	set.BoolVarP(&f.yes, "yes", "y", false, "do not ask before changing anything")
	set.BoolVar(&a.view.JSON, "json", false, "write results and events as JSON")
	set.BoolVarP(&a.view.Verbose, "verbose", "v", false, "show each operation and API call")

	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		if f.parallel < 0 {
			return errors.New("--parallel cannot be negative; 0 means no limit")
		}
		if f.lockTimeout < 0 {
			return errors.New("--lock-timeout cannot be negative; 0 means not to wait")
		}
		return checkSandboxURL(f)
	}
	_ = root.RegisterFlagCompletionFunc("deployment", a.completeDeployments) // the flag was just made
}

func addRollingFlag(cmd *cobra.Command, rolling *uint) {
	cmd.Flags().UintVar(rolling, "rolling", 0, "stop or replace a node's instances `N` at a time")
}

func checkSandboxURL(f *flags) error {
	if f.sandboxURL == "" {
		return nil
	}
	parsed, err := url.Parse(f.sandboxURL)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Host == "" {
		return fmt.Errorf("--sandbox-url %q is no URL; give the one that `provision sandbox serve` printed, such as http://127.0.0.1:8080", f.sandboxURL)
	}
	f.sandboxURL = strings.TrimRight(f.sandboxURL, "/")
	return nil
}

// refuseFlags refuses those that would have no effect beside another.
func refuseFlags(set *pflag.FlagSet, beside string, names ...string) error {
	if at := slices.IndexFunc(names, set.Changed); at >= 0 {
		return fmt.Errorf("--%s cannot be used with %s; leave it out", names[at], beside)
	}
	return nil
}

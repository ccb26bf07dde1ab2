package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/internal/workspace"
)

func (a *app) sandboxCommand() *cobra.Command {
	return parent("sandbox", "Run the GCP emulator by itself", `  provision sandbox serve --listen 127.0.0.1:8080
  eval "$(provision sandbox env http://127.0.0.1:8080)"`, a.sandboxServeCommand(), a.sandboxEnvCommand())
}

func (a *app) sandboxServeCommand() *cobra.Command {
	var (
		listen, role              string
		options                   sandbox.Options
		faults, quotas, behaviors []string
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the emulator; the first line printed is its URL",
		Example: `  provision sandbox serve --listen 127.0.0.1:8080 --latency 2s
  provision sandbox serve --fault 503,p=0.2 --seed 7 --quota CPUS=8`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := readSandboxOptions(&options, faults, quotas, behaviors); err != nil {
				return err
			}
			if cmd.Flags().Changed("permissions") {
				text, err := userfile.ReadText(role)
				if err == nil {
					options.Permissions, err = sandbox.ParseRole(text)
				}
				if err != nil {
					return fmt.Errorf("--permissions %s: %w", role, err)
				}
			}
			ctx, cancel := workspace.UntilStopped(cmd.Context(), a.stop)
			defer cancel()
			server, err := sandbox.Start(ctx, listen, options)
			if err != nil {
				return fmt.Errorf("start the sandbox: %w", err)
			}
			a.view.Out.Linef("%s", server.URL())
			<-ctx.Done()
			return server.Close()
		},
	}
	set := cmd.Flags()
	set.StringVar(&listen, "listen", "", "the `ADDR` to serve on (default a free loopback port)")
	set.DurationVar(&options.Latency, "latency", 0, "how long every mutation takes")
	set.StringVar(&options.Dir, "dir", "", "keep the cloud in `DIR` (default in memory)")
	set.StringArrayVar(&faults, "fault", nil, "inject a fault by its `SPEC` (repeatable)")
	set.Uint64Var(&options.Seed, "seed", 0, "the seed `N` of random faults")
	set.IntVar(&options.RateLimit, "rate-limit", 0, "allow `N` reads and N writes a minute")
	set.StringArrayVar(&quotas, "quota", nil, "limit a quota, as `METRIC=N` (repeatable)")
	set.IntVar(&options.MaxOperations, "max-operations", 0, "allow `N` operations of a type in flight (default 500)")
	set.StringArrayVar(&behaviors, "behavior", nil, "turn on an alternative GCP behavior, by its `NAME`")
	set.BoolVar(&options.RequireToken, "require-token", false, "refuse calls without the token that /token issues")
	set.StringVar(&role, "permissions", "", "grant only the role in `FILE`")
	return cmd
}

func readSandboxOptions(options *sandbox.Options, faults, quotas, behaviors []string) error {
	var failures error
	for _, spec := range faults {
		fault, err := sandbox.ParseFault(spec)
		options.Faults, failures = append(options.Faults, fault), errors.Join(failures, err)
	}
	options.Quotas = map[string]int{}
	for _, spec := range quotas {
		metric, limit, err := sandbox.ParseQuota(spec)
		options.Quotas[metric], failures = limit, errors.Join(failures, err)
	}
	for _, name := range behaviors {
		behavior, err := sandbox.ParseBehavior(name)
		options.Behaviors, failures = append(options.Behaviors, behavior), errors.Join(failures, err)
	}
	return failures
}

func (a *app) sandboxEnvCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "env [URL]",
		Short:   "Print the variables that point gcloud and OpenTofu at it",
		Example: `  eval "$(provision sandbox env http://127.0.0.1:8080)"`,
		Args:    arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if a.flags.sandboxURL = cmp.Or(append(args, a.flags.sandboxURL)...); a.flags.sandboxURL == "" {
				return errors.New("give the URL that `provision sandbox serve` printed, as an argument or with --sandbox-url")
			}
			if err := checkSandboxURL(&a.flags); err != nil {
				return err
			}
			variables := map[string]string{}
			for _, entry := range sandbox.Environment(a.flags.sandboxURL) {
				name, value, _ := strings.Cut(entry, "=")
				if variables[name] = value; !a.view.JSON {
					a.view.Out.Linef("export %s='%s'", name, strings.ReplaceAll(value, "'", `'\''`))
				}
			}
			if a.view.JSON {
				return a.view.Out.JSON(variables, true)
			}
			return nil
		},
	}
}

// Package fabric is the plugin that runs commands and scripts over SSH.
package fabric

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	"github.com/gcp-provision/gcp-provision/internal/companions/script"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	commandsTask = "fabric_plugin.tasks.run_commands"
	scriptTask   = "fabric_plugin.tasks.run_script"
)

// New returns the plugin.
func New(description plugin.Description) plugin.Plugin {
	return &plugin.Simple{
		Description: description,
		Tasks:       map[string]plugin.Task{commandsTask: runCommands, scriptTask: runScript},
		Fingerprint: fingerprint,
		Review:      review,
	}
}

func fingerprint(subject *plugin.Subject, operation plugin.Operation) plugin.Values {
	watched := plugin.Values{}
	maps.Copy(watched, script.Fingerprint(subject, operation))
	maps.Copy(watched, remote.Builds(subject))
	return watched
}

// settings are the inputs that both tasks take.
type settings struct {
	target         remote.Target
	sudo           bool
	env            map[string]string
	stdout, stderr bool
	fatalCodes     []string
}

func readSettings(subject *plugin.Subject, operation plugin.Operation, inputs input.Reader) settings {
	var target remote.Target
	if host := remote.HostOf(subject, operation); host != nil {
		var err error
		if target, err = remote.AgentTarget(host); err != nil {
			inputs.Rejectf("fabric_env", "builds on node %s, where %v", host.Name, err)
		}
	} else if env := inputs.Section("fabric_env"); !env.Has("host") && !env.Has("host_string") && inputs.Known("fabric_env") {
		env.Rejectf("host", "is needed, as the node is not a Compute node nor contained in one")
	}
	hides := func(stream string) bool {
		return slices.ContainsFunc(inputs.Strings("hide_output"), func(group string) bool {
			return slices.Contains([]string{"std" + stream, stream, "both", "output", "everything", "true"}, group)
		})
	}
	env := inputs.Section("fabric_env")
	return settings{
		target:     remote.ReadTarget(target, env),
		sudo:       inputs.Bool("use_sudo", false),
		env:        plain.Env(env, "shell_env"),
		stdout:     !hides("out"),
		stderr:     !hides("err"),
		fatalCodes: inputs.Strings("non_recoverable_error_exit_codes"),
	}
}

func review(_ context.Context, subject *plugin.Subject, proposal *plugin.Proposal, _ bool) {
	for _, operation := range subject.OwnOperations() {
		inputs := input.New(operation.Inputs)
		settings := readSettings(subject, operation, inputs)
		proposal.Secrets = append(proposal.Secrets, settings.target.Secrets()...)
		switch operation.Task {
		case scriptTask:
			script.Check(subject.Environment, inputs)
		case commandsTask:
			readCommands(inputs)
		}
		inputs.ReportTo(proposal)
	}
}

func readCommands(inputs input.Reader) []string {
	if inputs.Values["commands"] == nil {
		inputs.Rejectf("commands", "is missing; give a list of shell commands")
	}
	return inputs.Strings("commands")
}

// onMachine logs in and calls work, unless a rehearsal forbids that.
func onMachine(ctx context.Context, call *plugin.Invocation, host plugin.Host, base string,
	work func(settings, *remote.Machine) (plugin.Result, error),
) (plugin.Result, error) {
	inputs := input.New(call.Operation.Inputs)
	settings := readSettings(&call.Subject, call.Operation, inputs)
	if reason := settings.target.SkipReason(call.Environment); reason != "" || inputs.Err() != nil {
		return plugin.Result{Skipped: reason}, inputs.Err()
	}
	machine, err := remote.Open(ctx, &call.Subject, host, settings.target, base)
	if err != nil {
		return plugin.Result{}, err
	}
	defer machine.Close()
	machine.Sudo = settings.sudo
	result, err := work(settings, machine)
	// A failure is final, unless the blueprint says which ones are and this is not among them.
	exit := new(process.ExitError)
	if errors.As(err, &exit) && len(settings.fatalCodes) > 0 && !slices.Contains(settings.fatalCodes, strconv.Itoa(exit.Code)) {
		err = &plugin.RetryableError{Err: err}
	}
	return result, err
}

func runScript(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	job, err := script.Load(ctx, call)
	if err != nil {
		return plugin.Result{}, err
	}
	return onMachine(ctx, call, host, job.BaseDir, func(settings settings, machine *remote.Machine) (plugin.Result, error) {
		job.SetHostEnv(settings.env)
		job.Show(settings.stdout, settings.stderr)
		return job.Run(ctx, call, host, machine)
	})
}

// programName matches a first word that is safe to log; the rest of a command
// may hold a password.
var programName = lazy.Compile(`^\s*([\w./-]+)(\s|$)`)

func runCommands(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	inputs := input.New(call.Operation.Inputs)
	commands := inputs.Strings("commands")
	if err := inputs.Err(); err != nil {
		return plugin.Result{}, err
	}
	return onMachine(ctx, call, host, "", func(settings settings, machine *remote.Machine) (plugin.Result, error) {
		for i, command := range commands {
			name := fmt.Sprintf("command %d of %d", i+1, len(commands))
			if match := programName.FindStringSubmatch(command); match != nil {
				name += " (" + match[1] + ")"
			}
			host.Progress("running " + name)
			// As a file, the command stays out of the host's process list.
			file := machine.Path("command")
			if err := machine.WriteFile(file, []byte(command+"\n"), 0o600); err != nil {
				return plugin.Result{}, err
			}
			output := script.NewOutput(host, settings.stdout, settings.stderr)
			err := machine.Run(ctx, process.Command{
				Args: []string{"sh", "-c", `exec "$(command -v bash || echo sh)" "$0"`, file},
				Env:  settings.env, Stdout: output.Stdout, Stderr: output.Stderr,
			})
			if err := output.Explain(name+" on "+settings.target.Host, err); err != nil {
				return plugin.Result{}, err
			}
		}
		return plugin.Result{}, nil
	})
}

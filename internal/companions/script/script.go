// Package script is the plugin that runs shell and Python scripts, on this
// machine or over SSH, and answers their ctx calls.
package script

import (
	"context"
	"errors"

	"github.com/gcp-provision/gcp-provision/internal/companions/files"
	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// New returns the plugin.
func New(description plugin.Description) plugin.Plugin {
	return &plugin.Simple{
		Description: description,
		Tasks:       map[string]plugin.Task{"script_runner.tasks.run": run},
		Fingerprint: Fingerprint,
		Review:      review,
	}
}

// Fingerprint makes a change to a script's file run it again.
func Fingerprint(subject *plugin.Subject, operation plugin.Operation) plugin.Values {
	name, _ := operation.Inputs["script_path"].(string)
	if name == "" || files.IsURL(name) {
		return nil
	}
	return plugin.Values{"script": files.DigestFile(files.Resolve(subject.Environment, name))} // the review reports a missing file
}

func review(ctx context.Context, subject *plugin.Subject, proposal *plugin.Proposal, offline bool) {
	for _, operation := range subject.OwnOperations() {
		inputs := input.New(operation.Inputs)
		job := Check(subject.Environment, inputs)
		if operation.OnHost {
			host := remote.HostOf(subject, operation)
			if host == nil {
				inputs.Rejectf("executor", "is host_agent, but %v", errNoHost)
			} else if target, err := remote.AgentTarget(host); err != nil {
				inputs.Rejectf("executor", "is host_agent, and on node %s %v", host.Name, err)
			} else {
				proposal.Secrets = append(proposal.Secrets, target.Secrets()...)
				if target.User == "" && plugin.Known(host.Properties["agent_config"]) && !offline && !subject.Environment.Rehearsal {
					inputs.Rejectf("executor", "is host_agent, which logs in over SSH, but node %s has no agent_config.user; "+
						"set it, or set the operation's executor to central_deployment_agent", host.Name)
				}
			}
		} else if !offline && findPython() == "" && job.isPython(ctx) {
			inputs.Rejectf("script_path", "is Python, but there is no python3 on PATH; install Python 3")
		}
		inputs.ReportTo(proposal)
	}
}

var errNoHost = errors.New("the node is not a Compute node nor contained in one; use central_deployment_agent")

func run(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	job, err := Load(ctx, call)
	if err != nil {
		return plugin.Result{}, err
	}
	var machine Machine
	if call.Operation.OnHost {
		compute := remote.HostOf(&call.Subject, call.Operation)
		if compute == nil {
			return plugin.Result{}, errNoHost
		}
		target, targetErr := remote.AgentTarget(compute)
		if reason := target.SkipReason(call.Environment); reason != "" || targetErr != nil {
			return plugin.Result{Skipped: reason}, targetErr
		}
		job.SetHostEnv(plain.Env(input.New(compute.Properties).Section("agent_config"), "env"))
		machine, err = remote.Open(ctx, &call.Subject, host, target, job.BaseDir)
	} else {
		machine, err = openLocal(call.Environment)
	}
	if err != nil {
		return plugin.Result{}, err
	}
	defer machine.Close()
	result, err := job.Run(ctx, call, host, machine)
	// Blueprints count on a script being tried again, unless it calls abort-operation.
	if exit := new(process.ExitError); errors.As(err, &exit) {
		err = &plugin.RetryableError{Err: err}
	}
	return result, err
}

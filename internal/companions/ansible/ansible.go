// Package ansible is the plugin that runs playbooks with ansible-playbook.
package ansible

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	taskPrefix      = "cloudify_ansible.tasks."
	runTask         = taskPrefix + "run"
	precreateTask   = taskPrefix + "precreate"
	installTask     = taskPrefix + "install"
	storeConfigTask = taskPrefix + "set_playbook_config"
	addHostTask     = taskPrefix + "ansible_requires_host"

	playbookType = "cloudify.nodes.ansible.Playbook"
	executorType = "cloudify.nodes.ansible.Executor"

	// memoLiteral lists the texts among a Playbook's runtime properties that
	// must not be read as templates.
	memoLiteral = "literal"
)

// New returns the plugin.
func New(description plugin.Description) plugin.Plugin {
	hosts := &hostEditor{}
	return &plugin.Simple{
		Description: description,
		Tasks: map[string]plugin.Task{
			runTask:                            run,
			precreateTask:                      precreate,
			storeConfigTask:                    storeConfig,
			installTask:                        install,
			addHostTask:                        hosts.add,
			taskPrefix + "ansible_remove_host": hosts.remove,
			taskPrefix + "store_facts":         storeFacts,
			taskPrefix + "update_venv":         install,
			taskPrefix + "cleanup":             cleanup,
			taskPrefix + "uninstall":           cleanup,
			taskPrefix + "configure": func(context.Context, *plugin.Invocation, plugin.Host) (plugin.Result, error) {
				return plugin.Result{}, nil
			},
		},
		Fingerprint: fingerprint,
		Review:      review,
	}
}

// fingerprint returns what an operation depends on besides its inputs.
func fingerprint(subject *plugin.Subject, operation plugin.Operation) plugin.Values {
	switch operation.Task {
	case runTask:
		c := readConfig(subject, operation)
		watched := plugin.Values{"playbook": sourceDigest(subject.Environment, c)}
		maps.Copy(watched, remote.Builds(subject))
		for name, value := range c.values.Values {
			if _, isInput := operation.Inputs[name]; !isInput && !plain.Empty(value) {
				watched[name] = value
			}
		}
		if inventory := chooseInventory(subject, operation, c); inventory.generated {
			watched["inventory"] = inventory.value
		} else if digest := inventory.digest(subject.Environment); digest != "" {
			watched["inventory"] = digest
		}
		return watched
	case addHostTask:
		if subject.Link != nil {
			return plugin.Values{"host": hostOfLink(subject, input.New(hostInputs(subject, operation))).vars}
		}
	}
	return nil
}

func review(_ context.Context, subject *plugin.Subject, proposal *plugin.Proposal, offline bool) {
	for _, operation := range subject.OwnOperations() {
		switch operation.Task {
		case runTask, storeConfigTask:
			// A Playbook's reload runs through its relationships, which are reviewed themselves.
			if operation.Phase == plugin.PhaseOnDemand && subject.Node.Is(playbookType) {
				continue
			}
			c := readConfig(subject, operation)
			proposal.Secrets = append(proposal.Secrets, c.secrets()...)
			if operation.Task == runTask {
				checkSource(subject.Environment, c)
				chooseInventory(subject, operation, c).check(subject.Environment, c)
				c.tools.check(subject, c.values, offline)
			} else if slices.Contains(proposal.Operations, operation.Key()) {
				maps.Copy(proposal.Attributes, storedConfig(operation))
			}
			c.values.ReportTo(proposal)
		case addHostTask:
			if inputs := input.New(hostInputs(subject, operation)); subject.Link != nil {
				proposal.Secrets = append(proposal.Secrets, secretsIn(hostOfLink(subject, inputs).vars, nil)...)
				inputs.ReportTo(proposal)
			}
		}
	}
}

// storedConfig returns the runtime properties that hold a Playbook's values.
func storedConfig(operation plugin.Operation) plugin.Values {
	attributes := plugin.Values{}
	for name, value := range operation.Inputs {
		if !plain.Empty(value) {
			attributes[name] = value
		} else if name != "sources" { // connected_to_host may have filled that one
			attributes[name] = nil
		}
	}
	return attributes
}

func storeConfig(_ context.Context, call *plugin.Invocation, _ plugin.Host) (plugin.Result, error) {
	return plugin.Result{Changes: plugin.Changes{
		Attributes: storedConfig(call.Operation),
		Memo:       plugin.Values{memoLiteral: literalTexts(&call.Subject)},
		Secrets:    readConfig(&call.Subject, call.Operation).secrets(),
	}}, nil
}

// precreate installs what the node asks for ahead of its playbook.
func precreate(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	c := readConfig(&call.Subject, call.Operation)
	if err := c.values.Err(); err != nil || !c.tools.installsAnything() {
		return plugin.Result{}, err
	}
	tools, err := c.tools.prepare(ctx, &call.Subject, host)
	return plugin.Result{Changes: plugin.Changes{Attributes: tools.attributes}}, err
}

// install makes an Ansible node's environment, or adds to it.
func install(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	values := input.New(jsontree.Clone(call.Node.Properties))
	for name, value := range call.Operation.Inputs {
		if !plain.Empty(value) {
			values.Values[name] = value
		}
	}
	wanted := readToolchain(values)
	wanted.shared = true
	if call.Operation.Task != installTask {
		// The environment may be on another machine, so everything is asked for again.
		have := input.New(call.Node.Attributes)
		wanted.packages = union(have.Strings(installedPackages), wanted.packages)
		wanted.collections = union(have.Strings(installedCollections), wanted.collections)
		wanted.roles = union(have.Strings(installedRoles), wanted.roles)
	}
	if err := values.Err(); err != nil {
		return plugin.Result{}, err
	}
	tools, err := wanted.prepare(ctx, &call.Subject, host)
	return plugin.Result{Changes: plugin.Changes{Attributes: tools.attributes}}, err
}

func union(first, second []string) []string {
	all := slices.Clone(first)
	for _, item := range second {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

// cleanup removes what an instance installed. After one relationship there is
// nothing to do: the source's others still need its values.
func cleanup(_ context.Context, call *plugin.Invocation, _ plugin.Host) (plugin.Result, error) {
	if call.Link != nil {
		return plugin.Result{}, nil
	}
	if err := os.RemoveAll(instanceDir(&call.Subject)); err != nil {
		return plugin.Result{}, err
	}
	return plugin.Result{Changes: plugin.Changes{Attributes: plain.Removal(call.Node.Attributes)}}, nil
}

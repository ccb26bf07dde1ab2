package ansible

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/companions/plain"
	"github.com/gcp-provision/gcp-provision/internal/companions/process"
	"github.com/gcp-provision/gcp-provision/internal/companions/remote"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	input "github.com/gcp-provision/gcp-provision/internal/lifecycle/inputs"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// hostEntry is one host of a generated inventory.
type hostEntry struct {
	name   string
	groups []string
	vars   any
}

// hostInputs returns what shapes a generated host: the operation's inputs, and
// the SSH arguments that the run has from them or from its node.
func hostInputs(subject *plugin.Subject, operation plugin.Operation) plugin.Values {
	inputs := plugin.Values{}
	maps.Copy(inputs, operation.Inputs)
	inputs["ssh_common_args"] = valuesOf(subject, operation)["ssh_common_args"]
	return inputs
}

func hostOfLink(subject *plugin.Subject, inputs input.Reader) hostEntry {
	target := &subject.Link.Peer
	if !target.Is(remote.ComputeType) && !inputs.Has("group_name") && !inputs.Has("hostname") && !inputs.Has("host_config") {
		inputs.Rejectf("sources", "cannot be made from %s, which is not a Compute node; give sources, or hostname and host_config", target.Name)
	}
	return hostOf(target, inputs)
}

func hostOf(node *plugin.Node, inputs input.Reader) hostEntry {
	entry := hostEntry{
		name:   cmp.Or(inputs.Text("hostname"), strings.ToLower(strings.ReplaceAll(node.ID, "_", "-"))),
		groups: append([]string{cmp.Or(inputs.Text("group_name"), node.Types[0])}, node.Groups...),
	}
	if inputs.Has("host_config") {
		inputs.Section("host_config")
		entry.vars = inputs.Values["host_config"]
		return entry
	}
	if !plugin.Known(node.Properties["agent_config"]) {
		entry.vars = plugin.Unknown{}
		return entry
	}
	target, err := remote.AgentTarget(node)
	if err != nil {
		inputs.Rejectf("sources", "cannot be made from %s, where %v", node.Name, err)
	}
	vars := plugin.Values{
		"ansible_host":            remote.Address(node),
		"ansible_user":            target.User,
		"ansible_ssh_pass":        target.Password,
		"ansible_become_pass":     target.SudoPassword,
		"ansible_become":          inputs.With(node.Properties).Bool("ansible_become", true),
		"ansible_ssh_common_args": sshArguments(&target, inputs),
	}
	if target.Host != "" {
		vars["ansible_host"] = target.Host
	}
	if target.Port != remote.DefaultPort {
		vars["ansible_port"] = target.Port
	}
	if target.Timeout != remote.DefaultTimeout {
		vars["ansible_ssh_timeout"] = int(target.Timeout.Seconds())
	}
	if len(target.Keys) > 0 {
		vars["ansible_ssh_private_key_file"] = target.Keys[0]
	}
	maps.DeleteFunc(vars, func(_ string, value any) bool { return plain.Empty(value) })
	entry.vars = vars
	return entry
}

// sshArguments spells a target's way in for OpenSSH. As a host's variable it
// replaces the flag of that name, so it must repeat that.
func sshArguments(target *remote.Target, inputs input.Reader) string {
	var args []string
	if target.Unchecked {
		args = append(args, "-o StrictHostKeyChecking=no")
	}
	if len(target.ProxyCommand) > 0 {
		args = append(args, "-o "+process.Quote("ProxyCommand="+process.Quote(target.ProxyCommand...)))
	}
	if target.Gateway != nil {
		args = append(args, "-o "+process.Quote("ProxyJump="+target.Gateway.Login()))
	}
	if len(args) == 0 {
		return ""
	}
	return strings.TrimSpace(strings.Join(args, " ") + " " + inputs.Text("ssh_common_args"))
}

// addTo returns a copy of an inventory with the host in it.
func (h hostEntry) addTo(sources plugin.Values) plugin.Values {
	sources = jsontree.Clone(sources)
	for i, group := range h.groups {
		hosts := child(child(child(child(sources, "all"), "children"), group), "hosts")
		if hosts[h.name] = nil; i == 0 {
			hosts[h.name] = h.vars
		}
	}
	return sources
}

func child(parent plugin.Values, key string) plugin.Values {
	values, _ := parent[key].(map[string]any)
	if values == nil {
		values = plugin.Values{}
		parent[key] = values
	}
	return values
}

// withoutHost returns a copy of a generated inventory, less a host and the
// groups that held nothing else.
func withoutHost(sources plugin.Values, name string) plugin.Values {
	sources = jsontree.Clone(sources)
	groups := child(child(sources, "all"), "children")
	for groupName, value := range groups {
		group, _ := value.(map[string]any)
		hosts, _ := group["hosts"].(map[string]any)
		if _, found := hosts[name]; found {
			if delete(hosts, name); len(hosts) == 0 && len(group) == 1 {
				delete(groups, groupName)
			}
		}
	}
	return sources
}

// hostEditor keeps the runtime property sources in step with relationships.
// Those to one node are unlinked side by side, each from the same snapshot, so
// it remembers which hosts have gone.
type hostEditor struct {
	mutex   sync.Mutex
	removed map[[2]string]bool // by source instance and host name
}

const memoHost = "host"

func (e *hostEditor) add(_ context.Context, call *plugin.Invocation, _ plugin.Host) (plugin.Result, error) {
	if call.Link == nil {
		return plugin.Result{}, errNotRelationship
	}
	inputs := input.New(hostInputs(&call.Subject, call.Operation))
	entry := hostOfLink(&call.Subject, inputs)
	if err := inputs.Err(); err != nil {
		return plugin.Result{}, err
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	delete(e.removed, [2]string{call.Node.ID, entry.name})
	sources, _ := call.Node.Attributes["sources"].(map[string]any)
	if earlier, found := call.Link.Memo[memoHost].(string); found {
		sources = withoutHost(sources, earlier)
	}
	return plugin.Result{Changes: plugin.Changes{
		Attributes: plugin.Values{"sources": entry.addTo(sources)},
		Memo:       plugin.Values{memoHost: entry.name},
		Secrets:    secretsIn(entry.vars, nil),
	}}, nil
}

func (e *hostEditor) remove(ctx context.Context, call *plugin.Invocation, host plugin.Host) (plugin.Result, error) {
	if call.Link == nil {
		return plugin.Result{}, errNotRelationship
	}
	name, _ := call.Link.Memo[memoHost].(string)
	sources, _ := call.Node.Attributes["sources"].(map[string]any)
	if name == "" || sources == nil {
		return plugin.Result{}, nil
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.removed == nil {
		e.removed = map[[2]string]bool{}
	}
	e.removed[[2]string{call.Node.ID, name}] = true
	for gone := range e.removed {
		if gone[0] == call.Node.ID {
			sources = withoutHost(sources, gone[1])
		}
	}
	return plugin.Result{}, host.Checkpoint(ctx, plugin.Changes{Attributes: plugin.Values{"sources": sources}})
}

var errNotRelationship = errors.New("this task works only as an operation of a relationship")

package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// fakeSchema has three node types: a thing and a vm own a resource, and an app owns none.
const fakeSchema = `
plugins:
  fake: {executor: central_deployment_agent, package_name: fake}
node_types:
  thing:
    derived_from: cloudify.nodes.Root
    properties: &properties
      name: {required: false}          # a change replaces the resource; the default is the instance's id
      size: {required: false}          # a change is an update, which stops a vm
      create_first: {default: false}
      requires: {required: false}      # the claim of what the run must create first
      pinned: {default: false}         # it blocks the deletion of its dependencies
      deletion_policy: {default: delete}
    interfaces: &interfaces
      cloudify.interfaces.lifecycle: {create: {implementation: fake.create, max_retries: 0}, delete: fake.delete}
      cloudify.interfaces.validation: {check_status: fake.check}
  vm: {derived_from: cloudify.nodes.Compute, properties: *properties, interfaces: *interfaces}
  app: {derived_from: cloudify.nodes.Root, properties: *properties, interfaces: *interfaces}
relationships:
  cloudify.relationships.attached:
    derived_from: cloudify.relationships.connected_to
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle: {establish: fake.attach, unlink: fake.detach}
`

// fake is a plugin, with its cloud, that runs inside the test.
type fake struct {
	inspects bool
	// defers leaves each unlink to the source's update or deletion.
	defers bool

	mu        sync.Mutex
	resources map[string]bool
	// calls are written as "create vm_1", and so are the keys of failing.
	calls   []string
	failing map[string]error
	created int
}

var (
	errFailed = errors.New("it failed")
	// errNoAnswer is a create that took effect, and is left pending.
	errNoAnswer = errors.New("no answer came")
)

func (f *fake) Describe(context.Context) (plugin.Description, error) {
	return plugin.Description{Name: "fake", Inspects: f.inspects}, nil
}

func (f *fake) Validate(context.Context, *plugin.Subject) (plugin.Proposal, error) {
	return plugin.Proposal{Open: true}, nil
}

func (f *fake) Discover(context.Context, plugin.Query) (plugin.Discovery, error) {
	return plugin.Discovery{}, errors.ErrUnsupported
}

func (f *fake) Plan(context.Context) (plugin.Planner, error) { return f, nil }
func (f *fake) Close() error                                 { return nil }

func claimOf(node plugin.Node) string {
	if node.Is("app") {
		return ""
	}
	name, _ := node.Properties["name"].(string)
	return cmp.Or(name, node.ID)
}

func (f *fake) Propose(_ context.Context, s *plugin.Subject, goal plugin.Goal) (plugin.Proposal, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	wanted, memo := s.Node.Properties, s.OwnMemo()
	switch {
	case goal == plugin.GoalDelete && wanted["deletion_policy"] == "protect":
		return plugin.Proposal{Refused: "it is protected"}, nil
	case goal == plugin.GoalDelete:
		return plugin.Proposal{Keeps: wanted["deletion_policy"] == "keep"}, nil
	case s.Link != nil && memo == nil:
		return plugin.Proposal{Action: plugin.ActionCreate}, nil
	case s.Link != nil, goal == plugin.GoalOperate:
		return plugin.Proposal{}, nil
	}
	proposal := plugin.Proposal{Claim: claimOf(s.Node)}
	if claim, requires := wanted["requires"].(string); requires {
		proposal.Requires = []plugin.Requirement{{Claim: claim, Refusal: "nothing makes " + claim}}
	}
	owned, _ := memo["claim"].(string)
	if proposal.Claim != owned && f.resources[proposal.Claim] {
		proposal.Clash = proposal.Claim + " exists already"
	}
	switch {
	case memo == nil, owned != "" && !f.resources[owned]:
		proposal.Action, proposal.Gone, proposal.Open = plugin.ActionCreate, memo != nil, true
	case goal == plugin.GoalReplace, owned != proposal.Claim, wanted["pinned"] == true && len(s.Doomed) > 0:
		proposal.Action, proposal.CreateFirst, proposal.Open = plugin.ActionReplace, wanted["create_first"] == true, true
	case !jsontree.Equal(memo["size"], wanted["size"]):
		proposal.Action, proposal.Disruptive, proposal.Operations = plugin.ActionUpdate, s.Node.Is("vm"), []string{lifecycle + "create"}
		proposal.Fields = []plugin.FieldChange{{Path: "size", Old: memo["size"], New: wanted["size"]}}
	}
	return proposal, nil
}

func (f *fake) Invoke(_ context.Context, call *plugin.Invocation, _ plugin.Host) (result plugin.Result, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	label := call.Operation.Task + " " + call.Node.ID
	if call.Settle {
		label = "settle " + label
	}
	if call.ReadOnly {
		label += " read-only"
	}
	f.calls = append(f.calls, label)
	if err = f.failing[label]; err != nil && !errors.Is(err, errNoAnswer) {
		return result, err
	}
	switch task, _, _ := strings.Cut(label, " "); task {
	case "settle":
		result.Pending = new(false)
	case "create":
		claim := claimOf(call.Node)
		if call.Node.Memo == nil {
			f.created++
			result.Attributes = plugin.Values{"id": fmt.Sprint("id-", f.created)}
		}
		if claim != "" {
			f.resources[claim] = true
		}
		result.Claim, result.Pending = &claim, new(err != nil)
		result.Memo = plugin.Values{"claim": claim, "size": call.Node.Properties["size"]}
	case "delete":
		if claim, _ := call.Node.Memo["claim"].(string); call.Node.Properties["deletion_policy"] != "keep" {
			delete(f.resources, claim)
		}
	case "attach":
		result.Memo = plugin.Values{"attached": true}
	case "detach":
		result.Deferred = f.defers
	}
	return result, err
}

package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// The limits of a tree of deployments. docs/components.md states them.
const (
	maxDepth    = 8
	maxChildren = 1000
)

// composer serves the operations of components. It is the one plugin that is no
// process of its own, since its work is to drive this workspace's deployments.
type composer struct{ w *Workspace }

func (composer) Describe(context.Context) (plugin.Description, error) {
	return plugin.Description{Name: blueprint.CompositionPackage, Rehearses: true, Inspects: true}, nil
}

func (composer) Discover(context.Context, plugin.Query) (plugin.Discovery, error) {
	return plugin.Discovery{}, nil
}
func (composer) Close() error                                   { return nil }
func (p composer) Plan(context.Context) (plugin.Planner, error) { return p, nil }

// Validate checks a child's blueprint with the inputs that the node gives it.
func (p composer) Validate(ctx context.Context, s *plugin.Subject) (plugin.Proposal, error) {
	parent := cmp.Or(find(&p.w.roster.offline, s.Environment.Deployment), find(&p.w.roster.active, s.Environment.Deployment))
	if s.Link != nil {
		return plugin.Proposal{}, nil
	}
	c, proposal := readComponent(s), plugin.Proposal{Open: true}
	if !c.shared && c.Err() == nil && c.Known(deploymentConfig+".id", blueprintConfig) {
		if !c.Bool(deploymentConfig+".auto_inc_suffix", false) {
			proposal.Claim = claimOn(c.id)
		}
		if err := parent.validateChild(ctx, c); err != nil {
			return proposal, err
		}
	}
	proposal.Diagnostics = c.Diagnostics
	return proposal, nil
}

func (d *Deployment) validateChild(ctx context.Context, c *component) error {
	b := d.blueprintOf(ctx, c, nil)
	if b == nil {
		return nil
	}
	b.allowMissing = d.family.allowMissing
	opened, err := d.workspace.open(ctx, c.id, opening{mode: ModeOffline, parent: d})
	if err != nil {
		return err
	}
	opened.family.origin = b.path
	opened.secrets.passed.Store(new(c.passed("secrets")))
	_, found, err := opened.validate(ctx, b)
	d.family.note(c.Node.ID, func(ch *child) { ch.node, ch.Deployment, ch.model, ch.found = c.Node.Name, opened, b.Model, found })
	return err
}

// blueprintOf returns a child's blueprint with its inputs, or reports to the component why there is none.
func (d *Deployment) blueprintOf(ctx context.Context, c *component, existing *Deployment) *Blueprint {
	w := d.workspace
	var b Blueprint
	var err error
	if pinned := w.pins[c.id]; pinned != nil {
		if b.Model, err = pinned.thaw(w.config.Home); err == nil {
			w.unpackAgain(ctx, c, b.Model.Dir)
		}
	} else if existing != nil && c.Installed && existing.installed() { // a heal or a scale takes up no edit
		b.Model, _, err = existing.engine.Stored()
		b.stored = true
	} else if b.path, err = w.sourceOf(ctx, c); err == nil {
		if err = d.checkDescent(b.path); err == nil {
			load, _ := w.loaded.LoadOrStore(b.path, sync.OnceValues(func() (*Blueprint, error) {
				return w.read(ctx, b.path, func(string) bool { return true }) // each node gives its own labels
			}))
			var loaded *Blueprint
			if loaded, err = load.(func() (*Blueprint, error))(); err == nil {
				b.Model, b.Diagnostics = loaded.Model, loaded.Diagnostics
			}
		}
	}
	switch {
	case errors.Is(err, errNotFetched):
		c.Warnf(blueprintConfig, "%v", err)
	case err != nil:
		c.Errorf(blueprintConfig, "%v", err)
	case b.Model == nil:
		c.Errorf(blueprintConfig, "its blueprint cannot be read: %v", b.Diagnostics)
	default:
		b.Inputs, b.Labels = c.bind(b.Model), c.labels(d.Name())
		if c.Err() == nil {
			return &b
		}
	}
	return nil
}

// checkDescent refuses a child whose blueprint is one of its ancestors', or that is one too many.
func (d *Deployment) checkDescent(path string) error {
	chain := []string{path}
	own, _ := os.Stat(path) // it was just found
	root := d
	for above := d; above != nil; root, above = above, above.parent {
		chain = slices.Insert(chain, 0, above.family.origin)
		if theirs, err := os.Stat(above.family.origin); err == nil && os.SameFile(own, theirs) {
			return fmt.Errorf("components form a cycle: %s; remove one of them", strings.Join(chain, " -> "))
		}
	}
	if len(chain) > maxDepth+1 {
		return fmt.Errorf("components are nested deeper than the limit of %d; flatten the blueprints", maxDepth)
	}
	if root.family.descendants.Add(1) > 4*maxChildren { // a plan may take four passes
		return fmt.Errorf("there are more components than the limit of %d; split the deployment", maxChildren)
	}
	return nil
}

// Propose plans the child, whose changes then join those of its node.
func (p composer) Propose(ctx context.Context, s *plugin.Subject, goal plugin.Goal) (proposal plugin.Proposal, err error) {
	parent := find(&p.w.roster.active, s.Environment.Deployment)
	if parent == nil { // it is planned aside, and its own components are left out
		return plugin.Proposal{}, nil
	} else if s.Link != nil {
		return parent.proposeWorkflow(ctx, s, goal)
	}
	switch c := readComponent(s); {
	case goal == plugin.GoalOperate && s.Operations[0].Task != "uninstall":
		for _, operation := range s.Operations {
			if workflow, passes := cascade(operation); passes && c.owned() != "" && err == nil {
				parent.family.note(s.Node.ID, func(ch *child) { ch.operated = true })
				err = parent.preview(ctx, s, operation, c.owned(), workflow)
			}
		}
	case goal >= plugin.GoalDelete:
		proposal.Keeps = c.owned() == ""
		err = parent.planChildRemoval(ctx, c)
	default:
		if !c.Known(deploymentConfig+".id", blueprintConfig) && (!c.shared || c.owned() != "") {
			c.Errorf("", "the ids and the archive in its resource_config must be known before the run; build them from inputs")
		}
		if c.Err() == nil {
			proposal, err = parent.proposeChild(ctx, c, goal)
		}
		proposal.Diagnostics = c.Diagnostics
	}
	return proposal, err
}

func (d *Deployment) proposeChild(ctx context.Context, c *component, goal plugin.Goal) (proposal plugin.Proposal, err error) {
	var other *Deployment
	if !c.shared {
		if other, err = d.claimChild(ctx, c, &proposal); err != nil || proposal.Clash != "" {
			proposal.Action, proposal.Open = plugin.ActionCreate, true
			return proposal, err
		}
	}
	if c.owned() != "" && (c.shared || c.owned() != c.id) {
		proposal.Action = plugin.ActionReplace
		proposal.Fields = []plugin.FieldChange{{Path: "deployment", Old: c.owned(), New: c.id, Replaces: true}}
		if c.owned() == c.id {
			proposal.Refused = "it would uninstall the deployment that it is to use; release that first with `provision forget " + c.Node.Name + "`"
		}
	}
	changes := false
	if proposal.External = c.shared; c.shared {
		other, err = d.sharedPeer(ctx, c)
	} else {
		changes, err = d.planChild(ctx, c, other, goal)
		d.engine.NoteRead(c.id, engine.AllCapabilities)
	}
	if proposal.Open = other == nil || c.Err() != nil; err == nil && !proposal.Open {
		proposal.Attributes, err = c.attributes(other)
	}
	if c.Node.Attributes["deployment"] != nil && proposal.Action == plugin.ActionNone {
		proposal.Fields = changedParts(c.Node.Attributes, proposal.Attributes)
	}
	if changes || proposal.Open || len(proposal.Fields) > 0 || c.Node.Attributes["deployment"] == nil {
		proposal.Action = max(proposal.Action, plugin.ActionUpdate)
		for _, operation := range c.Operations {
			if operation.Task == "install" {
				proposal.Operations = append(proposal.Operations, operation.Key())
			}
		}
	}
	if changes {
		proposal.Reason = fmt.Sprintf("it stands for deployment %q, whose changes follow", c.id)
	}
	return proposal, err
}

// changedParts compares the maps among runtime properties, key by key.
func changedParts(before, after plugin.Values) (changes []plugin.FieldChange) {
	for _, name := range fields.Keys(after) {
		was, is := fields.As[fields.Object](before[name]), fields.As[fields.Object](after[name])
		for _, key := range fields.Keys(was, is) {
			if !plugin.Known(is[key]) || !jsontree.Equal(was[key], is[key]) {
				changes = append(changes, plugin.FieldChange{Path: name + "." + key, Old: was[key], New: is[key]})
			}
		}
	}
	return changes
}

// sharedPeer returns the deployment that a node only reads, or nil if that is not known or not there.
func (d *Deployment) sharedPeer(ctx context.Context, c *component) (*Deployment, error) {
	if !fields.Known(c.id) {
		return nil, nil
	}
	other, err := d.workspace.peer(ctx, c.id)
	if err != nil {
		return nil, err
	}
	if _, err := other.engine.Section(blueprint.SectionCapabilities); errors.Is(err, engine.ErrNotInstalled) {
		c.Errorf(deploymentConfig+".id", "%v", d.workspace.notInstalled(ctx, c.id))
		return nil, nil
	}
	d.engine.NoteRead(c.id, engine.AllCapabilities)
	return other, nil
}

// claimChild settles the child's name and opens it. A proxy that finds another's deployment there uses that.
func (d *Deployment) claimChild(ctx context.Context, c *component, proposal *plugin.Proposal) (*Deployment, error) {
	names := c.names()
	if slices.Contains(names, c.owned()) {
		names = []string{c.owned()}
	}
	for _, c.id = range names {
		other, err := d.workspace.peer(ctx, c.id)
		if err != nil {
			return nil, err
		}
		holder := d.Name() + " " + c.Node.ID
		if len(names) == 1 { // the engine tells apart the instances of one node
			holder = d.Name() + " " + c.Node.Name
		}
		if other.belongsTo(c) && d.root().family.reserve(c.id, holder) && !d.descendsFrom(c.id) {
			proposal.Claim = claimOn(c.id)
			// It is locked only now, so it may have been installed meanwhile.
			if other, err = d.openChild(ctx, c); err != nil || other.belongsTo(c) {
				return other, err
			}
		}
	}
	if c.shared = c.isProxy(); !c.shared {
		proposal.Claim = claimOn(c.id)
		proposal.Clash = fmt.Sprintf("deployment %q exists already, or another component has that id; choose another id, set external_resource: true to read it, "+
			"or take it over with `provision adopt BLUEPRINT NODE=%[1]s`", c.id)
	}
	return nil, nil
}

func (d *Deployment) installed() bool { return d.engine.Deployment().Revision != "" }

func (d *Deployment) belongsTo(c *component) bool {
	owner := d.engine.Deployment().Owner
	return !d.installed() || owner == c.Node.ID || c.owned() == d.Name() && owner == fields.Text(c.Node.Memo[formerKey])
}

// planChild reports whether the child has changes.
func (d *Deployment) planChild(ctx context.Context, c *component, opened *Deployment, goal plugin.Goal) (changes bool, _ error) {
	opened.family.planning.Lock() // two nodes may name one child, which the engine then refuses
	defer opened.family.planning.Unlock()
	b := d.blueprintOf(ctx, c, opened)
	if b == nil {
		return false, nil
	}
	options := engine.Options{Rolling: c.Rolling, Strict: c.Strict, Owner: c.Node.ID}
	options.FollowsNew = c.FollowsNew || slices.ContainsFunc(c.Links, func(l plugin.Link) bool { return l.Peer.Action != plugin.ActionNone })
	if (c.Installed || d.family.sibling != nil) && !opened.installed() { // a scale keeps to the project and the zone last installed
		if opened.family.sibling = d.installedChild(ctx, c.Node.Name); opened.family.sibling != nil {
			options.Defaults = opened.family.sibling.engine.Deployment().Defaults
		}
	}
	if goal == plugin.GoalReplace {
		options.Replace = opened.nodesAmong(b.Model)
	}
	opened.secrets.passed.Store(new(c.passed("secrets")))
	plan, err := opened.Plan(ctx, Install(b, options), d.family.ui)
	if found, is := errors.AsType[blueprint.Diagnostics](err); is {
		return false, inComponent(c.Node.Name, found)
	} else if err != nil {
		return false, err
	}
	if plan.followsNew = options.FollowsNew; c.owned() != "" && c.owned() != c.id && len(plan.Refusals) > 0 {
		plan.Refusals = append(plan.Refusals, refusal(fmt.Sprintf(
			"its id changes from %q, so the new deployment is planned beside the old one; keep the id, or take the node out for one install", c.owned())))
	}
	d.family.note(c.Node.ID, func(ch *child) {
		ch.node, ch.Deployment, ch.model, ch.install, ch.held = c.Node.Name, opened, b.Model, plan, hold(plan)
	})
	return len(plan.Changes)+len(plan.Refusals) > 0 || !plugin.Known(b.Inputs) || !plugin.Known(c.passed("secrets")), nil
}

// installedChild returns a deployment that a node stands for already, here or in this deployment's sibling, or nil.
func (d *Deployment) installedChild(ctx context.Context, node string) *Deployment {
	for ; d != nil; d = d.family.sibling {
		for _, record := range d.Records() {
			if name, is := strings.CutPrefix(record.Claim, claimOn("")); is && record.Node == node {
				if other, err := d.workspace.peer(ctx, name); err == nil && other.installed() {
					return other
				}
			}
		}
	}
	return nil
}

// nodesAmong returns the recorded nodes that a model still has.
func (d *Deployment) nodesAmong(model *blueprint.Model) (names []string) {
	for _, record := range d.Records() {
		if model.Node(record.Node) != nil {
			names = append(names, record.Node)
		}
	}
	return slices.Compact(names)
}

func (d *Deployment) planChildRemoval(ctx context.Context, c *component) error {
	planned := d.family.child(c.Node.ID)
	if c.id = c.owned(); c.id == "" || planned.install != nil && planned.Name() == c.id { // a child that keeps its name is replaced node by node
		return nil
	}
	opened, err := d.openChild(ctx, c)
	if err != nil || !opened.installed() || !opened.belongsTo(c) {
		return err
	}
	plan, err := opened.Plan(ctx, Uninstall(d.family.ignoreFailure), d.family.ui)
	if err == nil {
		d.family.note(c.Node.ID, func(ch *child) { ch.node, ch.leaving, ch.removal = c.Node.Name, opened, plan })
	}
	return err
}

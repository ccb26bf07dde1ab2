package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
	"github.com/gcp-provision/gcp-provision/internal/state"
)

// roster finds the deployments that a command has opened, by name.
type roster struct {
	// active are those that it plans or changes, and offline those that it only validates.
	active, offline sync.Map
	// peers holds a function for each that it only reads.
	peers sync.Map
}

func (r *roster) add(d *Deployment) {
	if d.mode == ModeOffline {
		r.offline.Store(d.Name(), d)
	} else if d.mode != ModeRead {
		r.active.Store(d.Name(), d)
	}
}

func find(among *sync.Map, name string) *Deployment {
	found, _ := among.Load(name)
	d, _ := found.(*Deployment)
	return d
}

// peer returns a deployment as this command sees it. Another's state is read once.
func (w *Workspace) peer(ctx context.Context, name string) (*Deployment, error) {
	if d := find(&w.roster.active, name); d != nil {
		return d, nil
	}
	read, _ := w.roster.peers.LoadOrStore(name, sync.OnceValues(func() (*Deployment, error) {
		return w.open(ctx, name, opening{mode: ModeRead, foreign: true})
	}))
	return read.(func() (*Deployment, error))()
}

// HasRecords reports whether a deployment holds anything.
func (w *Workspace) HasRecords(ctx context.Context, name string) (bool, error) {
	d, err := w.peer(ctx, name)
	return err == nil && len(d.Records()) > 0, err
}

// IsComponent reports whether a deployment is another's child.
func (w *Workspace) IsComponent(ctx context.Context, name string) (bool, error) {
	d, err := w.peer(ctx, name)
	return err == nil && d.holder(ctx) != nil, err
}

// peers returns every deployment of the state location, in order. One that cannot be read is passed over with a warning.
func (w *Workspace) peers(ctx context.Context) (all []*Deployment, _ error) {
	names, err := w.Names(ctx)
	for name := range w.roster.active.Range {
		names = append(names, name.(string))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if d, err := w.peer(ctx, name); err != nil {
			w.log.Warn("deployment %q is passed over: %v", name, err)
		} else {
			all = append(all, d)
		}
	}
	return all, err
}

// holder returns the deployment that has this one as a component, or nil.
func (d *Deployment) holder(ctx context.Context) *Deployment {
	if d.engine.Deployment().Owner == "" {
		return nil
	}
	return d.workspace.holderOf(ctx, d.Name())
}

func (w *Workspace) holderOf(ctx context.Context, name string) *Deployment {
	all, _ := w.peers(ctx) // the state was just read, and one that cannot be is warned of
	for _, d := range all {
		if slices.ContainsFunc(d.Records(), func(r *state.Instance) bool { return r.Claim == claimOn(name) }) {
			return d
		}
	}
	return nil
}

// readers returns the deployments that read any of those capabilities of one, or with none given any at all.
func (w *Workspace) readers(ctx context.Context, of string, capabilities ...string) (names []string, _ error) {
	all, err := w.peers(ctx)
	for _, d := range all {
		if d.Name() != of && d.reads(of, capabilities) {
			names = append(names, d.Name())
		}
	}
	return names, err
}

// reads goes by the records too, since a node that stands for a deployment may have come or gone without an install.
func (d *Deployment) reads(of string, capabilities []string) bool {
	own := d.engine.Deployment()
	return slices.ContainsFunc(own.Reads[of], func(read string) bool {
		if read == engine.AllCapabilities {
			return len(own.Forgotten) == 0
		}
		return len(capabilities) == 0 || slices.Contains(capabilities, read)
	}) || slices.ContainsFunc(d.Records(), func(r *state.Instance) bool {
		return r.Claim == claimOn(of) || fields.String(r.Attributes, "deployment.id") == of
	})
}

// warnOfReaders comes before nodes leave a deployment without being uninstalled.
func (d *Deployment) warnOfReaders(ctx context.Context) {
	if readers, _ := d.workspace.readers(ctx, d.Name()); len(readers) > 0 { // it is only a courtesy
		d.workspace.log.Warn("deployment %q is read by %s; what they read from these nodes goes with them, so change those blueprints too", d.Name(), strings.Join(readers, ", "))
	}
}

// others are the further deployments, as the functions of one see them.
type others struct {
	ctx       context.Context //nolint:containedctx // functions are evaluated without one
	workspace *Workspace
	self      string
}

func (o others) Capability(deployment, name string, depth int) (any, error) {
	d, err := o.workspace.peer(o.ctx, deployment)
	if err != nil {
		return nil, err
	}
	value, err := d.engine.Capability(name, depth)
	if errors.Is(err, engine.ErrNotInstalled) {
		return nil, o.workspace.notInstalled(o.ctx, deployment)
	}
	return value, err
}

// notInstalled does not wrap [engine.ErrNotInstalled], which would be taken to mean the command's own deployment.
func (w *Workspace) notInstalled(ctx context.Context, name string) error {
	names, _ := w.Names(ctx) // they serve only the hint
	return fmt.Errorf("deployment %q is not installed in %s%s; install it first, or if it is a component, depend on that node",
		name, w.config.State, spelling.Suggest(name, names))
}

func (o others) Group(name string) (members []string, _ error) {
	all, err := o.workspace.peers(o.ctx)
	for _, d := range all {
		if groups, _ := d.engine.Labels()[blueprint.GroupLabel].([]any); slices.Contains(groups, any(name)) {
			members = append(members, d.Name())
		}
	}
	if len(members) == 0 && err == nil {
		err = fmt.Errorf("no deployment is in the group %q; install some with --label %s=%[1]s", name, blueprint.GroupLabel)
	}
	return members, err
}

func (o others) Consumers() ([]string, error) { return o.workspace.readers(o.ctx, o.self) }

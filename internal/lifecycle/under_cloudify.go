package lifecycle

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// inheritUnderCloudify takes over a subject that Cloudify's own plugin installed, before the first call about it.
// The records are made durable, and put into the call.
func (p *Plugin) inheritUnderCloudify(ctx context.Context, call *plugin.Invocation, mapped task, host plugin.Host) error {
	if call.Settings[plugin.CloudifyEngine] != true || call.Settle || len(call.OwnMemo()) > 0 {
		return nil
	}
	asked := &plugin.Takeover{Subject: call.Subject, Recorded: true}
	switch {
	case call.Link == nil:
		asked.Operations = append(slices.Clone(call.Operations), call.Operation)
		// Only an uninstall shows that a node which records nothing was installed.
		if _, creates, _ := p.createOperation(&asked.Subject); call.Operation.Phase == plugin.PhaseUninstall {
			asked.Done = []string{creates.Key()}
		}
	case mapped.effect == nil, len(call.Node.Memo) > 0 && !p.isInherited(call.Node):
		return nil
	case len(Mapping([]plugin.Link{*call.Link}, mapped.effect.Establish)) == 0:
		establish := call.Operation
		establish.Task, establish.Phase = TaskPrefix+mapped.effect.Establish, plugin.PhaseInstall
		asked.Link = new(*call.Link)
		asked.Link.Operations = []plugin.Operation{establish}
	}
	taken, err := p.takeOver(Traced(ctx, call.Environment), &takeover{asked: asked, lenient: true})
	for _, found := range taken.Diagnostics {
		if found.Level == plugin.LevelError {
			err = errors.Join(err, errors.New(found.Message))
		} else {
			host.Log(found.Level, found.Message)
		}
	}
	if err != nil || len(taken.Memo) == 0 {
		return err
	}
	if err := host.Checkpoint(ctx, taken.Changes); err != nil {
		return err
	}
	if call.Node.Attributes = edited(call.Node.Attributes, taken.Attributes); call.Link == nil {
		call.Node.Memo = edited(nil, taken.Memo)
	} else {
		call.Link.Memo, call.Link.Peer.Attributes = edited(nil, taken.Memo), edited(call.Link.Peer.Attributes, taken.TargetAttributes)
	}
	return nil
}

// protectUnderCloudify refuses the deletion of a protected object that is yet to be taken over.
func (d *planBuilder) protectUnderCloudify(t *Type) {
	read := d.planner.originals[t.Module].Read
	if d.Settings[plugin.CloudifyEngine] == true && len(d.Node.Memo) == 0 && !d.Spec.External() &&
		read != nil && read(d.Node.Attributes) != nil && d.deletionPolicy() == policyProtect {
		d.Refused = protected
	}
}

func (p *Plugin) isInherited(node plugin.Node) bool {
	return (&Spec{catalog: p.catalog}).recordOf(Peer{&node}).Inherited
}

func edited(values, edits plugin.Values) plugin.Values {
	values = fields.Clone(values)
	maps.Copy(values, edits)
	maps.DeleteFunc(values, func(_ string, value any) bool { return value == nil })
	return values
}

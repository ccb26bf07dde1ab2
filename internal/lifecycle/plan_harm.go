package lifecycle

import (
	"context"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
	"github.com/gcp-provision/gcp-provision/plugin"
)

const finishedFirst = "an interrupted request to create it may still arrive, so that is finished first, and its result deleted"

// weighLoss says what removing the present object comes to.
func (d *planBuilder) weighLoss(ctx context.Context, t *Type) {
	rec := d.memo.Main()
	if rec == nil && d.Note() == nil || rec != nil && rec.State == mutation.Deleted {
		d.Proposal.Keeps = rec == nil && d.Spec.External()
		d.protectUnderCloudify(t)
		return
	}
	switch policy := d.deletionPolicy(); {
	case rec.InDoubt():
		d.addReason(finishedFirst)
		d.weighDeletion(t, rec)
	case rec != nil && rec.State == mutation.External, rec == nil && d.Note()["external"] == true, policy == policyKeep:
		d.Proposal.Keeps = true
		if d.goal == plugin.GoalDelete {
			d.listRemovals(t, d.staleEntries())
		}
	case d.goal == plugin.GoalDelete && d.checkPolicy() != nil:
		d.Refused = d.checkPolicy().Error()
	case policy == policyProtect:
		d.Refused = protected
	case rec.Made() && d.guarded(ctx, rec):
		d.Refused = "it has " + rec.Of.Guard + ", so GCP would refuse to delete it; turn that off first"
	case rec != nil:
		if d.weighDeletion(t, rec); d.goal == plugin.GoalDelete {
			d.listRemovals(t, d.entriesOutside(rec))
		}
		if t.ReviewDeletion != nil && rec.Made() && d.Refused == "" && d.connectToDelete() {
			t.ReviewDeletion(ctx, d.Spec, d.cloud, rec.Ref, &d.Proposal)
		}
	}
}

func (d *planBuilder) weighDeletion(t *Type, rec *mutation.Record) {
	d.Disruptive = t.RunsVMs || t.Serves && d.Action == plugin.ActionReplace && !d.CreateFirst
	if t.LosesData != nil {
		var along string
		d.LosesData, along = t.LosesData(rec.Applied.Body)
		d.addReason(along)
	}
}

func (d *planBuilder) weighPause(pause *Pause, live Object) {
	d.Disruptive = true
	if lost := pause.Loses(live); lost != "" {
		d.LosesData = true
		d.addReason(lost)
	}
}

func (d *planBuilder) addReason(reason string) {
	d.Reason = strings.Trim(d.Reason+"; "+reason, "; ")
}

// weighOperations marks what a task that is called by name stops or loses.
func (d *planBuilder) weighOperations(ctx context.Context) {
	for _, operation := range d.OwnOperations() {
		mapped, _ := d.planner.lookUp(operation.Task)
		if d.use(operation); mapped.nodeType == nil {
			continue
		}
		if harm, harmful := mapped.nodeType.Harms[mapped.verb]; harmful && !d.Spec.External() {
			if d.Disruptive, d.LosesData = harm.Outage, harm.LosesData; harm.Pause != nil {
				d.weighPause(harm.Pause, d.Node.Attributes)
			}
		} else if mapped.verb == "delete" {
			d.weighLoss(ctx, mapped.nodeType.forNode(d.Spec))
		}
	}
}

// connectToDelete reports whether reads are possible. The question about a deletion otherwise makes none.
func (d *planBuilder) connectToDelete() bool {
	if d.goal == plugin.GoalDelete && d.planner.cache != nil && d.get == nil {
		d.Config.offline = false
		d.connect()
	}
	return d.get != nil
}

// guarded reports whether GCP itself protects an object. A deletion reads it
// only if it was protected when last seen, and is not held up by a failed read.
func (d *planBuilder) guarded(ctx context.Context, rec *mutation.Record) bool {
	field := rec.Of.Guard
	seen := fields.Get(d.Node.Attributes, field)
	if seen == true {
		d.connectToDelete()
	}
	if d.get == nil || field == "" || seen == nil {
		return false
	}
	live, err := rec.Of.Read(ctx, d.get, rec.Ref)
	return err == nil && rec.Is(live) && fields.Get(live, field) == true
}

package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/cfy"
	"github.com/gcp-provision/gcp-provision/internal/engine"
	"github.com/gcp-provision/gcp-provision/internal/jsontree"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// Adoption is what a deployment would own after [Deployment.TakeOver].
type Adoption struct {
	*engine.Takeover
	// OtherOwners is as [Takeover] has it.
	OtherOwners map[string][]string
}

// PlanAdopt works out how the deployment would own existing resources.
func (d *Deployment) PlanAdopt(ctx context.Context, b *Blueprint, wanted []engine.Adoption) (*Adoption, error) {
	b = d.complete(b)
	return d.planTakeover(ctx, b, func(ctx context.Context) (*engine.Takeover, error) {
		return d.engine.PlanAdopt(ctx, b.Model, b.Inputs, engine.Options{Labels: b.Labels, Owner: d.engine.Deployment().Owner}, wanted)
	})
}

// PlanMigrate works out how the deployment would have what Cloudify installed. The records are at
// a path, and id chooses among several deployments there.
func (d *Deployment) PlanMigrate(ctx context.Context, b *Blueprint, from, id string) (*Adoption, error) {
	b = d.complete(b)
	return d.planTakeover(ctx, b, func(ctx context.Context) (*engine.Takeover, error) {
		all, err := cfy.Read(ctx, from)
		if err != nil {
			return nil, err
		}
		recorded, err := cfy.Choose(all, id, d.environment.Deployment, func(node string) bool { return b.Model.Node(node) != nil })
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(recorded.Inputs)) {
			value, given := b.Inputs[name]
			declared := b.Model.Inputs[name]
			if !given && declared != nil {
				value = declared.Default
			}
			if declared != nil && isPlain(recorded.Inputs[name]) && (given || isPlain(value)) && fmt.Sprint(value) != fmt.Sprint(recorded.Inputs[name]) {
				d.workspace.log.Warn("input %q had another value in Cloudify; give that one with -i, unless you mean to change it", name)
			}
		}
		return d.engine.PlanMigrate(ctx, b.Model, b.Inputs, engine.Options{Labels: b.Labels, Owner: d.engine.Deployment().Owner}, recorded.Instances)
	})
}

// isPlain reports whether a recorded value holds no map, which may be a function.
func isPlain(value any) bool {
	plain := true
	jsontree.Rewrite(value, func(part any, _ []string) (any, bool) {
		_, isMap := part.(map[string]any)
		plain = plain && !isMap
		return nil, false
	})
	return plain
}

func (d *Deployment) planTakeover(ctx context.Context, b *Blueprint, plan func(context.Context) (*engine.Takeover, error)) (*Adoption, error) {
	if err := d.finishTransfer(ctx); err != nil {
		return nil, err
	}
	if err := d.prepareFor(b); err != nil {
		return nil, err
	}
	d.family.ui = refusingUI{}
	if _, err := d.checkInterrupted(ctx, Workflow{}); err != nil {
		return nil, err
	}
	if d.engine.Unsettled() > 0 {
		return nil, errors.New("an interrupted run has a change in flight; repeat that run first")
	}
	ctx, cancel := UntilStopped(ctx, d.workspace.config.Stop)
	defer cancel()
	t, err := plan(ctx)
	if found, is := errors.AsType[blueprint.Diagnostics](err); is {
		return nil, slices.Concat(b.Diagnostics, found, d.secrets.misspelt()).Sorted()
	} else if err != nil {
		return nil, err
	}
	t.Next = d.withChildren(t.Next).Plan
	d.completeAdvice(t.Next, b)
	t.Warnings = slices.Concat(b.Diagnostics, t.Warnings, t.Next.Warnings, d.secrets.misspelt()).Sorted()
	claims := map[string]bool{}
	for _, taken := range t.Instances {
		claims[taken.Resource] = taken.Resource != ""
	}
	owners := d.workspace.owners(ctx, claims)
	delete(owners, d.environment.Deployment)
	return &Adoption{t, owners}, nil
}

// TakeOver records an adoption, whole or not at all. It changes nothing in the cloud.
func (d *Deployment) TakeOver(ctx context.Context, adoption *Adoption) error {
	if d.store == nil {
		return fmt.Errorf("deployment %q is not open for changes", d.environment.Deployment)
	}
	if err := d.engine.TakeOver(ctx, adoption.Takeover); err != nil || !adoption.Changes() {
		return err
	}
	var nodes []string
	for _, taken := range adoption.Instances {
		if !taken.Already && !slices.Contains(nodes, taken.Node) {
			nodes = append(nodes, taken.Node)
		}
	}
	return d.recordEdit(ctx, nodes, "it was taken over")
}

// refusingUI keeps a takeover from finishing a component's interrupted run, which would change the cloud.
type refusingUI struct{ childUI }

func (refusingUI) Confirm() error {
	return errors.New("an interrupted run has a change in flight in a component; repeat that run first")
}

// completeAdvice fits what plugins and the engine suggest to the command that was run.
func (d *Deployment) completeAdvice(plan *engine.Plan, b *Blueprint) {
	var words []string
	if d.Name() != "default" {
		words = append(words, "-d", shellWord(d.Name()))
	}
	if b.path != "" { // a stored blueprint has none
		words = append(words, shellWord(b.path))
	}
	arguments := cmp.Or(strings.Join(words, " "), "BLUEPRINT")
	keep := "; to keep it, give it again with -i"
	if d.workspace.pins != nil { // a saved plan or a past run has fixed the inputs
		keep = ""
	} else if d.parent != nil {
		keep = "; to keep it, give it in the component's inputs"
	}
	for _, list := range []blueprint.Diagnostics{plan.Warnings, plan.Refusals} {
		for n, found := range list {
			list[n].Message = strings.NewReplacer(
				"`provision adopt BLUEPRINT NODE=", "`provision adopt "+arguments+" "+shellWord(found.Node)+"=",
				"`provision migrate BLUEPRINT", "`provision migrate "+arguments,
			).Replace(found.Message)
			if strings.HasSuffix(found.Message, engine.FallsBack) {
				list[n].Message += keep
			}
		}
	}
}

var plainWord = lazy.Compile(`^[-\w./@%+:,]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

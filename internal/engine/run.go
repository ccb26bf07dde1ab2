package engine

import (
	"context"
	"errors"
	"os"
	"reflect"
	"sync"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/engine/taskgraph"
	"github.com/gcp-provision/gcp-provision/internal/state"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// run is a plan in executable form.
type run struct {
	engine *Engine
	// recorded is empty if the run takes nothing away.
	desired, recorded *topology
	plans             map[string]*instancePlan
	// endingLinks are the links to unlink although their source stays, by its key.
	endingLinks   map[string][]*link
	ignoreFailure bool
	// rolling, if not 0, is how many instances of a node may be down at once.
	rolling int
	// finishesScaling says that the counts are all reached if the run succeeds.
	finishesScaling bool
	// onlyRemoves marks an uninstall, a rollback or a forgetting.
	onlyRemoves bool
	// final says that the run ends the deployment, and its work folder with it.
	final bool
	// prepare is the first edit, which is durable before any operation runs.
	prepare func(*stateTx) error

	graph taskgraph.Graph
	steps []*scheduledStep
	// cleanup are the tasks that delete, and installEnds the last of each install.
	cleanup, installEnds []*taskgraph.Task

	// warnings holds the messages of those that were reported, to give each once.
	warnings sync.Map

	mu     sync.Mutex
	report Report
	// stepsLeft counts the unfinished steps of each change, by its number.
	stepsLeft map[int]int
}

// scheduledStep is a step with the chain of tasks that carries it out.
type scheduledStep struct {
	Step
	tasks []*taskgraph.Task
}

func (e *Engine) newRun(desired *topology, plans map[string]*instancePlan) *run {
	return &run{engine: e, desired: desired, recorded: newTopology(), plans: plans, endingLinks: map[string][]*link{}, stepsLeft: map[int]int{}}
}

func (r *run) attributes(i *instance) (plugin.Values, bool) {
	if record := r.engine.ledger.instance(i.key); record != nil {
		return record.Attributes, false
	}
	return nil, false
}

func (r *run) action(i *instance) plugin.Action {
	plan := r.plans[i.key]
	switch {
	case plan == nil:
		return plugin.ActionNone
	case plan.gone && i.topology != r.desired:
		return plugin.ActionReplace
	default:
		return plan.action
	}
}

// addStep adds a chain of tasks. With the zero Step they are bookkeeping, which
// is reported only if it fails.
func (r *run) addStep(step Step, parts ...func(context.Context) error) []*taskgraph.Task {
	tasks := make([]*taskgraph.Task, len(parts))
	for n, part := range parts {
		if step == (Step{}) {
			tasks[n] = r.graph.Add(part)
		} else {
			tasks[n] = r.graph.Add(func(ctx context.Context) error {
				if n == 0 {
					r.engine.emit(Event{Kind: Started, Step: step})
				}
				err := part(ctx)
				if errors.Is(err, errDeferred) {
					r.engine.emit(Event{Kind: Finished, Step: r.leave(step), Elapsed: time.Since(tasks[0].Began), EndsChange: r.endStep(step, false)})
					return nil
				}
				if elapsed := time.Since(tasks[0].Began); err == nil && n == len(parts)-1 {
					r.engine.emit(Event{Kind: Finished, Step: step, Elapsed: elapsed, EndsChange: r.endStep(step, false)})
				} else if err != nil && !interrupted(ctx, err) {
					r.engine.emit(Event{
						Kind: Failed, Step: step, Elapsed: elapsed, EndsChange: r.endStep(step, true), Level: plugin.LevelError, Message: err.Error(),
					})
				}
				return err
			})
		}
		if n > 0 {
			r.graph.Order(tasks[n-1], tasks[n])
		}
	}
	if step != (Step{}) {
		r.steps = append(r.steps, &scheduledStep{step, tasks})
		r.stepsLeft[step.change]++
	}
	return tasks
}

// errDeferred ends a deletion that its plugin leaves to a later run.
var errDeferred = errors.New("the deletion is deferred")

// leave notes a deferred deletion, and returns the step as it is reported.
func (r *run) leave(step Step) Step {
	r.mu.Lock()
	defer r.mu.Unlock()
	step.Word = "postpone"
	r.report.Deferred = append(r.report.Deferred, Outcome{Step: step})
	return step
}

// endStep reports whether the step's change ends with it.
func (r *run) endStep(step Step, failed bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	left := r.stepsLeft[step.change]
	if r.stepsLeft[step.change]--; failed {
		r.stepsLeft[step.change] = 0
	}
	return step.change > 0 && left > 0 && r.stepsLeft[step.change] == 0
}

// interrupted tells the end of the whole run from the failure of one step.
func interrupted(ctx context.Context, err error) bool {
	return errors.Is(err, ErrInterrupted) || (ctx.Err() != nil && errors.Is(err, context.Cause(ctx)))
}

// Apply carries out a plan. A failed step is in the report, and lets unrelated
// steps end; the error is for what stopped the run as a whole.
func (e *Engine) Apply(ctx context.Context, plan *Plan) (*Report, error) {
	if len(plan.Refusals) > 0 {
		return nil, plan.Refusals
	}
	if plan.strict {
		return nil, errors.New("a strict plan only reports, and cannot be applied")
	}
	e.planning.Store(nil)
	report, err := plan.run.apply(ctx)
	if report != nil {
		report.Changes = plan.outcomes(report)
	}
	return report, err
}

func (r *run) apply(ctx context.Context) (*Report, error) {
	e, began := r.engine, time.Now()
	ctx, end := e.begin(ctx)
	defer end()

	var err error
	stored := e.ledger.edit(func(tx *stateTx) {
		if r.prepare != nil {
			if err = r.prepare(tx); err == nil {
				e.ledger.keepSecrets(tx)
			}
		}
	})
	if err := errors.Join(err, stored(ctx)); err != nil {
		return nil, err
	}
	r.graph.Run(ctx, 0, e.stopped)
	r.summarise(ctx)
	stored = e.ledger.edit(r.finish)

	r.report.Elapsed = time.Since(began)
	if err := stored(context.WithoutCancel(ctx)); err != nil {
		return &r.report, err
	}
	if err := context.Cause(ctx); err != nil {
		return &r.report, err
	}
	if r.final && e.ledger.deployment().Revision == "" {
		return &r.report, os.RemoveAll(e.config.Environment.WorkDir)
	}
	if e.stopped() && !r.report.Succeeded() {
		return &r.report, ErrInterrupted
	}
	if r.report.Succeeded() && (r.prepare != nil || r.onlyRemoves) {
		return &r.report, e.dropUnusedSecrets()(ctx)
	}
	return &r.report, nil
}

// finish keeps the secrets that the run came to use, or, if it has removed the
// last record, forgets the deployment with all its secrets.
func (r *run) finish(tx *stateTx) {
	switch {
	case r.prepare != nil:
		r.engine.ledger.keepSecrets(tx)
		earlier := tx.base.Deployment.Reads
		if r.finishesScaling && r.report.Succeeded() {
			finishScaling(tx)
			earlier = nil
		}
		if reads := r.engine.reads.with(earlier); !reflect.DeepEqual(reads, tx.base.Deployment.Reads) {
			tx.deployment().Reads = reads
		}
	case r.onlyRemoves && len(tx.base.Instances) == 0 && tx.base.Deployment.Revision != "":
		tx.Deployment = &state.Deployment{}
		for key := range tx.base.Links { // one whose target went while its source would not
			tx.Links[key] = nil
		}
	}
}

// eachLink calls do for an instance's links in order. With together, those of
// one declared relationship go side by side.
func eachLink(links []*link, together bool, do func(*link) error) error {
	for len(links) > 0 {
		size, hasWork := 1, len(links[0].declared.SourceOperations)+len(links[0].declared.TargetOperations) > 0
		for together && hasWork && size < len(links) && links[size].declared == links[0].declared {
			size++
		}
		failures := make([]error, size)
		var running sync.WaitGroup
		for n := 1; n < size; n++ {
			running.Go(func() { failures[n] = do(links[n]) })
		}
		failures[0] = do(links[0])
		running.Wait()
		if err := errors.Join(failures...); err != nil {
			return err
		}
		links = links[size:]
	}
	return nil
}

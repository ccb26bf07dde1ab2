// Package taskgraph runs tasks concurrently, in the order that their edges give.
package taskgraph

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/digraph"
)

// Task is a vertex of a graph. One with no work only passes order on.
type Task struct {
	work func(context.Context) error
	// tolerant tasks wait for their predecessors, but go on if those fail.
	tolerant bool
	next     []*Task
	waiting  int

	// Run sets the rest. Blocked says that the task never began.
	Blocked bool
	// Last is the predecessor that ended last, and so set the start.
	Last         *Task
	Began, Ended time.Time
	Err          error
}

// Next returns the tasks that wait for this one.
func (t *Task) Next() []*Task { return t.next }

// HasWork reports whether the task does more than pass order on.
func (t *Task) HasWork() bool { return t.work != nil }

// Edge says that From must end before To begins.
type Edge struct{ From, To *Task }

// Graph is a set of tasks, each of which starts the moment its own
// predecessors have ended.
type Graph struct {
	tasks []*Task
}

// Add adds a task; work may be nil.
func (g *Graph) Add(work func(context.Context) error) *Task {
	t := &Task{work: work}
	g.tasks = append(g.tasks, t)
	return t
}

// AddGate adds a task that waits for its predecessors, and lets its successors
// begin even if those failed.
func (g *Graph) AddGate() *Task {
	t := g.Add(nil)
	t.tolerant = true
	return t
}

// Tasks returns the tasks in the order in which they were added.
func (g *Graph) Tasks() []*Task { return g.tasks }

// Order adds an edge that is known to make no cycle.
func (g *Graph) Order(from, to *Task) {
	from.next = append(from.next, to)
}

// Prefer adds the edges that are part of no cycle, and returns the others.
func (g *Graph) Prefer(edges []Edge) (dropped []Edge) {
	if len(edges) == 0 {
		return nil
	}
	for _, e := range edges {
		g.Order(e.From, e.To)
	}
	component := digraph.Components(g.tasks, (*Task).Next)
	for _, e := range slices.Backward(edges) {
		e.From.next = e.From.next[:len(e.From.next)-1]
	}
	for _, e := range edges {
		if component[e.From] == component[e.To] {
			dropped = append(dropped, e)
		} else {
			g.Order(e.From, e.To)
		}
	}
	return dropped
}

// mostRunning bounds a run's memory, since each task holds a call open in two processes.
// It leaves room for two kinds of 500 operations in flight, and for those that come next.
const mostRunning = 1280

// Run works through the graph, at most limit tasks at once, or mostRunning if that
// is 0. A failure blocks only the tasks that follow from it. Once halted reports true,
// nothing more begins.
func (g *Graph) Run(ctx context.Context, limit int, halted func() bool) {
	for _, t := range g.tasks {
		for _, next := range t.next {
			next.waiting++
		}
	}
	// ready is a stack. So at the limit, a chain that has begun goes on, and does not queue behind a fleet.
	ready := slices.DeleteFunc(slices.Clone(g.tasks), func(t *Task) bool { return t.waiting > 0 })
	slices.Reverse(ready)
	release := func(t *Task) {
		for _, next := range slices.Backward(t.next) {
			next.Last = t
			next.Blocked = next.Blocked || (!next.tolerant && (t.Blocked || t.Err != nil))
			if next.waiting--; next.waiting == 0 {
				ready = append(ready, next)
			}
		}
	}
	ended, running := make(chan *Task, 64), 0
	for len(ready) > 0 || running > 0 {
		if len(ready) == 0 || running >= cmp.Or(limit, mostRunning) {
			release(<-ended)
			running--
			continue
		}
		t := ready[len(ready)-1]
		ready = ready[:len(ready)-1]
		if t.Blocked = t.Blocked || ctx.Err() != nil || halted(); t.Blocked || t.work == nil {
			release(t)
			continue
		}
		running++
		go func() {
			t.Began = time.Now()
			t.Err = t.work(ctx)
			t.Ended = time.Now()
			ended <- t
		}()
	}
}

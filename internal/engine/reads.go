package engine

import (
	"maps"
	"slices"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
)

// AllCapabilities stands among a deployment's reads for all that another one has.
const AllCapabilities = "*"

// reads collects the capabilities of other deployments that this command's convergence has read.
type reads struct{ seen sync.Map }

// with returns them joined with earlier ones, as [state.Deployment] has them.
func (r *reads) with(earlier map[string][]string) map[string][]string {
	all := maps.Clone(earlier)
	for key := range r.seen.Range {
		read := key.([2]string)
		if all == nil {
			all = map[string][]string{}
		}
		all[read[0]] = slices.Sorted(slices.Values(with(all[read[0]], read[1])))
	}
	return all
}

// NoteRead records that the deployment reads a capability of another.
func (e *Engine) NoteRead(deployment, capability string) {
	e.reads.seen.Store([2]string{deployment, capability}, true)
}

// Reads returns what the latest plan has read.
func (e *Engine) Reads() map[string][]string { return e.reads.with(nil) }

// notingOthers notes each capability that is read through it.
type notingOthers struct {
	blueprint.Others
	reads *reads
}

func (o notingOthers) Capability(deployment, name string, depth int) (any, error) {
	value, err := o.Others.Capability(deployment, name, depth)
	if err == nil {
		o.reads.seen.Store([2]string{deployment, name}, true)
	}
	return value, err
}

func (r *revision) noteReads(into *reads) {
	if r.evaluator.Others != nil {
		r.evaluator.Others = notingOthers{r.evaluator.Others, into}
	}
}

package sandbox

import (
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// faults are the injected faults, in order. Only the first that hits a request applies.
type faults struct {
	mu   sync.Mutex
	seed uint64
	all  []*Injection // ended ones too, so that a position is a lasting id
}

// An Injection is an active fault.
type Injection struct {
	id         int
	fault      Fault
	path, call *regexp.Regexp
	mu         *sync.Mutex // guards the rest but the channels
	random     *rand.Rand
	seen, hits int
	stopped    bool
	dropped    bool
	first      Request
	firstHit   chan struct{} // closed once first is set
	ended      chan struct{} // closed once stopped is set
	holding    sync.WaitGroup
}

// Inject activates a fault.
func (s *Server) Inject(f Fault) (*Injection, error) {
	path, call, err := f.compile()
	if err != nil {
		return nil, err
	}
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	id := len(s.faults.all) + 1
	in := &Injection{
		id: id, fault: f, path: path, call: call, mu: &s.faults.mu, random: rand.New(rand.NewPCG(s.faults.seed, uint64(id))),
		firstHit: make(chan struct{}), ended: make(chan struct{}),
	}
	s.faults.all = append(s.faults.all, in)
	return in, nil
}

// ClearFaults releases every fault.
func (s *Server) ClearFaults() {
	for _, in := range s.faults.list() {
		in.Release()
	}
}

func (f *faults) list() []*Injection {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.all)
}

// Wait gives the first request that the fault hit, once it has. A HoldAfter request has been applied by then.
func (in *Injection) Wait(ctx context.Context) (Request, error) {
	select {
	case <-in.firstHit:
	case <-in.ended:
	case <-ctx.Done():
		return Request{}, ctx.Err()
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.first.Call == "" {
		return Request{}, errors.New("the fault ended before it hit a request")
	}
	return in.first, nil
}

// Hits counts the requests hit so far.
func (in *Injection) Hits() int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.hits
}

// Release ends the fault and lets held requests go on, even if their clients have gone. It returns once they have been applied.
func (in *Injection) Release() { in.end(false) }

// Drop ends the fault and cuts off held requests unanswered. Those held by HoldBefore are never applied.
func (in *Injection) Drop() { in.end(true) }

func (in *Injection) end(drop bool) {
	in.mu.Lock()
	if !in.stopped {
		in.stopped, in.dropped = true, drop
		close(in.ended)
	}
	in.mu.Unlock()
	in.holding.Wait()
}

// A faultHit is a fault applied to one request. The zero value is no fault.
type faultHit struct {
	*Injection
	kind             FaultKind
	operationFailure func(FaultKind) *core.Error
}

func (f *faults) choose(r Request, operationFailure func(FaultKind) *core.Error) faultHit {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, in := range f.all {
		if in.stopped || !in.matches(r, operationFailure) {
			continue
		}
		in.seen++
		fault := in.fault
		if in.seen <= fault.Skip || fault.Count > 0 && in.hits >= fault.Count || fault.Probability > 0 && in.random.Float64() >= fault.Probability {
			continue
		}
		in.hits++
		switch fault.Kind {
		case Flaky:
			fault.Kind = flakyKinds[in.random.IntN(len(flakyKinds))]
		case HoldBefore, HoldAfter:
			in.holding.Add(1)
		}
		return faultHit{in, fault.Kind, operationFailure}
	}
	return faultHit{}
}

func (in *Injection) matches(r Request, operationFailure func(FaultKind) *core.Error) bool {
	f := in.fault
	switch {
	case (f.Kind == StockOut || f.Kind == Quota) && operationFailure(f.Kind) == nil,
		(f.Mutations || f.Kind == NotReady || f.Kind == Busy || f.Kind == Slow) && !r.Mutation:
		return false
	}
	return (f.Method == "" || strings.EqualFold(f.Method, r.Method)) && in.path.MatchString(r.Path) && in.call.MatchString(r.Call)
}

// errNoAnswer means that the connection is to be cut.
var errNoAnswer = errors.New("no answer")

// apply serves a call as the fault dictates.
func (s faultHit) apply(c *core.Call, r Request, serve func() (any, error)) (any, error) {
	switch s.kind {
	case "":
		return serve()
	case HoldBefore:
		defer s.holding.Done()
		if !s.hold(r) {
			return nil, errNoAnswer
		}
		return serve()
	case HoldAfter:
		defer s.holding.Done()
		result, err := serve()
		if !s.hold(r) {
			return nil, errNoAnswer
		}
		return result, err
	}
	defer s.recordHit(r)
	switch s.kind {
	case Slow:
		c.Latency += s.fault.Delay
		return serve()
	case StockOut, Quota:
		c.InjectedFailure = s.operationFailure(s.kind)
		return serve()
	case DropReply, ErrorAfter:
		_, _ = serve() // The client must not learn the outcome.
	}
	if s.kind == Reset || s.kind == DropReply {
		return nil, errNoAnswer
	}
	return nil, s.kind.failure(c, r)
}

func (in *Injection) recordHit(r Request) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.first.Call == "" {
		in.first = r
		close(in.firstHit)
	}
}

func (in *Injection) hold(r Request) (released bool) {
	in.recordHit(r)
	<-in.ended
	return !in.dropped
}

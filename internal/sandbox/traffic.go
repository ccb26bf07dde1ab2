package sandbox

import (
	"encoding/json"
	"net/url"
	"sync"
	"time"
)

const maxLoggedRequests = 20_000

// A Request is an API call that the sandbox received.
type Request struct {
	Call     string          `json:"call"` // such as compute.instances.insert
	Method   string          `json:"method"`
	Path     string          `json:"path"`
	Query    url.Values      `json:"query,omitempty"`
	Body     json.RawMessage `json:"body,omitempty"`
	Mutation bool            `json:"mutation"`
	Status   int             `json:"status"` // 0 if it has had no answer
	Fault    FaultKind       `json:"fault,omitempty"`
}

// Stats count the API calls received, and those among them that ask for a change, whatever their outcome.
type Stats struct {
	Requests  int `json:"requests"`
	Mutations int `json:"mutations"`
}

// traffic counts, logs and meters requests.
type traffic struct {
	mu      sync.Mutex
	stats   Stats
	logging bool
	log     []*Request
	started time.Time
	window  time.Duration
	counts  map[string]int
}

func (t *traffic) arrived(r Request) *Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stats.Requests++
	if r.Mutation {
		t.stats.Mutations++
	}
	if t.logging {
		t.log = append(t.log[max(0, len(t.log)+1-maxLoggedRequests):], &r)
	}
	return &r
}

func (t *traffic) answered(r *Request, status int, fault FaultKind) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r.Status, r.Fault = status, fault
}

// countInWindow counts a request against a group's allowance, which refills all at once, and gives the count so far.
func (t *traffic) countInWindow(group string, length time.Duration) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if window := time.Since(t.started).Truncate(length); t.counts == nil || window != t.window {
		t.window, t.counts = window, map[string]int{}
	}
	t.counts[group]++
	return t.counts[group]
}

// Stats counts the API calls since Start.
func (s *Server) Stats() Stats {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	return s.traffic.stats
}

// Requests lists the last 20,000 API calls in order of arrival. A sandbox with Options.Dir keeps no log.
func (s *Server) Requests() []Request {
	s.traffic.mu.Lock()
	defer s.traffic.mu.Unlock()
	requests := make([]Request, len(s.traffic.log))
	for i, r := range s.traffic.log {
		requests[i] = *r
	}
	return requests
}

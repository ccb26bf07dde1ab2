package core

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Config holds the options of package sandbox that concern the cloud.
type Config struct {
	Latency       time.Duration
	Dir           string
	Seal, Unseal  func([]byte) ([]byte, error)
	Behaviors     []Behavior
	Quotas        map[string]int
	MaxOperations int
	OperationTTL  time.Duration
}

// DefaultOperationTTL is how long GCP keeps a finished operation.
const DefaultOperationTTL = time.Hour

// retention is how long a finished operation is stored. Its request id counts for an hour, even if it cannot be read.
func (o Config) retention() time.Duration { return max(o.OperationTTL, DefaultOperationTTL) }

// A Behavior switches the sandbox to another way in which GCP may act.
type Behavior string

// The behaviors that are not peculiar to one API.
const (
	EarlyWait           Behavior = "early-wait"
	InstantOperations   Behavior = "instant-operations"
	HideUnfinished      Behavior = "hide-unfinished"
	DropUnknownFields   Behavior = "drop-unknown-fields"
	RefuseUnknownFields Behavior = "refuse-unknown-fields"
	SmallPages          Behavior = "small-pages"
	RetryFailedRequests Behavior = "retry-failed-requests"
	ForgetRequests      Behavior = "forget-requests"
)

// A Cloud is the emulated state. Transact takes the lock that guards it, and the state of its services too.
type Cloud struct {
	*Store
	Config Config

	mu        sync.Mutex
	apis      []API
	services  map[string]Service // by API name
	journal   *journal           // nil for a cloud in memory
	closed    bool
	behaviors map[Behavior]bool
	running   map[string]chan struct{} // closed when the operation at that path ends
	lags      map[string]int           // not stored: what lags has caught up by the next start
	swept     time.Time                // when expired operations were last dropped
}

// Open starts a cloud that serves the APIs, and loads its journal if it has a directory.
func Open(ctx context.Context, config Config, apis []API) (*Cloud, error) {
	c := &Cloud{
		Store: newStore(), Config: config, apis: apis, services: map[string]Service{},
		behaviors: map[Behavior]bool{}, running: map[string]chan struct{}{}, lags: map[string]int{}, swept: time.Now(),
	}
	for _, b := range config.Behaviors {
		c.behaviors[b] = true
	}
	for _, api := range apis {
		c.services[api.Name] = api.New(c)
	}
	if config.Dir == "" {
		return c, nil
	}
	var err error
	if c.journal, err = openJournal(ctx, config, c.Store); err != nil {
		return nil, err
	}
	if err := c.Transact(c.resume); err != nil {
		_ = c.Close() // The first error is the one to report.
		return nil, err
	}
	return c, nil
}

// Service gives the service of the API with that name.
func (c *Cloud) Service(api string) Service {
	if service, ok := c.services[api]; ok {
		return service
	}
	return c.services[OtherAPIs]
}

// owner gives the service that stores resources at such a path.
func (c *Cloud) owner(path string) Service {
	for _, api := range c.apis {
		if slices.ContainsFunc(api.Prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			return c.services[api.Name]
		}
	}
	return Defaults{}
}

// Enabled tells, within a transaction, whether a behavior is on.
func (c *Cloud) Enabled(b Behavior) bool { return c.behaviors[b] }

// Lag has a change take so many requests to spread.
func (c *Cloud) Lag(subject string, requests int) { c.lags[subject] = requests }

// Lagging counts a request, even one that fails. It gives how many were left, or 0 once the change has spread.
func (c *Cloud) Lagging(subject string) int {
	left := c.lags[subject]
	if left > 0 {
		c.lags[subject]--
	}
	return left
}

// Creating tells whether a resource's insert is unfinished.
func (c *Cloud) Creating(path string) bool { return c.First(KeyCreating+path) != "" }

// Hidden tells whether HideUnfinished hides a resource.
func (c *Cloud) Hidden(r *Resource) bool { return c.behaviors[HideUnfinished] && c.Creating(r.Path) }

// Transact runs f alone, and either keeps all that it changed, on disk too, or none of it.
func (c *Cloud) Transact(f func() error) (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return Errorf(http.StatusServiceUnavailable, "backendError", "The sandbox is stopping.")
	}
	defer func() {
		if p := recover(); p != nil { // A bug must not take down the command that embeds the sandbox.
			err = fmt.Errorf("%v", p)
		}
		if err != nil {
			c.rollback(0)
		}
		for _, changed := range c.undo {
			c.track(changed.path)
		}
		clear(c.undo)
		c.undo = c.undo[:0]
	}()
	if err := f(); err != nil || c.journal == nil || len(c.undo) == 0 {
		return err
	}
	return c.journal.append(c.uncommitted())
}

// Close refuses further transactions and unlocks the journal.
func (c *Cloud) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	if c.journal == nil {
		return nil
	}
	return c.journal.close()
}

// ClientResources gives the JSON of what clients made, in order of path.
func (c *Cloud) ClientResources() [][]byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	var bodies [][]byte
	for _, path := range slices.Sorted(maps.Keys(c.items)) {
		if r := c.items[path]; r.Maker == "" && !c.inDeletedProject(r) {
			bodies = append(bodies, Encode(c.owner(path).View(r)))
		}
	}
	return bodies
}

// SetBehavior switches a behavior on or off.
func (c *Cloud) SetBehavior(b Behavior, on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.behaviors[b] = on
}

// NewID gives a random numeric id.
func NewID() string { return strconv.FormatUint(1e18+rand.Uint64N(8e18), 10) }

// NewUUID gives a random UUID.
func NewUUID() string {
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", rand.Uint32(), rand.N(1<<16), rand.N(1<<12), rand.N(1<<12), rand.Uint64N(1<<48))
}

// UTCTime formats a timestamp.
func UTCTime(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

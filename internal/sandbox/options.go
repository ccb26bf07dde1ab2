package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/compute"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/dns"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/storage"
)

const defaultMaxOperations = 500

// Options configure a sandbox. The zero value is a cloud in memory with no latency, quota, rate limit or fault.
type Options struct {
	// Latency is how long every mutation takes.
	Latency time.Duration

	// Dir is where the cloud persists. It is locked while the sandbox runs.
	Dir string
	// Seal and Unseal, if set, encrypt each record in Dir.
	Seal, Unseal func([]byte) ([]byte, error)

	// Faults are injected from the start. Seed drives those that have a probability.
	Faults []Fault
	Seed   uint64
	// Behaviors choose other ways in which GCP may act.
	Behaviors []Behavior

	// RateLimit is how many reads, and how many writes, a project may send to each API but Storage in each RateWindow,
	// which is a minute by default.
	RateLimit  int
	RateWindow time.Duration
	// Quotas limit metrics such as CPUS: by region for what is in a region, otherwise by project.
	Quotas map[string]int
	// MaxOperations caps the unfinished operations of one type in one region: 500 by default, no cap if negative.
	MaxOperations int
	// OperationTTL is how long a finished operation can be read: an hour by default.
	OperationTTL time.Duration

	// RequireToken refuses API calls that do not carry Token.
	RequireToken bool
	// Permissions, unless nil, are all that the caller has, in every project and on every resource.
	Permissions []string
	// Wrap, if set, goes around the HTTP handler.
	Wrap func(http.Handler) http.Handler
}

func (o Options) cloudConfig() core.Config {
	return core.Config{
		Latency: o.Latency, Dir: o.Dir, Seal: o.Seal, Unseal: o.Unseal, Behaviors: o.Behaviors, Quotas: o.Quotas,
		MaxOperations: cmp.Or(o.MaxOperations, defaultMaxOperations), OperationTTL: cmp.Or(o.OperationTTL, core.DefaultOperationTTL),
	}
}

func (o Options) check() error {
	if o.Latency < 0 || o.RateLimit < 0 || o.RateWindow < 0 || o.OperationTTL < 0 {
		return errors.New("a latency, rate limit or lifetime cannot be negative")
	}
	if (o.Seal == nil) != (o.Unseal == nil) {
		return errors.New("set both Seal and Unseal, or neither")
	}
	for metric := range o.Quotas {
		if err := oneOf("quota", metric, quotaMetrics()); err != nil {
			return err
		}
	}
	for _, b := range o.Behaviors {
		if err := oneOf("behavior", b, behaviors); err != nil {
			return err
		}
	}
	return nil
}

// A Behavior switches the sandbox to another way in which GCP may act. A correct client works with any of them.
type Behavior = core.Behavior

// The behaviors. docs/sandbox.md describes each, and what happens without it.
const (
	EarlyWait               = core.EarlyWait
	InstantOperations       = core.InstantOperations
	HideUnfinished          = core.HideUnfinished
	RetryFailedRequests     = compute.RetryFailedRequests
	ForgetRequests          = compute.ForgetRequests
	LateErrors              = compute.LateErrors
	EarlyErrors             = compute.EarlyErrors
	ExclusiveInstances      = compute.ExclusiveInstances
	ExclusiveNetworks       = compute.ExclusiveNetworks
	KeepInsertLabels        = compute.KeepInsertLabels
	FixedMTU                = compute.FixedMTU
	LiveScheduling          = compute.LiveScheduling
	DropUnknownFields       = core.DropUnknownFields
	RefuseUnknownFields     = core.RefuseUnknownFields
	SmallPages              = core.SmallPages
	NewerImages             = compute.NewerImages
	SlowCertificates        = compute.SlowCertificates
	DNSDeduplicates         = dns.Deduplicates
	DNSRefusesRepeats       = dns.RefusesRepeats
	CNAMEConflict409        = dns.CNAMEConflict409
	ZoneDescriptionRequired = dns.ZoneDescriptionRequired
	ObjectWriteLimit        = storage.ObjectWriteLimit
	KeepFailedCreates       = generic.KeepFailedCreates
	SlowAccounts            = generic.SlowAccounts
	DisabledAPIs            = generic.DisabledAPIs
	LingeringProducers      = generic.LingeringProducers
)

var behaviors = []Behavior{
	EarlyWait, InstantOperations, HideUnfinished, RetryFailedRequests, ForgetRequests, LateErrors, EarlyErrors,
	ExclusiveInstances, ExclusiveNetworks, KeepInsertLabels, FixedMTU, LiveScheduling, DropUnknownFields,
	RefuseUnknownFields, SmallPages, NewerImages, DNSDeduplicates, DNSRefusesRepeats, CNAMEConflict409,
	ZoneDescriptionRequired, ObjectWriteLimit, SlowCertificates, KeepFailedCreates, SlowAccounts, DisabledAPIs, LingeringProducers,
}

// ParseBehavior reads a behavior's name.
func ParseBehavior(name string) (Behavior, error) {
	return Behavior(name), oneOf("behavior", Behavior(name), behaviors)
}

// ParseQuota reads METRIC=LIMIT, such as CPUS=24.
func ParseQuota(spec string) (metric string, limit int, err error) {
	metric, value, _ := strings.Cut(strings.ToUpper(spec), "=")
	if limit, err = strconv.Atoi(value); err != nil || limit < 0 {
		return "", 0, fmt.Errorf("quota %q: write METRIC=LIMIT, such as CPUS=24", spec)
	}
	return metric, limit, oneOf("quota", metric, quotaMetrics())
}

func quotaMetrics() []string {
	var metrics []string
	for _, api := range apis {
		metrics = append(metrics, api.Quotas...)
	}
	slices.Sort(metrics)
	return slices.Compact(metrics)
}

func oneOf[T ~string](what string, value T, known []T) error {
	if slices.Contains(known, value) {
		return nil
	}
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	return fmt.Errorf("unknown %s %q: use one of %s", what, value, strings.Join(names, ", "))
}

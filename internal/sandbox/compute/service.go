// Package compute emulates Compute Engine v1. Its resources share one lifecycle (lifecycle.go, operations.go), which a
// table of kinds drives (kinds.go).
package compute

import (
	"net/http"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// API describes Compute Engine.
func API() core.API {
	quotas := []string{"CPUS", "DISKS_TOTAL_GB", "IN_USE_ADDRESSES"}
	for _, k := range kinds {
		if k.quota != "" {
			quotas = append(quotas, k.quota)
		}
	}
	return core.API{
		Name: "compute", Title: "Compute Engine", Prefixes: []string{"projects/", keyReconciling},
		Quotas: quotas, Batches: true, IsPublicProject: isImageProject,
		New: func(c *core.Cloud) core.Service {
			return service{cloud: &cloud{Cloud: c, unhealthy: map[string]bool{}, images: map[target]*resource{}}}
		},
	}
}

// The behaviors of this API. docs/sandbox.md describes each.
const (
	RetryFailedRequests               = core.RetryFailedRequests
	ForgetRequests                    = core.ForgetRequests
	LateErrors          core.Behavior = "late-errors"
	EarlyErrors         core.Behavior = "early-errors"
	ExclusiveInstances  core.Behavior = "exclusive-instances"
	ExclusiveNetworks   core.Behavior = "exclusive-networks"
	KeepInsertLabels    core.Behavior = "keep-insert-labels"
	FixedMTU            core.Behavior = "fixed-mtu"
	LiveScheduling      core.Behavior = "live-scheduling"
	SlowCertificates    core.Behavior = "slow-certificates"
	NewerImages         core.Behavior = "newer-images"
)

type (
	object   = core.Object
	resource = core.Resource
	input    = core.Input
)

// A cloud adds the state that Compute keeps outside the store.
type cloud struct {
	*core.Cloud
	unhealthy map[string]bool      // by VM name
	images    map[target]*resource // the public ones generated so far
}

type call struct {
	*cloud
	*core.Call
}

type service struct {
	core.Defaults
	*cloud
}

func (s service) Serve(c *core.Call) (any, error) { return (&call{s.cloud, c}).serveByPath() }
func (s service) View(r *resource) any            { return s.view(r) }
func (s service) Finish(path string)              { s.finish(path) }

var readingPosts = []string{"wait", "listInstances", "listManagedInstances", "listNetworkEndpoints", "listPerInstanceConfigs", "getHealth", "testIamPermissions", "validate", "preview"}

func (service) Mutates(m *apispec.Method) bool { return !slices.Contains(readingPosts, m.Verb()) }

func (service) WaitsFor(c *core.Call) string {
	if c.Method.Verb() != "wait" {
		return ""
	}
	return targetOf(c).path()
}

// IgnoresBadEnum follows recorded traffic, where GCP ignores a value of natIpAllocateOption that it does not know.
func (service) IgnoresBadEnum(field string) bool {
	return strings.HasSuffix(field, ".natIpAllocateOption")
}

func (service) Redact(c *core.Call) []byte {
	if c.Method.Request != "compute.SslCertificate" && c.Method.Request != "compute.VpnTunnel" {
		return c.Raw
	}
	body, _ := core.ParseObject(c.Raw)
	for _, field := range []string{"privateKey", "selfManaged.privateKey", "sharedSecret"} {
		body.Rewrite(field, func(string) string { return "REDACTED" })
	}
	return core.Encode(body)
}

func (service) OperationFailure(c *core.Call, fault string) *core.Error {
	switch {
	case fault == core.StockOut && (c.Method.ID == "compute.instances.insert" || c.Method.ID == "compute.instances.start"):
		return core.Errorf(http.StatusServiceUnavailable, "zoneResourcePoolExhausted",
			"The zone 'projects/%s/zones/%s' does not have enough resources available to fulfill the request.  Try a different zone, or try again later.",
			c.Params["project"], c.Params["zone"]).InOperation()
	case fault == core.QuotaFault && c.Method.Response == "compute.Operation" && c.Method.Verb() == "insert":
		t, metric := targetOf(c), "CPUS"
		if k := kinds[t.collection]; k != nil && k.quota != "" && t.collection != "instances" {
			metric = k.quota
		}
		return quotaExceeded(metric, 0, quotaScope(t.path()))
	}
	return nil
}

// SetHealthy decides what health checks say of the running VMs with that name.
func SetHealthy(c *core.Cloud, instance string, healthy bool) {
	_ = c.Transact(func() error { // It fails only once the cloud is closed.
		c.Service("compute").(service).unhealthy[instance] = !healthy
		return nil
	})
}

// NetworkExists tells, within a transaction, whether a full or partial URL names a network.
func NetworkExists(c *core.Cloud, project, url string) bool {
	path, _ := referencePath(project, url)
	return collectionOf(path) == "networks" && c.Service("compute").(service).find(path) != nil
}

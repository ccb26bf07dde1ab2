package compute

import (
	"cmp"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/importer"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

var serviceDefaults = object{
	"timeoutSec": 30, "port": 80, "affinityCookieTtlSec": 0,
	"backends.capacityScaler": 1, "backends.balancingMode": "UTILIZATION",
}

func importBackendService(d *importer.Describer) {
	d.Region()
	d.Copy("health_check", "healthChecks.0")
	d.Copy("protocol", "protocol", "HTTP")
	d.Copy("security_policy", "securityPolicy")
	d.Carry("loadBalancingScheme") // a relationship's backend depends on it
	relationship := "uses_as_backend"
	if d.Ref.Region() != "" {
		relationship = "uses_as_region_backend"
	}
	for _, backend := range fields.Objects(d.Live, "backends") {
		ref := gcp.ParseRef(fields.String(backend, "group"))
		if group := cmp.Or(d.ManagerOf(ref), d.ByRef[ref]); group != nil && group.Selected {
			d.Relate(relationship, group)
		}
	}
}

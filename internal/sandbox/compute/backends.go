package compute

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// instanceGroupBackend stands beside the types of network endpoint group.
const instanceGroupBackend = "an instance group"

func (c *cloud) sortOfBackend(group string) string {
	if linked(group).collection == "instanceGroups" {
		return instanceGroupBackend
	}
	return c.read(group).Str("networkEndpointType")
}

// prepareBackends checks the groups of a backend service.
func (p *pendingResource) prepareBackends() error {
	seen, sorts := map[string]bool{}, map[string]bool{}
	for i, backend := range p.body.Objects("backends") {
		if isPassthrough(p.body) {
			backend.Fill(object{"balancingMode": "CONNECTION", "failover": false})
		} else {
			backend.Fill(object{"balancingMode": "UTILIZATION", "capacityScaler": 1})
		}
		field, group := fmt.Sprintf("backends[%d].", i), backend.Str("group")
		sort := p.sortOfBackend(group)
		sorts[strings.Replace(sort, "NON_GCP_PRIVATE_IP_PORT", "GCE_VM_IP_PORT", 1)] = true // A hybrid balancer has both.
		switch {
		case group == "" || seen[group]:
			return core.Invalid(field+"group", group, "Each backend needs a group of its own.")
		case !p.global() && linked(group).region() != p.region():
			return core.Invalid(field+"group", group, "The group must be in the region of the backend service.")
		case len(sorts) > 1:
			return core.Invalid(field+"group", group, "All backends must be of the same type.")
		}
		seen[group] = true
		if err := cmp.Or(p.checkBalancing(field, sort, backend), p.checkBackendHealth(sort), p.checkBackendNetwork(field, group)); err != nil {
			return err
		}
	}
	return nil
}

func (p *pendingResource) checkBalancing(field, sort string, backend object) error {
	b, mode, passthrough := p.body, backend.Str("balancingMode"), isPassthrough(p.body)
	why := ""
	switch {
	case sort != instanceGroupBackend && passthrough != (sort == "GCE_VM_IP"):
		return core.Invalid(field+"group", backend["group"], "A group of type "+sort+" does not serve this type of load balancer.")
	case passthrough && mode != "CONNECTION":
		why = "Balancing mode must be CONNECTION for a passthrough backend service."
	case mode == "RATE" && backend.Count("maxRate", "maxRatePerInstance", "maxRatePerEndpoint") != 1:
		why = "RATE needs exactly one of maxRate, maxRatePerInstance and maxRatePerEndpoint."
	case mode == "CONNECTION" && strings.HasPrefix(b.Str("protocol"), "HTTP"):
		why = "CONNECTION is not supported for this protocol."
	case mode == "UTILIZATION" && strings.HasSuffix(sort, "_IP_PORT") && sort != "INTERNET_IP_PORT":
		why = "UTILIZATION is not supported for a zonal network endpoint group."
	case sort == "SERVERLESS" && mode != "UTILIZATION": // GCP fills that one in, and ignores it.
		why = "It is not supported for a serverless network endpoint group."
	case sort == "SERVERLESS":
		return b.Check(b.Int("timeoutSec") == 30, "timeoutSec", "It is not supported with serverless network endpoint groups.")
	default:
		return nil
	}
	return core.Invalid(field+"balancingMode", mode, why)
}

// checkBackendHealth follows the discovery document's description of healthChecks.
func (p *pendingResource) checkBackendHealth(sort string) error {
	b, checks := p.body, p.body.Strings("healthChecks")
	switch internet := strings.HasPrefix(sort, "INTERNET"); {
	case sort == "SERVERLESS", sort == "PRIVATE_SERVICE_CONNECT", internet && p.global():
		return b.Check(checks == nil, "healthChecks", "A backend service cannot have a health check with backends of type "+sort+".")
	case checks == nil:
		return b.Check(internet || b.Has("haPolicy"), "healthChecks", "At least one health check needs to be specified.")
	}
	return b.Check(sort == instanceGroupBackend || linked(checks[0]).collection == "healthChecks", "healthChecks", "Legacy health checks do not serve network endpoint groups.")
}

// checkBackendNetwork refuses to add a group with no network to an INTERNAL service (terraform-provider-google#105).
func (p *pendingResource) checkBackendNetwork(field, group string) error {
	known := slices.ContainsFunc(p.old.Objects("backends"), func(backend object) bool { return backend["group"] == group })
	if known || p.body["loadBalancingScheme"] != "INTERNAL" {
		return nil
	}
	network := p.networkOfGroup(group)
	switch wanted := cmp.Or(p.body.Str("network"), p.networkOfGroup(p.body.Objects("backends")[0].Str("group"))); {
	case network == "":
		return core.Invalid(field+"group", group, "The instance group must have a network to serve an INTERNAL backend service. Add an instance to it, or create it with one.")
	case wanted != "" && network != wanted:
		return core.Invalid(field+"group", group, "All backends must be in the network '"+unlink(wanted)+"'.")
	}
	return nil
}

// networkOfGroup is empty for an unmanaged group that has no member and was made with no network.
func (c *cloud) networkOfGroup(group string) string {
	return cmp.Or(c.read(group).Str("network"), c.firstInterface(c.First(core.KeyMember+unlink(group))).Str("network"))
}

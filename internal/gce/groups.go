package gce

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// GroupOf returns the instance group that holds a group's VMs, which for a
// managed group is another object of the same name.
func GroupOf(group string) gcp.Ref {
	ref := gcp.ParseRef(group)
	if !fields.Known(group) {
		return fields.Unknown
	}
	if parent, collection, name := ref.Split(); collection == "instanceGroupManagers" {
		return parent.Child("instanceGroups", name)
	}
	return ref
}

// Backend returns the entry by which a backend service uses a group.
func Backend(group, service gcp.Ref, body fields.Object) fields.Object {
	const usualLoad = 100 // GCP demands a limit, which only steers traffic between zones
	backend, protocol := fields.Object{"group": group.URL()}, fields.String(body, "protocol")
	switch endpoints := group.Collection() == "networkEndpointGroups"; {
	case endpoints && group.Zone() == "": // a serverless or internet group takes no mode
	case service.Region() != "" && !IsManaged(body): // a pass-through balancer has no other mode
		backend["balancingMode"] = "CONNECTION"
	case endpoints && (protocol == "TCP" || protocol == "SSL"):
		backend["balancingMode"], backend["maxConnectionsPerEndpoint"] = "CONNECTION", usualLoad
	case endpoints:
		backend["balancingMode"], backend["maxRatePerEndpoint"] = "RATE", usualLoad
	}
	return backend
}

// IsManaged reports whether a service or a rule belongs to a balancer that is built on Envoy proxies.
func IsManaged(body fields.Object) bool {
	return strings.HasSuffix(fields.String(body, "loadBalancingScheme"), "_MANAGED")
}

// Members returns the set of a group's VMs. A group that is gone has none.
func Members(ctx context.Context, client *gcp.Client, group gcp.Ref) (fields.Object, error) {
	found := fields.Object{}
	err := gcp.Explain(client.Compute().InstanceGroups.
		ListInstances(group.Project(), group.Zone(), group.Name(), &compute.InstanceGroupsListInstancesRequest{InstanceState: "ALL"}).
		Pages(ctx, func(page *compute.InstanceGroupsListInstances) error {
			for _, member := range page.Items {
				found[string(gcp.ParseRef(member.Instance))] = true
			}
			return nil
		}))
	if errors.Is(err, gcp.ErrNotFound) {
		return nil, nil
	}
	return found, err
}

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
func Backend(group gcp.Ref, service gcp.Ref, scheme string) fields.Object {
	backend := fields.Object{"group": group.URL()}
	if service.Region() != "" && !strings.HasSuffix(scheme, "_MANAGED") { // a pass-through balancer has no other mode
		backend["balancingMode"] = "CONNECTION"
	}
	return backend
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

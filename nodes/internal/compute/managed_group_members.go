package compute

import (
	"context"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

// managedVMs returns what a managed group says of each of its VMs.
func managedVMs(ctx context.Context, client *gcp.Client, group gcp.Ref) (_ []object, err error) {
	var members []*compute.ManagedInstance
	if api := client.Compute(); group.Zone() != "" {
		err = api.InstanceGroupManagers.ListManagedInstances(group.Project(), group.Zone(), group.Name()).
			Pages(ctx, func(page *compute.InstanceGroupManagersListManagedInstancesResponse) error {
				members = append(members, page.ManagedInstances...)
				return nil
			})
	} else {
		err = api.RegionInstanceGroupManagers.ListManagedInstances(group.Project(), group.Region(), group.Name()).
			Pages(ctx, func(page *compute.RegionInstanceGroupManagersListInstancesResponse) error {
				members = append(members, page.ManagedInstances...)
				return nil
			})
	}
	if err != nil {
		return nil, gcp.Explain(err)
	}
	return fields.Convert[[]object](members)
}

// spareGroupDisks keeps the disks that someone attached to a group's VMs from going with them.
func spareGroupDisks(ctx context.Context, r *lifecycle.Run, rec *mutation.Record, _ object) (requests []gcp.Request, err error) {
	client, err := r.Client()
	if err != nil {
		return nil, err
	}
	members, err := managedVMs(ctx, client, rec.Ref)
	if err != nil {
		return nil, err
	}
	isMember, lists := map[gcp.Ref]bool{}, map[string]bool{}
	for _, member := range members {
		if vm := gcp.ParseRef(fields.String(member, "instance")); vm != "" { // one that is yet to be placed has none
			isMember[vm], lists[vm.Siblings()] = true, true
		}
	}
	for list := range lists {
		vms, err := client.List(ctx, list)
		if err != nil {
			return nil, err
		}
		for _, vm := range vms {
			if ref := (gce.API{}).Ref(vm); isMember[ref] {
				requests = append(requests, spareAllBut(vm, func(key string, disk gcp.Ref) bool { return key == gce.BootDisk || isDescribed(ref, nil, disk) })...)
			}
		}
	}
	return requests, nil
}

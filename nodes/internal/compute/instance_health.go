package compute

import (
	"cmp"
	"context"
	"fmt"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
)

// checkInstance passes a VM that runs, and that every backend service which
// uses one of its groups finds healthy.
func checkInstance(ctx context.Context, r *lifecycle.Run, live object) error {
	if wake(live) != "" {
		return fmt.Errorf("the VM is %s; run `provision heal` to start it", live[statusField])
	}
	if live[statusField] != running {
		return notYet("the VM is %s", live[statusField])
	}
	var groups []gcp.Ref
	for _, link := range append(lifecycle.Mapping(r.Links, gce.AddToGroup), lifecycle.Mapping(r.Links, gce.AddEndpoint)...) {
		groups = append(groups, gce.RefOf(link.Peer))
	}
	client, err := r.Client()
	if err != nil {
		return err
	}
	return checkBackends(ctx, client, groups, r.Ref())
}

// checkBackends fails until every backend service that uses one of the groups finds the VMs healthy.
func checkBackends(ctx context.Context, client *gcp.Client, groups []gcp.Ref, vms ...gcp.Ref) error {
	if len(groups) == 0 || len(vms) == 0 {
		return nil
	}
	services, err := client.List(ctx, "projects/"+vms[0].Project()+"/aggregated/backendServices")
	if err != nil {
		return err
	}
	for _, service := range services {
		for _, group := range groups {
			if gce.Rules.Find(service, "backends", "group", group.URL()) != nil {
				if err := checkBackend(ctx, client.Compute(), gce.API{}.Ref(service), group.URL(), vms); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func checkBackend(ctx context.Context, api *compute.Service, service gcp.Ref, group string, vms []gcp.Ref) (err error) {
	var health *compute.BackendServiceGroupHealth
	reference := &compute.ResourceGroupReference{Group: group}
	if region := service.Region(); region != "" {
		health, err = api.RegionBackendServices.GetHealth(service.Project(), region, service.Name(), reference).Context(ctx).Do()
	} else {
		health, err = api.BackendServices.GetHealth(service.Project(), service.Name(), reference).Context(ctx).Do()
	}
	if err != nil || len(health.HealthStatus) == 0 { // a service that no rule leads to probes nobody
		return gcp.Explain(err)
	}
	states := map[gcp.Ref]string{}
	for _, status := range health.HealthStatus { // a VM is listed once for each port
		if vm := gcp.ParseRef(status.Instance); states[vm] == "" || states[vm] == "HEALTHY" {
			states[vm] = status.HealthState
		}
	}
	for _, vm := range vms {
		if states[vm] != "HEALTHY" {
			return notYet("the VM %s is %s in the backend service %s", vm.Name(), cmp.Or(states[vm], "not yet probed"), service.Name())
		}
	}
	return nil
}

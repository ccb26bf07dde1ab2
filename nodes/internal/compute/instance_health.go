package compute

import (
	"context"
	"fmt"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// checkInstance passes a VM that runs, and that every backend service which
// uses one of its groups finds healthy.
func checkInstance(ctx context.Context, r *lifecycle.Run, live object) error {
	if wake(live) != "" {
		return fmt.Errorf("the VM is %s; run `provision heal` to start it", live[statusField])
	}
	if live[statusField] != running {
		return &plugin.RetryableError{Err: fmt.Errorf("the VM is %s", live[statusField])}
	}
	groups := lifecycle.Mapping(r.Links, gce.AddToGroup)
	client, err := r.Client()
	if err != nil || len(groups) == 0 {
		return err
	}
	services, err := client.List(ctx, "projects/"+r.Ref().Project()+"/aggregated/backendServices")
	if err != nil {
		return err
	}
	for _, service := range services {
		for _, group := range groups {
			if link := gce.RefOf(group.Peer).URL(); gce.Rules.Find(service, "backends", "group", link) != nil {
				if err := checkBackend(ctx, client.Compute(), gcp.ParseRef(fields.String(service, "selfLink")), link, r.Ref()); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func checkBackend(ctx context.Context, api *compute.Service, service gcp.Ref, group string, vm gcp.Ref) (err error) {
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
	state := "not yet probed"
	for _, status := range health.HealthStatus {
		if gcp.ParseRef(status.Instance) == vm {
			if state = status.HealthState; state != "HEALTHY" {
				break
			}
		}
	}
	if state != "HEALTHY" {
		return &plugin.RetryableError{Err: fmt.Errorf("the VM is %s in the backend service %s", state, service.Name())}
	}
	return nil
}

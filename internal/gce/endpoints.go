package gce

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"google.golang.org/api/compute/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// EndpointMembers is the effect that keeps an endpoint in a network endpoint group.
// Its entry is the API's NetworkEndpoint, with a VM given by its name.
func EndpointMembers() *lifecycle.Effect {
	call := func(method string) func(lifecycle.Binding) []gcp.Request {
		return func(b lifecycle.Binding) []gcp.Request {
			return []gcp.Request{Post(b.Ref, method, Object{"networkEndpoints": []any{b.Entry}})}
		}
	}
	return &lifecycle.Effect{
		Field: "endpoint", Members: Endpoints, Add: call("attachNetworkEndpoints"), Remove: call("detachNetworkEndpoints"),
		Holds: func(members, entry Object) bool {
			entry = fields.Merge(fields.Pick(members, "port"), entry)
			return slices.ContainsFunc(fields.Objects(members, "endpoints"), func(endpoint Object) bool { return Rules.Satisfies(endpoint, entry) })
		},
	}
}

// EndpointProblem says why a group cannot hold an endpoint, or returns "".
func EndpointProblem(group, endpoint Object) string {
	kind := fields.String(group, "networkEndpointType")
	switch ofVMs := strings.HasPrefix(kind, "GCE_VM_IP"); {
	case kind == "" || !fields.Known(kind):
	case !ofVMs && endpoint["instance"] != nil:
		return "a group of type " + kind + " holds no VMs"
	case kind == "SERVERLESS" || kind == "PRIVATE_SERVICE_CONNECT":
		return "a group of type " + kind + " has no endpoints"
	case ofVMs && endpoint["instance"] == nil:
		return "an endpoint of type " + kind + " needs instance"
	case kind == "GCE_VM_IP" && endpoint["port"] != nil:
		return "an endpoint of type GCE_VM_IP takes no port"
	case kind == "GCE_VM_IP_PORT" && endpoint["port"] == nil && group["defaultPort"] == nil:
		return "an endpoint needs port, or the group default_port"
	}
	return ""
}

// Endpoints returns a group's, as the list "endpoints", and its default "port". A group that is gone has none.
func Endpoints(ctx context.Context, client *gcp.Client, group gcp.Ref) (_ Object, err error) {
	holder, err := client.Get(ctx, group)
	if holder == nil || err != nil {
		return nil, err
	}
	var found []any
	collect := func(page *compute.NetworkEndpointGroupsListNetworkEndpoints) error {
		for _, item := range page.Items {
			endpoint, err := fields.Convert[Object](item.NetworkEndpoint)
			if err != nil {
				return err
			}
			if vm := fields.String(endpoint, "instance"); vm != "" {
				endpoint["instance"] = path.Base(vm)
			}
			found = append(found, endpoint)
		}
		return nil
	}
	switch api, project, name := client.Compute(), group.Project(), group.Name(); {
	case group.Zone() != "":
		err = api.NetworkEndpointGroups.ListNetworkEndpoints(project, group.Zone(), name, &compute.NetworkEndpointGroupsListEndpointsRequest{}).Pages(ctx, collect)
	case group.Region() != "":
		err = api.RegionNetworkEndpointGroups.ListNetworkEndpoints(project, group.Region(), name).Pages(ctx, collect)
	default:
		err = api.GlobalNetworkEndpointGroups.ListNetworkEndpoints(project, name).Pages(ctx, collect)
	}
	if err = gcp.Explain(err); errors.Is(err, gcp.ErrNotFound) {
		return nil, nil
	}
	return fields.Merge(Object{"endpoints": found}, Object{"port": holder["defaultPort"]}), err
}

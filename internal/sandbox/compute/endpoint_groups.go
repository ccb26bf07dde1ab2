package compute

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// endpointScopes gives the scopes in which each type of group can be made.
var endpointScopes = map[string]string{
	"GCE_VM_IP": "zones", "GCE_VM_IP_PORT": "zones", "NON_GCP_PRIVATE_IP_PORT": "zones",
	"SERVERLESS": "regions", "PRIVATE_SERVICE_CONNECT": "regions",
	"INTERNET_FQDN_PORT": "global regions", "INTERNET_IP_PORT": "global regions",
}

// endpointGroupKind keeps a group's endpoints beside its body. It does not look for the service that a serverless group names.
func endpointGroupKind() *kind {
	return &kind{
		name: "networkEndpointGroup", quota: "NETWORK_ENDPOINT_GROUPS", concurrent: true,
		refs:     []ref{{field: "network", to: "networks"}, {field: "subnetwork", to: "subnetworks"}},
		defaults: object{"networkEndpointType": "GCE_VM_IP_PORT"},
		prepare:  prepareEndpointGroup,
		view:     func(c *cloud, r *resource, body object) { body["size"] = len(c.endpointsOf(r)) },
		actions:  map[string]action{"attachNetworkEndpoints": changeEndpoints(true), "detachNetworkEndpoints": changeEndpoints(false)},
		reads:    map[string]func(*call, *pendingResource) (any, error){"listNetworkEndpoints": listEndpoints},
	}
}

// prepareEndpointGroup applies the rules in the discovery document.
func prepareEndpointGroup(p *pendingResource) error {
	b, typ := p.body, p.body.Str("networkEndpointType")
	if endpointScopes[typ] == "" {
		return core.Unimplemented("network endpoint groups of type " + typ)
	}
	level, _, _ := strings.Cut(p.scope, "/")
	serverless, services := typ == "SERVERLESS", b.Count("cloudRun", "cloudFunction", "appEngine", "serverlessDeployment")
	err := cmp.Or(
		b.Check(strings.Contains(endpointScopes[typ], level), "networkEndpointType", "It is not supported in this scope."),
		b.Check(serverless && services == 1 || !serverless && services == 0, "cloudRun", "A SERVERLESS group, and no other, names exactly one of cloudRun, cloudFunction and appEngine."),
		b.Check(!b.Has("cloudRun") || b.Count("cloudRun.service", "cloudRun.urlMask") > 0, "cloudRun", "A service or a urlMask must be given."),
		b.Check(b.Count("network", "subnetwork") == 0 || !serverless && !p.global(), "network", "A serverless or global group has no network."),
		b.Check(!b.Has("defaultPort") || !slices.Contains([]string{"GCE_VM_IP", "SERVERLESS", "PRIVATE_SERVICE_CONNECT"}, typ), "defaultPort", "It cannot be given for this type."),
		b.Check(typ == "PRIVATE_SERVICE_CONNECT" == (b.Str("pscTargetService") != ""), "pscTargetService", "It must be given for PRIVATE_SERVICE_CONNECT, and for no other type."),
		b.Within("defaultPort", 1, 65535),
	)
	switch {
	case err != nil:
	case strings.HasPrefix(typ, "GCE_VM"):
		_, err = p.subnetFor(b, "")
	case typ == "NON_GCP_PRIVATE_IP_PORT":
		_, err = p.networkOf(b)
	}
	return err
}

// endpointsOf leaves out the endpoints whose VM is gone.
func (c *cloud) endpointsOf(group *resource) (endpoints []object) {
	if group.Data == nil {
		return nil
	}
	for _, item := range core.Decode(group.Data).Objects("items") {
		if c.idOf(endpointVM(group, item.Obj("endpoint"))) == item.Str("instanceId") {
			endpoints = append(endpoints, item.Obj("endpoint"))
		}
	}
	return endpoints
}

func endpointVM(group *resource, endpoint object) string {
	return parseTarget(group.Path).sibling("instances", endpoint.Str("instance")).path()
}

func changeEndpoints(attach bool) action {
	return func(p *pendingResource, request input) error {
		endpoints := p.endpointsOf(&p.stored)
		for _, endpoint := range request.Body.Objects("networkEndpoints") {
			if err := p.prepareEndpoint(endpoint); err != nil {
				return err
			}
			i := slices.IndexFunc(endpoints, func(e object) bool {
				return e["ipAddress"] == endpoint["ipAddress"] && e["fqdn"] == endpoint["fqdn"] && e.Int("port") == endpoint.Int("port")
			})
			switch {
			case attach && i < 0:
				endpoints = append(endpoints, endpoint)
			case !attach && i >= 0:
				endpoints = slices.Delete(endpoints, i, i+1)
			case !attach:
				return core.Invalid("networkEndpoints", string(core.Encode(endpoint)), "It is not in the group.")
			}
		}
		var items []any
		for _, endpoint := range endpoints {
			items = append(items, object{"endpoint": endpoint, "instanceId": p.idOf(endpointVM(&p.stored, endpoint))})
		}
		p.stored.Data = core.Encode(object{"items": items})
		return cmp.Or(request.Body.Require("networkEndpoints"), request.Body.Check(!p.global() || len(items) <= 1, "networkEndpoints", "A global group holds one endpoint."))
	}
}

func (p *pendingResource) prepareEndpoint(endpoint object) error {
	endpoint.Fill(object{"port": p.body["defaultPort"]})
	endpoint.Prune()
	_, ipErr := netip.ParseAddr(endpoint.Str("ipAddress"))
	switch typ := p.body.Str("networkEndpointType"); typ {
	case "SERVERLESS", "PRIVATE_SERVICE_CONNECT":
		return core.Invalid("networkEndpoints", "", "A group of type "+typ+" has no endpoints.")
	case "GCE_VM_IP":
		return cmp.Or(endpoint.Check(!endpoint.Has("port"), "port", "It cannot be given for this type."), p.prepareVMEndpoint(endpoint))
	case "GCE_VM_IP_PORT":
		return cmp.Or(endpoint.Require("port"), endpoint.Within("port", 1, 65535), p.prepareVMEndpoint(endpoint))
	case "INTERNET_FQDN_PORT":
		return cmp.Or(endpoint.Require("fqdn"), endpoint.Check(endpoint.Str("instance") == "", "instance", "It cannot be given for this type."))
	}
	return endpoint.Check(ipErr == nil && endpoint.Str("instance") == "", "ipAddress", "An IP address must be given, and no instance.")
}

func (p *pendingResource) prepareVMEndpoint(endpoint object) error {
	if err := endpoint.Require("instance"); err != nil {
		return err
	}
	reference := endpoint.Str("instance")
	if !strings.Contains(reference, "/") {
		reference = p.sibling("instances", reference).path()
	}
	url, err := p.resolve(ref{field: "networkEndpoints.instance", to: "instances", local: true}, reference)
	if err != nil {
		return err
	}
	endpoint["instance"] = lastSegment(url)
	for _, nic := range p.read(url).Objects("networkInterfaces") {
		if nic["subnetwork"] == p.body["subnetwork"] {
			endpoint.Fill(object{"ipAddress": nic["networkIP"]})
			ip, _ := parseRange(endpoint.Str("ipAddress"))
			return endpoint.Check(endpoint["ipAddress"] == nic["networkIP"] || slices.ContainsFunc(aliasesOf(nic), ip.Overlaps), "ipAddress", "It does not belong to the instance.")
		}
	}
	return core.Invalid("networkEndpoints.instance", reference, "It has no interface in the group's subnetwork.")
}

func listEndpoints(c *call, p *pendingResource) (any, error) {
	if c.Query.Get("filter") != "" {
		return nil, core.Unimplemented("a filter on " + c.Method.ID)
	}
	pager, err := c.Pager(pageSize, true)
	if err != nil {
		return nil, err
	}
	answer := object{"kind": "compute#networkEndpointGroupsListNetworkEndpoints"}
	for i, endpoint := range c.endpointsOf(&p.stored) {
		position := fmt.Sprintf("%s/%06d", p.path(), i)
		if position <= pager.After {
			continue
		}
		if !pager.Add(position) {
			break
		}
		item := object{"networkEndpoint": endpoint}
		if c.Body["healthStatus"] == "SHOW" && endpoint.Has("instance") {
			for _, service := range c.Paths(p.path()) {
				item["healths"] = append(item.List("healths"), object{
					"backendService": object{"backendService": link(service)}, "healthState": c.healthOf(c.read(endpointVM(&p.stored, endpoint))),
				})
			}
		}
		answer["items"] = append(answer.List("items"), item)
	}
	return pager.Finish(answer), nil
}

package discovery

import (
	"cmp"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/wiring"
)

func healthCheck(d *describer) {
	protocol, legacy := strings.CutSuffix(d.ref.Collection(), "HealthChecks")
	probe := d.live
	if !legacy {
		protocol = strings.ToLower(fields.String(d.live, "type"))
		probe, _ = d.live[protocol+"HealthCheck"].(object)
		if protocol == "http" || protocol == "https" {
			d.properties["legacy"] = false
		}
		if rest := d.tidy("", fields.Pick(probe, "host", "request", "response", "portName", "grpcServiceName")); !fields.IsZero(rest) {
			d.settings[protocol+"HealthCheck"] = rest
		}
	}
	d.set("health_check_type", protocol, "http")
	d.set("port", probe["port"], 80)
	d.set("request_path", probe["requestPath"], "/")
}

func backendService(d *describer) {
	d.region()
	d.copy("health_check", "healthChecks.0")
	d.copy("protocol", "protocol", "HTTP")
	relationship := "uses_as_backend"
	if d.ref.Region() != "" {
		relationship = "uses_as_region_backend"
	}
	var listed []any
	for _, backend := range fields.Objects(d.live, "backends") {
		ref := gcp.ParseRef(fields.String(backend, "group"))
		group := cmp.Or(d.managerOf(ref), d.byRef[ref])
		usual := wiring.Backend(ref, d.ref, fields.String(d.live, "loadBalancingScheme"))
		entry := d.tidy("backends", backend).(object)
		// A backend with settings of its own is more than the relationship says.
		if group == nil || !group.selected || len(entry) > len(usual) || len(entry) > 1 && entry["balancingMode"] != usual["balancingMode"] {
			listed = append(listed, entry)
			d.order(group)
		} else {
			d.relate(relationship, group)
		}
	}
	if len(listed) > 0 {
		d.settings["backends"] = listed
	}
}

func urlMap(d *describer) { d.copy("default_service", "defaultService") }

func certificate(d *describer) {
	if d.copy("domains", "managed.domains"); d.properties["domains"] == nil && d.query.Own {
		d.properties["certificate"] = object{"type": "text", "data": d.live["certificate"]}
		d.properties["private_key"] = object{"type": "uploaded"}
	}
}

func targetProxy(d *describer) {
	protocol := strings.TrimSuffix(strings.TrimPrefix(d.ref.Collection(), "target"), "Proxies")
	d.set("target_proxy_type", strings.ToLower(protocol), "http")
	d.copy("url_map", "urlMap")
	d.copy("service", "service")
	if len(fields.List(d.live["sslCertificates"])) == 1 {
		d.copy("ssl_certificate", "sslCertificates.0")
	} else {
		d.copy("ssl_certificate", "sslCertificates")
	}
}

func forwardingRule(d *describer) {
	d.copy("target_proxy", "target")
	d.copy("port_range", "portRange")
	if address := d.addressWith(d.live["IPAddress"]); address != nil && address.selected {
		d.relate("", address)
		d.properties["ip_address"] = attribute{address, "address"}
	} else if address != nil {
		d.copy("ip_address", "IPAddress")
	}
	if d.ref.Region() == "" {
		d.carry("loadBalancingScheme")
		if d.live["portRange"] == nil {
			d.properties["port_range"] = ""
		}
		return
	}
	d.region()
	d.properties["scheme"] = d.live["loadBalancingScheme"]
	d.copy("backend_service", "backendService")
	d.copy("ports", "ports")
	d.copy("network", "network")
	d.copy("subnet", "subnetwork")
}

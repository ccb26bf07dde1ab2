package run

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/nodes/internal/iam"
)

var ingresses = map[string]string{"all": "ALL", "internal": "INTERNAL_ONLY", "load_balancer": "INTERNAL_LOAD_BALANCER"}

func describe(s *lifecycle.Spec, ref gcp.Ref) object {
	const mostPort, mostInstances = 65535, 100_000
	if s.Bool("public", false) {
		iam.Grant(s, ref, "roles/run.invoker", "allUsers", nil)
	}
	container := object{"image": s.Text("image"), "env": variables(s)}
	if s.Has("port") {
		container["ports"] = []object{{"containerPort": s.Int("port", 0, mostPort)}}
	}
	if s.Has("cpu") || s.Has("memory") { // with limits given, GCP would bill for idle time too
		container["resources"] = generic.Fields(object{"limits.cpu": s.Text("cpu"), "limits.memory": s.Text("memory"), "cpuIdle": true})
	}
	least, most := s.Int("min_instances", 0, mostInstances), s.Int("max_instances", 0, mostInstances)
	if most > 0 && least > most {
		s.Errorf("min_instances", "min_instances is above max_instances, which is %d", most)
	}
	body := object{
		containers: []object{generic.Fields(container)}, "labels": s.StringMap("labels"), "template.serviceAccount": gce.Account(s),
		"ingress":                           "INGRESS_TRAFFIC_" + ingresses[s.Choice("ingress", "all", "internal", "load_balancer")],
		"template.scaling.minInstanceCount": least, "template.scaling.maxInstanceCount": most,
	}
	if len(gce.Related(s, "subnetworks")) > 0 {
		network, subnetwork := gce.Network(s)
		body["template.vpcAccess.networkInterfaces"] = []object{{"network": generic.Relative(network), "subnetwork": generic.Relative(subnetwork)}}
	}
	return body
}

// variables returns the container's environment, in the order of the names.
func variables(s *lifecycle.Spec) (list []object) {
	byName, related := map[string]object{}, s.Linked("uses_secret")
	for name, text := range s.StringMap("env") {
		byName[name] = object{"name": name, "value": text}
	}
	add := func(name, secret, version string) {
		if byName[name] != nil {
			s.Errorf("secrets", "the variable %s would be both in env and a secret; keep one of them", name)
		}
		byName[name] = object{"name": name, "valueSource": object{"secretKeyRef": object{"secret": secret, "version": cmp.Or(version, "latest")}}}
	}
	var named []string
	for name, text := range s.StringMap("secrets") {
		secret, version, _ := strings.Cut(text, ":")
		for _, peer := range related { // its version is named, so that a new value makes a new revision
			if slices.Contains([]string{peer.Name, peer.String("name"), peer.String(generic.ResourceName)}, secret) {
				secret, version, named = peer.String(generic.ResourceName), cmp.Or(version, peer.String("version")), append(named, peer.ID)
			}
		}
		add(name, secret, version)
	}
	for _, peer := range related {
		if !peer.Is("Secret") {
			s.Errorf("", "uses_secret leads to %s, which is not a Secret", peer.Name)
		} else if !slices.Contains(named, peer.ID) {
			add(strings.ToUpper(strings.ReplaceAll(gcp.Name(peer.Name), "-", "_")), peer.String(generic.ResourceName), peer.String("version"))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		list = append(list, byName[name])
	}
	return list
}

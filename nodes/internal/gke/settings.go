package gke

import (
	"cmp"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// setting returns the type of a node that stands for one setting of a cluster. makes and unmakes are the original's tasks.
func setting(module, makes, unmakes string, entry func(*lifecycle.Spec) object, effect lifecycle.Effect) *lifecycle.Type {
	module = "container_engine." + module
	effect.Whole, effect.Note = true, func(_ *lifecycle.Spec, cluster, entry object) string {
		if cluster == nil || effect.Holds(cluster, entry) {
			return ""
		}
		return "the cluster has " + cmp.Or(fields.Text(cluster[effect.Field]), "none") + " now"
	}
	return &lifecycle.Type{
		Module: module, Aliases: map[string]string{module + "." + makes: "create", module + "." + unmakes: "delete"},
		Kind: lifecycle.Kind{Conventions: gce.Resources}, Entry: &effect,
		Body: func(s *lifecycle.Spec, _ gcp.Ref) any {
			cluster := generic.Publicly(s, gcp.Ref("//container.googleapis.com/"+clusterOf(s)))
			s.NeedRef(cluster)
			s.AddEntryTo(cluster, entry(s))
			warnOfRival(s, effect.Field)
			s.Publish("cluster_id", cluster.Name())
			return nil
		},
	}
}

// warnOfRival names a related cluster that sets the same field, since each install would undo the one or the other.
func warnOfRival(s *lifecycle.Spec, field string) {
	cluster := generic.Related(s, "KubernetesCluster")
	if cluster == nil || cluster.Enabled("use_external_resource") {
		return
	}
	ignored := fields.Texts(fields.FromContract(cluster.Properties["ignore_changes"]))
	if lifecycle.Field(fields.As[object](fields.FromContract(cluster.Properties["additional_settings"])), field) != nil && len(ignored) == 0 {
		s.Warnf("", "%s sets %s too, and if the two differ every install undoes one; remove it there, or add it to that node's ignore_changes", cluster.Name, field)
	}
}

func call(verb string, cluster gcp.Ref, body object) []gcp.Request {
	return []gcp.Request{generic.Find(clusters).Call(verb, cluster, body)}
}

func monitoring() *lifecycle.Type {
	const field, retired = "monitoringService", "monitoring.googleapis.com"
	return setting("monitoring", "set_monitoring_service", "unset_monitoring_service", func(s *lifecycle.Spec) object {
		service := cmp.Or(s.Text("monitoring_service"), "none")
		if service == retired { // GKE has refused it since 1.15
			service += "/kubernetes"
		}
		return object{field: service}
	}, lifecycle.Effect{
		Field: field, Holds: func(cluster, entry object) bool { return fields.Satisfies(cluster, entry) },
		Add:    func(b lifecycle.Binding) []gcp.Request { return call("setMonitoring", b.Ref, b.Entry) },
		Remove: func(b lifecycle.Binding) []gcp.Request { return call("setMonitoring", b.Ref, object{field: "none"}) },
	})
}

func legacyAbac() *lifecycle.Type {
	return setting("legacy_abac", "enable_legacy_abac", "disable_legacy_abac", func(s *lifecycle.Spec) object {
		return object{"enabled": s.Bool("enabled", false)}
	}, lifecycle.Effect{
		Field: "legacyAbac", Holds: func(cluster, entry object) bool { return fields.Satisfies(cluster["legacyAbac"], entry) },
		Add:    func(b lifecycle.Binding) []gcp.Request { return call("setLegacyAbac", b.Ref, b.Entry) },
		Remove: func(b lifecycle.Binding) []gcp.Request { return call("setLegacyAbac", b.Ref, object{"enabled": false}) },
	})
}

func networkPolicy() *lifecycle.Type {
	const input = "network_policy_config"
	t := setting("network_policy", "enable_network_policy_addon", "disable_network_policy_addon", func(s *lifecycle.Spec) object {
		if s.Map(input); !s.Bool(input+".enabled", false) {
			return object{"enabled": false}
		}
		s.Choice(input+".provider", "CALICO", "PROVIDER_UNSPECIFIED")
		return object{"enabled": true, "provider": "CALICO"}
	}, lifecycle.Effect{
		Field: "networkPolicy", Outage: recreatesNodes,
		Holds: func(cluster, entry object) bool {
			return fields.Same(fields.Get(cluster, "networkPolicy.enabled"), entry["enabled"]) && (entry["enabled"] == true || !addonOn(cluster))
		},
		Add: func(b lifecycle.Binding) []gcp.Request { return setNetworkPolicy(b.Ref, b.Live, b.Entry) },
		Displaces: func(cluster object) object {
			if fields.Get(cluster, addonOff) != true {
				return nil
			}
			return generic.Fields(object{addonOff: true})
		},
		Remove: func(b lifecycle.Binding) (requests []gcp.Request) {
			if b.Entry["enabled"] != true {
				return nil
			} else if fields.Get(b.Live, "networkPolicy.enabled") == true {
				requests = call("setNetworkPolicy", b.Ref, object{"networkPolicy": object{"enabled": false, "provider": "PROVIDER_UNSPECIFIED"}})
			}
			if b.Restore != nil && addonOn(b.Live) {
				requests = append(requests, setAddon(b.Ref, true)...)
			}
			return requests
		},
	})
	t.Tasks = map[string]lifecycle.Task{"create_network_policy_config": lifecycle.Nothing, "delete_network_policy_config": lifecycle.Nothing}
	return t
}

const addonOff = "addonsConfig.networkPolicyConfig.disabled"

func addonOn(cluster object) bool {
	return fields.Get(cluster, "addonsConfig.networkPolicyConfig") != nil && fields.Get(cluster, addonOff) != true
}

func setAddon(cluster gcp.Ref, disabled bool) []gcp.Request {
	return call("update", cluster, generic.Fields(object{"update.desiredAddonsConfig.networkPolicyConfig.disabled": generic.Kept{Value: disabled}}))
}

// setNetworkPolicy turns the addon on before the policy, and off after it.
func setNetworkPolicy(cluster gcp.Ref, live, policy object) (requests []gcp.Request) {
	if policy["enabled"] == true && fields.Get(live, addonOff) == true {
		requests = setAddon(cluster, false)
	}
	requests = append(requests, call("setNetworkPolicy", cluster, object{"networkPolicy": policy})...)
	if policy["enabled"] != true && addonOn(live) {
		requests = append(requests, setAddon(cluster, true)...)
	}
	return requests
}

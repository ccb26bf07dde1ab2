package compute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
)

var pendingActions = map[disruption]string{refresh: "REFRESHING", restart: "RESTARTING", replace: "RECREATING"}

func (g *managedGroup) currentAction(m *member) string {
	if m.Pending == noDisruption && m.vm["status"] == running && !g.isAvailable(m) {
		return "VERIFYING"
	}
	return cmp.Or(pendingActions[m.Pending], "NONE")
}

func viewManagedGroup(c *cloud, r *resource, body object) {
	g := openGroup(&pendingResource{cloud: c, target: parseTarget(r.Path), body: body, stored: *r})
	actions := g.countActions()
	all := func(holds func(*member) bool) bool {
		return !slices.ContainsFunc(g.members, func(m *member) bool { return !holds(m) })
	}
	status := object{
		"isStable":           actions.Int("none") == len(g.members) && actions.Int("creating") == 0 && c.First(keyReconciling+r.Path) == "",
		"versionTarget":      object{"isReached": all(func(m *member) bool { return m.isOn(m.version) })},
		"allInstancesConfig": object{"effective": !body.Has("allInstancesConfig") || all(func(m *member) bool { return g.needs(m) == noDisruption })},
		"stateful": object{"hasStatefulConfig": g.isStateful(), "perInstanceConfigs": object{
			"allEffective": all(func(m *member) bool { return !g.configs().Has(m.name) || g.isEffective(m.name) }),
		}},
	}
	if autoscaler := c.autoscalerOf(r.Path); autoscaler != "" {
		status["autoscaler"] = link(autoscaler)
	}
	body["currentActions"], body["status"] = actions, status
	versions := body.Objects("versions")
	for i, size := range versionSizes(versions, g.sizeOf(running)) {
		versions[i].Ensure("targetSize")["calculated"] = size
	}
	body.CopyFrom(c.read(g.groupPath()), "namedPorts")
}

func (g *managedGroup) countActions() object {
	actions := object{}
	for name := range apispec.Fields("compute.InstanceGroupManagerActionsSummary") {
		actions[name] = 0
	}
	add := func(name string, n int) { actions[name] = actions.Int(name) + n }
	for pool := range poolSizeFields {
		members, size := g.pool(pool), g.sizeOf(pool)
		add("creating", max(0, size-len(members)))
		add("deleting", max(0, len(members)-size))
		for _, m := range members[:min(size, len(members))] {
			add(strings.ToLower(g.currentAction(m)), 1)
		}
	}
	return actions
}

func listManagedInstances(c *call, p *pendingResource) (any, error) {
	g := openGroup(p)
	return c.pageOfMembers(p.groupPath(), "managedInstances", func(vm object) object {
		m := g.memberNamed(vm.Str("name"))
		item := object{
			"instance": vm["selfLink"], "name": m.name, "id": vm["id"], "instanceStatus": vm["status"], "currentAction": g.currentAction(m),
			"targetStatus": strings.Replace(m.Pool, stopped, "STOPPED", 1), "version": object{"instanceTemplate": templateOf(vm)},
			"preservedStateFromConfig": g.configs().Obj(m.name)["preservedState"],
		}
		if m.Pending != noDisruption { // The discovery document calls it the intended version.
			item.Obj("version").CopyFrom(m.version, "instanceTemplate", "name")
		} else if m.Version != "" {
			item.Obj("version")["name"] = m.Version
		}
		for _, policy := range p.body.Objects("autoHealingPolicies") {
			item["instanceHealth"] = append(item.List("instanceHealth"), object{"healthCheck": policy["healthCheck"], "detailedHealthState": c.healthOf(vm)})
		}
		return item
	})
}

func listManagedErrors(_ *call, p *pendingResource) (any, error) {
	failure := object{}
	if failure.CopyFrom(openGroup(p).notes, "error", "timestamp"); len(failure) == 0 {
		return object{}, nil
	}
	return object{"items": []any{failure}}, nil
}

package compute

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func managedGroupKind() *kind {
	return &kind{
		name: "instanceGroupManager", quota: "INSTANCE_GROUP_MANAGERS", locking: fingerprintRequired,
		refs: []ref{
			{field: "instanceTemplate", to: "instanceTemplates"},
			{field: "versions.instanceTemplate", to: "instanceTemplates"},
			{field: "autoHealingPolicies.healthCheck", to: "healthChecks httpHealthChecks httpsHealthChecks"},
			{field: "targetPools", to: "targetPools", nearby: true},
		},
		required: []string{"targetSize"},
		defaults: object{
			"targetStoppedSize": 0, "targetSuspendedSize": 0, "listManagedInstancesResults": "PAGELESS", "standbyPolicy": object{"mode": "MANUAL"},
			"updatePolicy":            object{"type": "OPPORTUNISTIC", "minimalAction": "REPLACE", "replacementMethod": "SUBSTITUTE"},
			"instanceLifecyclePolicy": object{"forceUpdateOnRepair": "NO", "defaultActionOnFailure": "REPAIR"},
		},
		immutable: []string{"distributionPolicy.zones"},
		prepare:   prepareManagedGroup,
		saved:     savedManagedGroup,
		view:      viewManagedGroup,
		actions: map[string]action{
			"patch": func(p *pendingResource, request input) error {
				p.normalizeZones(request.Body)
				return p.update(request.Body, false)
			},
			"resize":                  resizeManagedGroup,
			"setInstanceTemplate":     sets("instanceTemplate"),
			"setTargetPools":          sets("targetPools"),
			"deleteInstances":         onManagedInstances(true, (*cloud).destroy),
			"recreateInstances":       onManagedInstances(false, (*cloud).recreate),
			"applyUpdatesToInstances": onManagedInstances(false, (*cloud).applyUpdate),
		},
		reads: map[string]func(*call, *pendingResource) (any, error){"listManagedInstances": listManagedInstances, "listErrors": listManagedErrors},
	}
}

func (p *pendingResource) groupPath() string { return p.sibling("instanceGroups", p.name).path() }

func (p *pendingResource) normalizeZones(body object) {
	body.Rewrite("distributionPolicy.zones.zone", p.zoneLink)
}

func prepareManagedGroup(p *pendingResource) error {
	b := p.body
	b.Fill(object{"baseInstanceName": p.name})
	b["instanceGroup"] = link(p.groupPath())
	versions := b.Objects("versions")
	switch {
	case len(versions) > 1:
		return core.Unimplemented("a managed group with several versions")
	case len(versions) == 1 && !core.Equal(b["versions"], p.old["versions"]):
		b.CopyFrom(versions[0], "instanceTemplate")
	default:
		b["versions"] = []any{object{"instanceTemplate": b["instanceTemplate"]}}
	}
	if err := p.prepareZones(); err != nil {
		return err
	}
	zones := max(1, len(b.List("distributionPolicy.zones")))
	if err := prepareUpdatePolicy(b, zones); err != nil {
		return err
	}
	for _, policy := range b.Objects("autoHealingPolicies") {
		policy.Fill(object{"initialDelaySec": 0})
	}
	if policy := p.autoscalingPolicy(p.path()); policy != nil {
		b["targetSize"] = min(max(b.Int("targetSize"), policy.Int("minNumReplicas")), policy.Int("maxNumReplicas"))
	}
	if err := cmp.Or(
		b.Require("instanceTemplate"), b.Within("targetSize", 0, 1000*zones), checkNamedPorts(b), checkName("baseInstanceName", b.Str("baseInstanceName")),
		b.Check(len(b.Str("baseInstanceName")) <= 58, "baseInstanceName", "Must be at most 58 characters."),
	); err != nil {
		return err
	}
	for _, nic := range p.read(b.Str("instanceTemplate")).Objects("properties.networkInterfaces") {
		if err := p.checkTemplateInterface(nic); err != nil {
			return err
		}
	}
	return nil
}

func (p *pendingResource) prepareZones() error {
	b := p.body
	if p.zone() == "" {
		if !b.Has("distributionPolicy.zones") {
			for _, zone := range zonesOf(p.region())[:3] {
				b.Ensure("distributionPolicy")["zones"] = append(b.List("distributionPolicy.zones"), object{"zone": zone})
			}
		}
		p.normalizeZones(b)
		b.Fill(object{"distributionPolicy": object{"targetShape": "EVEN"}, "updatePolicy": object{"instanceRedistributionType": "PROACTIVE"}})
	}
	for _, z := range b.Objects("distributionPolicy.zones") {
		if p.zone() != "" || !slices.Contains(zonesOf(p.region()), lastSegment(z.Str("zone"))) {
			return core.Invalid("distributionPolicy.zones", z["zone"], "It must be a zone of a regional group's region.")
		}
	}
	return nil
}

func prepareUpdatePolicy(b object, zones int) error {
	for _, field := range []string{"maxSurge", "maxUnavailable"} {
		limit := b.Obj("updatePolicy").Ensure(field)
		if !limit.Has("percent") {
			limit.Fill(object{"fixed": zones})
		}
		if fixed := limit.Int("fixed"); fixed > 0 && fixed < zones {
			return core.Invalid("updatePolicy."+field+".fixed", fixed, "For a regional group it must be 0 or at least the number of zones.")
		}
		limit["calculated"] = limit.Int("fixed") + (limit.Int("percent")*b.Int("targetSize")+99)/100
	}
	return nil
}

func (p *pendingResource) checkTemplateInterface(nic object) error {
	if p.old["instanceTemplate"] == p.body["instanceTemplate"] {
		return nil
	}
	for _, field := range []string{"network", "subnetwork"} {
		if url := nic.Str(field); url != "" && p.read(url) == nil {
			return core.NotFound(unlink(url))
		}
	}
	_, err := p.subnetFor(nic, "instanceTemplate.networkInterfaces.")
	return err
}

// savedManagedGroup keeps the group that goes with a manager. Its named ports are set at creation, and then only on it.
func savedManagedGroup(p *pendingResource) error {
	if p.old == nil {
		group := object{"name": p.name, "description": "This instance group is controlled by Instance Group Manager '" + p.name + "'."}
		group.CopyFrom(p.body, "namedPorts")
		group.CopyFrom(p.read(p.body.Str("instanceTemplate")).Objects("properties.networkInterfaces")[0], "network")
		if _, err := p.create(p.sibling("instanceGroups", ""), group, p.path()); err != nil {
			return err
		}
	} else if !core.Equal(p.body["namedPorts"], p.old["namedPorts"]) {
		if err := p.change(p.groupPath(), func(g *pendingResource) error { return sets("namedPorts")(g, input{Body: p.body}) }); err != nil {
			return err
		}
	}
	p.reconcileLater(p.path())
	return nil
}

func resizeManagedGroup(p *pendingResource, request input) error {
	if p.zone() == "" && p.autoscalingPolicy(p.path()) != nil {
		return core.ConditionNotMet("Resizing of autoscaled regional managed instance groups is not allowed.")
	}
	p.body["targetSize"], _ = strconv.Atoi(request.Query.Get("size")) // parse has checked it.
	return nil
}

func viewManagedGroup(c *cloud, r *resource, body object) {
	group := unlink(body.Str("instanceGroup"))
	members, size := c.Paths(core.KeyMember+group), body.Int("targetSize")
	reached := !slices.ContainsFunc(members, func(member string) bool { return templateOf(c.read(member)) != body["instanceTemplate"] })
	actions := object{"none": min(len(members), size), "creating": max(0, size-len(members)), "deleting": max(0, len(members)-size)}
	for _, idle := range []string{"creatingWithoutRetries", "verifying", "recreating", "abandoning", "restarting", "refreshing", "suspending", "resuming", "stopping", "starting"} {
		actions[idle] = 0
	}
	status := object{
		"isStable": len(members) == size && c.First(keyReconciling+r.Path) == "", "versionTarget": object{"isReached": reached},
		"allInstancesConfig": object{"effective": true},
		"stateful":           object{"hasStatefulConfig": false, "perInstanceConfigs": object{"allEffective": true}},
	}
	if autoscaler := c.autoscalerOf(r.Path); autoscaler != "" {
		status["autoscaler"] = link(autoscaler)
	}
	body["currentActions"], body["status"] = actions, status
	body.Objects("versions")[0]["targetSize"] = object{"calculated": size}
	body.CopyFrom(c.read(group), "namedPorts")
}

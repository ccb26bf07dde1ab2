package compute

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func managedGroupKind() *kind {
	return &kind{
		name: "instanceGroupManager", quota: "INSTANCE_GROUP_MANAGERS", locking: fingerprintRequired,
		refs: []ref{
			{field: "instanceTemplate", to: "instanceTemplates"},
			{field: "versions.instanceTemplate", to: "instanceTemplates"},
			{field: "autoHealingPolicies.healthCheck", to: "healthChecks httpHealthChecks httpsHealthChecks"},
			{field: "resourcePolicies.workloadPolicy", to: "resourcePolicies", nearby: true},
			{field: "targetPools", to: "targetPools", nearby: true},
		},
		required: []string{"targetSize"},
		defaults: object{
			"targetStoppedSize": 0, "targetSuspendedSize": 0, "listManagedInstancesResults": "PAGELESS", "standbyPolicy": object{"mode": "MANUAL"},
			"updatePolicy":            object{"type": "OPPORTUNISTIC", "minimalAction": "REPLACE", "replacementMethod": "SUBSTITUTE"},
			"instanceLifecyclePolicy": object{"forceUpdateOnRepair": "NO", "defaultActionOnFailure": "REPAIR"},
		},
		immutable: []string{"distributionPolicy.zones"},
		ownMethod: []string{"namedPorts"}, // setNamedPorts, on its instance group
		prepare:   prepareManagedGroup,
		saved:     savedManagedGroup,
		view:      viewManagedGroup,
		actions: map[string]action{
			"patch": func(p *pendingResource, request input) error {
				if p.normalizeZones(request.Body); slices.Equal(zonesIn(request.Body), zonesIn(p.body)) {
					delete(request.Body.Obj("distributionPolicy"), "zones") // They are a set.
				}
				return p.update(request.Body, false)
			},
			"resize": resizeManagedGroup,
			"setInstanceTemplate": func(p *pendingResource, request input) error {
				p.body.CopyFrom(request.Body, "instanceTemplate", "versions")
				return nil
			},
			"setTargetPools":           sets("targetPools"),
			"createInstances":          managing(createInstances),
			"updatePerInstanceConfigs": managing(changeConfigs(false)),
			"patchPerInstanceConfigs":  managing(changeConfigs(true)),
			"deletePerInstanceConfigs": managing(deleteConfigs),
			"deleteInstances":          onMembers(deleteMember),
			"abandonInstances":         onMembers(abandonMember),
			"recreateInstances":        onMembers(recreateMember),
			"applyUpdatesToInstances":  onMembers(updateMember),
			"stopInstances":            onMembers(moveMember(running, stopped)),
			"startInstances":           onMembers(moveMember(stopped, running)),
			"suspendInstances":         onMembers(moveMember(running, suspended)),
			"resumeInstances":          onMembers(moveMember(suspended, running)),
		},
		reads: map[string]func(*call, *pendingResource) (any, error){
			"listManagedInstances": listManagedInstances, "listErrors": listManagedErrors, "listPerInstanceConfigs": listConfigs,
		},
	}
}

func (p *pendingResource) groupPath() string { return p.sibling("instanceGroups", p.name).path() }

func (p *pendingResource) normalizeZones(body object) {
	body.Rewrite("distributionPolicy.zones.zone", p.zoneLink)
}

// zonesIn lists a regional group's zones in order.
func zonesIn(group object) (zones []string) {
	for _, z := range group.Objects("distributionPolicy.zones") {
		zones = append(zones, lastSegment(z.Str("zone")))
	}
	slices.Sort(zones)
	return zones
}

// isHollow tells whether a value holds nothing but empty objects and strings.
func isHollow(v any) bool {
	members := core.AsObject(v)
	for _, member := range members {
		if !isHollow(member) {
			return false
		}
	}
	return members != nil || v == nil || v == ""
}

// baseNamePattern is the discovery document's. Hashes at the end ask for numbered names.
var baseNamePattern = lazy.Compile(`^([a-z][-a-z0-9]{0,57}|[a-z][-a-z0-9]{0,51}-#{1,10}(\[\d{1,10}\])?)$`)

func prepareManagedGroup(p *pendingResource) error {
	b := p.body
	b.Fill(object{"baseInstanceName": p.name})
	b["instanceGroup"] = link(p.groupPath())
	for _, entries := range b.Obj("statefulPolicy.preservedState") {
		for _, entry := range core.AsObject(entries) {
			core.AsObject(entry).Fill(object{"autoDelete": "NEVER"})
		}
	}
	// The Terraform provider sends these with only nulls in them, and expects none back.
	for _, field := range []string{"resourcePolicies", "statefulPolicy", "allInstancesConfig", "instanceFlexibilityPolicy"} {
		if isHollow(b[field]) {
			delete(b, field)
		}
	}
	if err := cmp.Or(p.prepareVersions(), p.prepareZones(), p.checkManagedPolicies()); err != nil {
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
		b.Require("instanceTemplate"), b.Within("targetSize", 0, 1000*zones), checkNamedPorts(b),
		b.Within("targetStoppedSize", 0, 1000*zones), b.Within("targetSuspendedSize", 0, 1000*zones),
		b.Check(baseNamePattern.MatchString(b.Str("baseInstanceName")), "baseInstanceName", "Must be a name of at most 58 characters."),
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
		b.Fill(object{"distributionPolicy": object{"targetShape": "EVEN"}})
		if b.Get("distributionPolicy.targetShape") == "EVEN" {
			b.Obj("updatePolicy").Fill(object{"instanceRedistributionType": "PROACTIVE"})
		}
		b.Obj("updatePolicy").Fill(object{"instanceRedistributionType": "NONE"})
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
	policy := b.Obj("updatePolicy")
	moves := policy.Int("maxSurge.fixed")+policy.Int("maxSurge.percent")+policy.Int("maxUnavailable.fixed")+policy.Int("maxUnavailable.percent") > 0
	return b.Check(moves || policy["type"] != "PROACTIVE", "updatePolicy.maxSurge", "At least one of maxSurge and maxUnavailable must be greater than 0.")
}

// checkManagedPolicies refuses the policies that cannot go together.
func (p *pendingResource) checkManagedPolicies() error {
	b := p.body
	if !p.changed("distributionPolicy", "updatePolicy.instanceRedistributionType", "statefulPolicy", "instanceFlexibilityPolicy") {
		return nil
	}
	even, redistributes := b.Get("distributionPolicy.targetShape") == "EVEN", b.Get("updatePolicy.instanceRedistributionType") == "PROACTIVE"
	return cmp.Or(
		b.Check(!redistributes || p.zone() != "" || even && !b.Has("statefulPolicy"), "updatePolicy.instanceRedistributionType", "It must be NONE in a stateful group, and with any target shape but EVEN."),
		b.Check(!even || !b.Has("instanceFlexibilityPolicy"), "distributionPolicy.targetShape", "Instance flexibility needs another target shape."),
	)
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

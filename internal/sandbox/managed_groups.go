package sandbox

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"
)

func managedGroupKind() *kind {
	return &kind{
		name: "instanceGroupManager", quota: "INSTANCE_GROUP_MANAGERS", locking: fingerprintRequired,
		refs: []ref{
			{field: "instanceTemplate", to: "instanceTemplates"},
			{field: "versions.instanceTemplate", to: "instanceTemplates"},
			{field: "autoHealingPolicies.healthCheck", to: "healthChecks httpHealthChecks httpsHealthChecks"},
			{field: "targetPools", to: "targetPools"},
		},
		required: []string{"targetSize"},
		defaults: object{
			"targetStoppedSize": 0, "targetSuspendedSize": 0, "listManagedInstancesResults": "PAGELESS", "standbyPolicy": object{"mode": "MANUAL"},
			"updatePolicy":            object{"type": "OPPORTUNISTIC", "minimalAction": "REPLACE", "replacementMethod": "SUBSTITUTE"},
			"instanceLifecyclePolicy": object{"forceUpdateOnRepair": "NO", "defaultActionOnFailure": "REPAIR"},
		},
		fixed:   []string{"distributionPolicy.zones"},
		prepare: prepareManagedGroup,
		saved:   savedManagedGroup,
		view:    viewManagedGroup,
		actions: map[string]action{
			"patch": func(d *draft, request input) error {
				d.spellZones(request.Body)
				return d.revise(request.Body, false)
			},
			"resize":                  resizeManagedGroup,
			"setInstanceTemplate":     sets("instanceTemplate"),
			"deleteInstances":         onManagedInstances(true, (*cloud).destroy),
			"recreateInstances":       onManagedInstances(false, (*cloud).recreate),
			"applyUpdatesToInstances": onManagedInstances(false, (*cloud).applyUpdate),
		},
		reads: map[string]func(*call, *draft) (any, error){"listManagedInstances": listManagedInstances, "listErrors": listManagedErrors},
	}
}

func (d *draft) groupPath() string { return d.sibling("instanceGroups", d.name).path() }

func (d *draft) spellZones(body object) {
	body.rewrite("distributionPolicy.zones.zone", func(zone string) string {
		return link("projects/" + d.project + "/zones/" + lastSegment(zone))
	})
}

func prepareManagedGroup(d *draft) error {
	b := d.body
	b.fill(object{"baseInstanceName": d.name})
	b["instanceGroup"] = link(d.groupPath())
	versions := b.objects("versions")
	switch {
	case len(versions) > 1:
		return unimplemented("a managed group with several versions")
	case len(versions) == 1 && !same(b["versions"], d.old["versions"]):
		b.take(versions[0], "instanceTemplate")
	default:
		b["versions"] = []any{object{"instanceTemplate": b["instanceTemplate"]}}
	}
	zones := 1
	if d.zone() == "" {
		if !b.has("distributionPolicy.zones") {
			for _, zone := range zonesOf(d.region())[:3] {
				b.ensure("distributionPolicy")["zones"] = append(b.list("distributionPolicy.zones"), object{"zone": zone})
			}
		}
		d.spellZones(b)
		b.fill(object{"distributionPolicy": object{"targetShape": "EVEN"}, "updatePolicy": object{"instanceRedistributionType": "PROACTIVE"}})
		zones = len(b.list("distributionPolicy.zones"))
	}
	for _, z := range b.objects("distributionPolicy.zones") {
		if d.zone() != "" || !slices.Contains(zonesOf(d.region()), lastSegment(z.str("zone"))) {
			return invalid("distributionPolicy.zones", z["zone"], "It must be a zone of a regional group's region.")
		}
	}
	for _, field := range []string{"maxSurge", "maxUnavailable"} {
		limit := b.obj("updatePolicy").ensure(field)
		if !limit.has("percent") {
			limit.fill(object{"fixed": zones})
		}
		if fixed := limit.num("fixed"); fixed > 0 && fixed < zones {
			return invalid("updatePolicy."+field+".fixed", fixed, "For a regional group it must be 0 or at least the number of zones.")
		}
		limit["calculated"] = limit.num("fixed") + (limit.num("percent")*b.num("targetSize")+99)/100
	}
	for _, policy := range b.objects("autoHealingPolicies") {
		policy.fill(object{"initialDelaySec": 0})
	}
	if policy := d.autoscalingPolicy(d.path()); policy != nil {
		b["targetSize"] = min(max(b.num("targetSize"), policy.num("minNumReplicas")), policy.num("maxNumReplicas"))
	}
	if err := cmp.Or(
		b.require("instanceTemplate"), b.within("targetSize", 0, 1000*zones), checkNamedPorts(b), checkName("baseInstanceName", b.str("baseInstanceName")),
		b.demand(len(b.str("baseInstanceName")) <= 58, "baseInstanceName", "Must be at most 58 characters."),
	); err != nil {
		return err
	}
	for _, nic := range d.read(b.str("instanceTemplate")).objects("properties.networkInterfaces") {
		if err := d.checkTemplateInterface(nic); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) checkTemplateInterface(nic object) error {
	if d.old["instanceTemplate"] == d.body["instanceTemplate"] {
		return nil
	}
	for _, field := range []string{"network", "subnetwork"} {
		if url := nic.str(field); url != "" && d.read(url) == nil {
			return notFound(unlink(url))
		}
	}
	_, err := d.subnetFor(nic, "instanceTemplate.networkInterfaces.")
	return err
}

// savedManagedGroup keeps the group that goes with a manager. Its named ports are set at creation, and then only on it.
func savedManagedGroup(d *draft) error {
	if d.old == nil {
		group := object{"name": d.name, "description": "This instance group is controlled by Instance Group Manager '" + d.name + "'."}
		group.take(d.body, "namedPorts")
		if _, err := d.create(d.sibling("instanceGroups", ""), group, d.path()); err != nil {
			return err
		}
	} else if !same(d.body["namedPorts"], d.old["namedPorts"]) {
		if err := d.change(d.groupPath(), func(g *draft) error { return sets("namedPorts")(g, input{Body: d.body}) }); err != nil {
			return err
		}
	}
	d.settleLater(d.path())
	return nil
}

// settleLater has a managed group catch up with its target after the operation that changed it has ended.
func (c *cloud) settleLater(manager string) {
	c.put(&resource{
		Path: keySettling + strconv.FormatUint(c.next(keySettling), 10), Maker: bySandbox, Claims: []string{keySettling + manager},
		Work: &work{Verb: verbSettle, Target: manager}, Time: time.Now().Add(2 * c.opts.Latency),
	})
}

// settle makes and deletes VMs until a managed group is as it should be. A VM that cannot be made leaves it unstable.
func (c *cloud) settle(manager string) error {
	d, err := c.open(manager)
	if err != nil {
		return err
	}
	members := c.all(keyMember + d.groupPath())
	for i, member := range members {
		if i >= d.body.num("targetSize") || d.body.get("updatePolicy.type") == "PROACTIVE" && !d.isCurrent(c.read(member)) {
			if err := c.destroy(member); err != nil {
				return err
			}
		}
	}
	for _, queued := range c.all(keySettling + manager) {
		c.remove(queued) // This pass does its work.
	}
	var failure []byte
	for len(c.index[keyMember+d.groupPath()]) < d.body.num("targetSize") && failure == nil {
		if err := c.attempt(func() error { return d.addManagedInstance(d.nextManagedInstance()) }); err != nil {
			e := asAPIError(err)
			failure = encode(object{"error": object{"code": e.operationCode(), "message": e.Message}, "timestamp": computeTime(time.Now())})
		}
	}
	c.amend(manager, func(r *resource) { r.Data = failure })
	return nil
}

// nextManagedInstance picks an unused name in the zone that has the fewest VMs.
func (d *draft) nextManagedInstance() target {
	t := d.sibling("instances", "")
	counts := map[string]int{}
	for _, member := range d.index[keyMember+d.groupPath()] {
		counts[parseTarget(member).zone()]++
	}
	if zones := d.body.objects("distributionPolicy.zones"); len(zones) > 0 {
		count := func(z object) int { return counts[lastSegment(z.str("zone"))] }
		t.scope = "zones/" + lastSegment(slices.MinFunc(zones, func(a, b object) int { return count(a) - count(b) }).str("zone"))
	}
	for t.name == "" || d.items[t.path()] != nil {
		t.name = fmt.Sprintf("%s-%04s", d.body.str("baseInstanceName"), strconv.FormatInt(rand.Int64N(36*36*36*36), 36))
	}
	return t
}

func (d *draft) addManagedInstance(t target) error {
	body := instanceFrom(d.read(d.body.str("instanceTemplate")), t.scope)
	body["name"] = t.name
	body.obj("metadata")["items"] = append(body.list("metadata.items"),
		object{"key": "instance-template", "value": unlink(d.body.str("instanceTemplate"))}, object{"key": "created-by", "value": d.path()})
	if _, err := d.create(t, body, d.path()); err != nil {
		return err
	}
	d.setMembership(t.path(), d.groupPath(), true)
	return nil
}

func templateOf(vm object) string {
	for _, item := range vm.objects("metadata.items") {
		if item["key"] == "instance-template" {
			return link(item.str("value"))
		}
	}
	return ""
}

func (d *draft) isCurrent(vm object) bool { return templateOf(vm) == d.body["instanceTemplate"] }

func (c *cloud) recreate(instance string) error {
	d, err := c.open(c.items[instance].Maker)
	if err != nil {
		return err
	}
	if err := c.destroy(instance); err != nil {
		return err
	}
	return d.addManagedInstance(parseTarget(instance))
}

func (c *cloud) applyUpdate(instance string) error {
	if templateOf(c.read(instance)) == c.read(c.items[instance].Maker)["instanceTemplate"] {
		return nil
	}
	return c.recreate(instance)
}

func onManagedInstances(shrinks bool, act func(c *cloud, instance string) error) action {
	return func(d *draft, request input) error {
		references := request.Body.strings("instances")
		if request.Body.flag("allInstances") {
			references = d.all(keyMember + d.groupPath())
		}
		for _, reference := range references {
			path, _ := referencePath(d.project, reference)
			if r := d.items[path]; r == nil || !slices.Contains(r.Groups, d.groupPath()) {
				return invalid("instances", reference, "It is not a member of the group.")
			}
			if err := act(d.cloud, path); err != nil {
				return err
			}
			if shrinks {
				d.body["targetSize"] = max(0, d.body.num("targetSize")-1)
			}
		}
		return nil
	}
}

func resizeManagedGroup(d *draft, request input) error {
	if d.zone() == "" && d.autoscalingPolicy(d.path()) != nil {
		return conditionNotMet("Resizing of autoscaled regional managed instance groups is not allowed.")
	}
	d.body["targetSize"], _ = strconv.Atoi(request.Query.Get("size")) // parse has checked it.
	return nil
}

func viewManagedGroup(c *cloud, r *resource, body object) {
	group := unlink(body.str("instanceGroup"))
	members, size := c.index[keyMember+group], body.num("targetSize")
	reached := !slices.ContainsFunc(members, func(member string) bool { return templateOf(c.read(member)) != body["instanceTemplate"] })
	actions := object{"none": min(len(members), size), "creating": max(0, size-len(members)), "deleting": max(0, len(members)-size)}
	for _, idle := range []string{"creatingWithoutRetries", "verifying", "recreating", "abandoning", "restarting", "refreshing", "suspending", "resuming", "stopping", "starting"} {
		actions[idle] = 0
	}
	status := object{
		"isStable": len(members) == size && c.first(keySettling+r.Path) == "", "versionTarget": object{"isReached": reached},
		"allInstancesConfig": object{"effective": true},
		"stateful":           object{"hasStatefulConfig": false, "perInstanceConfigs": object{"allEffective": true}},
	}
	if autoscaler := c.autoscalerOf(r.Path); autoscaler != "" {
		status["autoscaler"] = link(autoscaler)
	}
	body["currentActions"], body["status"] = actions, status
	body.objects("versions")[0]["targetSize"] = object{"calculated": size}
	body.take(c.read(group), "namedPorts")
}

func listManagedInstances(c *call, d *draft) (any, error) {
	return c.pageOfMembers(d.groupPath(), "managedInstances", func(vm object) object {
		var health []any
		for _, policy := range d.body.objects("autoHealingPolicies") {
			health = append(health, object{"healthCheck": policy["healthCheck"], "detailedHealthState": c.healthOf(vm)})
		}
		return object{
			"instance": vm["selfLink"], "name": vm["name"], "id": vm["id"], "instanceStatus": vm["status"], "currentAction": "NONE",
			"version": object{"instanceTemplate": templateOf(vm)}, "instanceHealth": health,
		}
	})
}

func listManagedErrors(_ *call, d *draft) (any, error) {
	if d.stored.Data == nil {
		return object{}, nil
	}
	return object{"items": []any{decode(d.stored.Data)}}, nil
}

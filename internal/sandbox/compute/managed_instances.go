package compute

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// reconcileLater has a managed group catch up with its target.
func (c *cloud) reconcileLater(manager string) { c.later(verbReconcile, manager) }

// reconcile makes and deletes VMs until a managed group is as it should be. A VM that cannot be made leaves it unstable.
func (c *cloud) reconcile(manager string) error {
	p, err := c.open(manager)
	if err != nil {
		return err
	}
	members := c.All(core.KeyMember + p.groupPath())
	for i, member := range members {
		if i >= p.body.Int("targetSize") || p.body.Get("updatePolicy.type") == "PROACTIVE" && !p.isCurrent(c.read(member)) {
			if err := c.destroy(member); err != nil {
				return err
			}
		}
	}
	for _, queued := range c.All(keyReconciling + manager) {
		c.Remove(queued) // This pass does its work.
	}
	var failure []byte
	for len(c.Paths(core.KeyMember+p.groupPath())) < p.body.Int("targetSize") && failure == nil {
		if err := c.Try(func() error { return p.addManagedInstance(p.nextManagedInstance()) }); err != nil {
			e := core.AsError(err)
			failure = core.Encode(object{"error": object{"code": operationCode(e), "message": e.Message}, "timestamp": timestamp(time.Now())})
		}
	}
	c.Update(manager, func(r *resource) { r.Data = failure })
	return nil
}

// nextManagedInstance picks an unused name in the zone that has the fewest VMs.
func (p *pendingResource) nextManagedInstance() target {
	t := p.sibling("instances", "")
	counts := map[string]int{}
	for _, member := range p.Paths(core.KeyMember + p.groupPath()) {
		counts[parseTarget(member).zone()]++
	}
	if zones := p.body.Objects("distributionPolicy.zones"); len(zones) > 0 {
		count := func(z object) int { return counts[lastSegment(z.Str("zone"))] }
		t.scope = "zones/" + lastSegment(slices.MinFunc(zones, func(a, b object) int { return count(a) - count(b) }).Str("zone"))
	}
	for t.name == "" || p.Lookup(t.path()) != nil {
		t.name = fmt.Sprintf("%s-%04s", p.body.Str("baseInstanceName"), strconv.FormatInt(rand.Int64N(36*36*36*36), 36))
	}
	return t
}

func (p *pendingResource) addManagedInstance(t target) error {
	body := instanceFrom(p.read(p.body.Str("instanceTemplate")), t.scope)
	body["name"] = t.name
	body.Obj("metadata")["items"] = append(body.List("metadata.items"),
		object{"key": "instance-template", "value": unlink(p.body.Str("instanceTemplate"))}, object{"key": "created-by", "value": p.path()})
	if _, err := p.create(t, body, p.path()); err != nil {
		return err
	}
	p.setMembership(t.path(), p.groupPath(), true)
	return nil
}

func templateOf(vm object) string {
	for _, item := range vm.Objects("metadata.items") {
		if item["key"] == "instance-template" {
			return link(item.Str("value"))
		}
	}
	return ""
}

func (p *pendingResource) isCurrent(vm object) bool {
	return templateOf(vm) == p.body["instanceTemplate"]
}

func (c *cloud) recreate(instance string) error {
	p, err := c.open(c.Lookup(instance).Maker)
	if err != nil {
		return err
	}
	if err := c.destroy(instance); err != nil {
		return err
	}
	return p.addManagedInstance(parseTarget(instance))
}

func (c *cloud) applyUpdate(instance string) error {
	if templateOf(c.read(instance)) == c.read(c.Lookup(instance).Maker)["instanceTemplate"] {
		return nil
	}
	return c.recreate(instance)
}

func onManagedInstances(shrinks bool, act func(c *cloud, instance string) error) action {
	return func(p *pendingResource, request input) error {
		references := request.Body.Strings("instances")
		if request.Body.Bool("allInstances") {
			references = p.All(core.KeyMember + p.groupPath())
		}
		for _, reference := range references {
			path, _ := referencePath(p.project, reference)
			if r := p.Lookup(path); r == nil || !slices.Contains(r.Groups, p.groupPath()) {
				return core.Invalid("instances", reference, "It is not a member of the group.")
			}
			if err := act(p.cloud, path); err != nil {
				return err
			}
			if shrinks {
				p.body["targetSize"] = max(0, p.body.Int("targetSize")-1)
			}
		}
		return nil
	}
}

func listManagedInstances(c *call, p *pendingResource) (any, error) {
	return c.pageOfMembers(p.groupPath(), "managedInstances", func(vm object) object {
		var health []any
		for _, policy := range p.body.Objects("autoHealingPolicies") {
			health = append(health, object{"healthCheck": policy["healthCheck"], "detailedHealthState": c.healthOf(vm)})
		}
		return object{
			"instance": vm["selfLink"], "name": vm["name"], "id": vm["id"], "instanceStatus": vm["status"], "currentAction": "NONE",
			"version": object{"instanceTemplate": templateOf(vm)}, "instanceHealth": health,
		}
	})
}

func listManagedErrors(_ *call, p *pendingResource) (any, error) {
	if p.stored.Data == nil {
		return object{}, nil
	}
	return object{"items": []any{core.Decode(p.stored.Data)}}, nil
}

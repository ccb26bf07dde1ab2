package sandbox

import (
	"cmp"
	"slices"
)

func instanceGroupKind() *kind {
	return &kind{
		name: "instanceGroup", quota: "INSTANCE_GROUPS", locking: fingerprintOptional, concurrent: true,
		refs:     []ref{{field: "network", to: "networks"}},
		defaults: object{"description": ""},
		prepare:  func(d *draft) error { return checkNamedPorts(d.body) },
		view: func(c *cloud, r *resource, body object) {
			body["size"] = len(c.index[keyMember+r.Path])
			if nic := c.firstInterface(c.first(keyMember + r.Path)); nic != nil {
				body.take(nic, "network", "subnetwork")
			}
		},
		release: func(d *draft) error {
			if d.items[d.stored.Maker] != nil {
				return inUse(d.path(), d.stored.Maker)
			}
			for _, member := range d.all(keyMember + d.path()) {
				d.setMembership(member, d.path(), false)
			}
			return nil
		},
		actions: map[string]action{"addInstances": changeMembers(true), "removeInstances": changeMembers(false), "setNamedPorts": setNamedPorts},
		reads:   map[string]func(*call, *draft) (any, error){"listInstances": listMembers},
	}
}

func (c *cloud) firstInterface(instance string) object {
	if nics := c.read(instance).objects("networkInterfaces"); len(nics) > 0 {
		return nics[0]
	}
	return nil
}

func checkNamedPorts(b object) error {
	for _, port := range b.objects("namedPorts") {
		if err := cmp.Or(checkName("namedPorts.name", port.str("name")), port.require("port"), port.within("port", 1, 65535)); err != nil {
			return err
		}
	}
	return nil
}

func setNamedPorts(d *draft, request input) error {
	d.body.take(request.Body, "namedPorts")
	if given := request.Body.str("fingerprint"); given != "" {
		return checkFingerprint("Resource", given, d.old.str("fingerprint"))
	}
	return nil
}

// setMembership keeps membership with the VM, so that a change costs the same in a group of any size.
func (c *cloud) setMembership(instance, group string, member bool) {
	c.amend(instance, func(r *resource) {
		r.Groups = slices.DeleteFunc(slices.Clone(r.Groups), func(g string) bool { return g == group })
		if member {
			r.Groups = append(r.Groups, group)
		}
	})
}

func changeMembers(join bool) action {
	return func(d *draft, request input) error {
		if d.stored.Maker != "" {
			return badRequest("invalid", "The members of '%s' are chosen by its manager.", d.path())
		}
		for _, item := range request.Body.objects("instances") {
			url, err := d.resolve(ref{field: "instances.instance", to: "instances", local: true}, item.str("instance"))
			if err != nil {
				return err
			}
			path := unlink(url)
			network := cmp.Or(d.body.str("network"), d.firstInterface(d.first(keyMember+d.path())).str("network"))
			switch member := slices.Contains(d.items[path].Groups, d.path()); {
			case join && member:
				return badRequest("memberAlreadyExists", "The resource '%s' is already a member of '%s'.", path, d.path())
			case !join && !member:
				return badRequest("memberNotFound", "The resource '%s' is not a member of '%s'.", path, d.path())
			case join && network != "" && d.firstInterface(path)["network"] != network:
				return badRequest("wrongNetwork", "The instance '%s' is not in the group's network, '%s'.", path, unlink(network))
			}
			d.setMembership(path, d.path(), join)
		}
		return request.Body.require("instances")
	}
}

// pageOfMembers lists a group's VMs under a field. describe may give nil to leave one out.
func (c *call) pageOfMembers(group, field string, describe func(vm object) object) (object, error) {
	p, err := c.pager(computePageSize)
	if err != nil {
		return nil, err
	}
	if c.query.Get("filter") != "" {
		return nil, unimplemented("a filter on " + c.method.ID)
	}
	answer := object{}
	for r := range c.under(keyMember+group, p.after) {
		item := describe(r.object())
		if item == nil {
			continue
		}
		if !p.admit(r.Path) {
			break
		}
		item.prune()
		answer[field] = append(answer.list(field), item)
	}
	return p.finish(answer), nil
}

func listMembers(c *call, d *draft) (any, error) {
	answer, err := c.pageOfMembers(d.path(), "items", func(vm object) object {
		if c.body["instanceState"] == "RUNNING" && vm["status"] != "RUNNING" {
			return nil
		}
		return object{"instance": vm["selfLink"], "status": vm["status"], "namedPorts": d.body["namedPorts"]}
	})
	if err == nil {
		answer["kind"] = "compute#instanceGroupsListInstances"
	}
	return answer, err
}

func (c *cloud) healthOf(vm object) string {
	if vm["status"] == "RUNNING" && !c.unhealthy[vm.str("name")] {
		return "HEALTHY"
	}
	return "UNHEALTHY"
}

package compute

import (
	"cmp"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func instanceGroupKind() *kind {
	return &kind{
		name: "instanceGroup", quota: "INSTANCE_GROUPS", locking: fingerprintOptional, concurrent: true,
		refs:     []ref{{field: "network", to: "networks"}},
		defaults: object{"description": ""},
		prepare:  func(p *pendingResource) error { return checkNamedPorts(p.body) },
		view: func(c *cloud, r *resource, body object) {
			body["size"] = len(c.Paths(core.KeyMember + r.Path))
			if nic := c.firstInterface(c.First(core.KeyMember + r.Path)); nic != nil {
				body.CopyFrom(nic, "network", "subnetwork")
			}
		},
		onDelete: func(p *pendingResource) error {
			if p.Lookup(p.stored.Maker) != nil {
				return inUse(p.path(), p.stored.Maker)
			}
			for _, member := range p.All(core.KeyMember + p.path()) {
				p.setMembership(member, p.path(), false)
			}
			return nil
		},
		actions: map[string]action{"addInstances": changeMembers(true), "removeInstances": changeMembers(false), "setNamedPorts": setNamedPorts},
		reads:   map[string]func(*call, *pendingResource) (any, error){"listInstances": listMembers},
	}
}

func (c *cloud) firstInterface(instance string) object {
	if nics := c.read(instance).Objects("networkInterfaces"); len(nics) > 0 {
		return nics[0]
	}
	return nil
}

func checkNamedPorts(b object) error {
	for _, port := range b.Objects("namedPorts") {
		if err := cmp.Or(checkName("namedPorts.name", port.Str("name")), port.Require("port"), port.Within("port", 1, 65535)); err != nil {
			return err
		}
	}
	return nil
}

func setNamedPorts(p *pendingResource, request input) error {
	p.body.CopyFrom(request.Body, "namedPorts")
	if given := request.Body.Str("fingerprint"); given != "" {
		return checkFingerprint("Resource", given, p.old.Str("fingerprint"))
	}
	return nil
}

// setMembership keeps membership with the VM, so that a change costs the same in a group of any size.
func (c *cloud) setMembership(instance, group string, member bool) {
	c.Update(instance, func(r *resource) {
		r.Groups = slices.DeleteFunc(slices.Clone(r.Groups), func(g string) bool { return g == group })
		if member {
			r.Groups = append(r.Groups, group)
		}
	})
}

func changeMembers(join bool) action {
	return func(p *pendingResource, request input) error {
		if p.stored.Maker != "" {
			return core.BadRequest("invalid", "The members of '%s' are chosen by its manager.", p.path())
		}
		for _, item := range request.Body.Objects("instances") {
			url, err := p.resolve(ref{field: "instances.instance", to: "instances", local: true}, item.Str("instance"))
			if err != nil {
				return err
			}
			path := unlink(url)
			switch member := slices.Contains(p.Lookup(path).Groups, p.path()); {
			case join && member:
				return core.BadRequest("memberAlreadyExists", "The resource '%s' is already a member of '%s'.", path, p.path())
			case !join && !member:
				return core.BadRequest("memberNotFound", "The resource '%s' is not a member of '%s'.", path, p.path())
			case join:
				if err := p.checkFitsGroup(path, p.firstInterface(path), p.path()); err != nil {
					return err
				}
			}
			p.setMembership(path, p.path(), join)
		}
		return request.Body.Require("instances")
	}
}

// checkFitsGroup keeps a group's members in one network and subnetwork, as the document of addInstances demands.
func (c *cloud) checkFitsGroup(instance string, nic object, group string) error {
	if network := c.networkOfGroup(group); network != "" && nic["network"] != network {
		return core.BadRequest("wrongNetwork", "The instance '%s' is not in the group's network, '%s'.", instance, unlink(network))
	}
	if subnetwork := c.firstInterface(c.First(core.KeyMember + group)).Str("subnetwork"); subnetwork != "" && nic["subnetwork"] != subnetwork {
		return core.BadRequest("wrongSubnetwork", "The instance '%s' is not in the group's subnetwork, '%s'.", instance, unlink(subnetwork))
	}
	return nil
}

// pageOfMembers lists a group's VMs under a field. describe may give nil to leave one out.
func (c *call) pageOfMembers(group, field string, describe func(vm object) object) (object, error) {
	p, err := c.Pager(pageSize, true)
	if err != nil {
		return nil, err
	}
	if c.Query.Get("filter") != "" {
		return nil, core.Unimplemented("a filter on " + c.Method.ID)
	}
	answer := object{}
	for r := range c.Under(core.KeyMember+group, p.After) {
		item := describe(r.Object())
		if item == nil {
			continue
		}
		if !p.Add(r.Path) {
			break
		}
		item.Prune()
		answer[field] = append(answer.List(field), item)
	}
	return p.Finish(answer), nil
}

func listMembers(c *call, p *pendingResource) (any, error) {
	answer, err := c.pageOfMembers(p.path(), "items", func(vm object) object {
		if c.Body["instanceState"] == "RUNNING" && vm["status"] != "RUNNING" {
			return nil
		}
		return object{"instance": vm["selfLink"], "status": vm["status"], "namedPorts": p.body["namedPorts"]}
	})
	if err == nil {
		answer["kind"] = "compute#instanceGroupsListInstances"
	}
	return answer, err
}

func (c *cloud) healthOf(vm object) string {
	if vm["status"] == running && !c.unhealthy[vm.Str("name")] && !c.unhealthy["template:"+lastSegment(templateOf(vm))] {
		return "HEALTHY"
	}
	return "UNHEALTHY"
}

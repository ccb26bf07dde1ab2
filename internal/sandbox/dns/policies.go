package dns

import (
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// servePolicy serves server policies. It makes no address for inbound forwarding.
func (c *call) servePolicy() (any, error) {
	parent, verb := "dns/"+c.Params["project"]+"/policies", c.Method.Verb()
	switch verb {
	case "list":
		return c.list(parent, "policies", "dns#policiesListResponse", func(r *core.Resource) any { return r.Body })
	case "create":
		if name := c.Body.Str("name"); !core.NamePattern.MatchString(name) {
			return nil, invalid("entity.policy.name", name)
		} else if c.Lookup(parent+"/"+name) != nil {
			return nil, alreadyExists("entity.policy", name)
		}
		c.Body["id"] = core.NewID()
		return c.Body, c.savePolicy(parent, c.Body, nil)
	}
	r := c.Lookup(parent + "/" + c.Params["policy"])
	if r == nil {
		return nil, notFound("parameters.policy", c.Params["policy"])
	}
	policy := r.Object()
	switch verb {
	case "get":
		return policy, nil
	case "delete":
		if policy.Has("networks") { // The Terraform provider detaches them first.
			return nil, core.BadRequest("inUse", "The policy '%s' cannot be deleted while networks use it.", policy["name"])
		}
		c.Remove(r.Path)
		return object{}, nil
	case "update":
		clear(policy)
	}
	policy.Merge(c.Body)
	policy.CopyFrom(r.Object(), "id", "name")
	return object{"policy": policy}, c.savePolicy(parent, policy, r.Object())
}

func (c *call) savePolicy(parent string, policy, old object) error {
	policy.Prune()
	policy.Fill(object{"description": "", "enableInboundForwarding": false, "enableLogging": false})
	setKinds("dns.Policy", policy)
	if err := c.checkNetworks("entity.policy.networks", policy.Objects("networks"), old.Objects("networks")); err != nil {
		return err
	}
	r := &core.Resource{Path: parent + "/" + policy.Str("name"), Parent: parent, Body: core.Encode(policy)}
	for _, network := range policy.Objects("networks") {
		_, path, _ := strings.Cut(network.Str("networkUrl"), "/projects/")
		if c.Other(keyPolicy+path, r.Path) != "" {
			return core.BadRequest("invalid", "The network '%s' already has a policy.", network["networkUrl"])
		}
		r.Claims = append(r.Claims, keyPolicy+path)
	}
	c.Put(r)
	return nil
}

const keyPolicy = "dns-policy:"

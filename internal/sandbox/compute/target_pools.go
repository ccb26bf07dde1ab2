package compute

import (
	"cmp"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func targetPoolKind() *kind {
	instances := ref{field: "instances", to: "instances", nearby: true, weak: true}
	checks := ref{field: "healthChecks", to: "httpHealthChecks"}
	k := &kind{
		name: "targetPool", quota: "TARGET_POOLS",
		refs: []ref{
			checks, {field: "backupPool", to: "targetPools", local: true}, {field: "securityPolicy", to: "securityPolicies"},
		},
		defaults:   object{"description": "", "sessionAffinity": "NONE"},
		outputOnly: []string{"securityPolicy"},
		prepare:    prepareTargetPool,
		view:       viewTargetPool,
		actions: map[string]action{
			"setSecurityPolicy": setsPolicy("securityPolicy", "CLOUD_ARMOR_NETWORK"),
			"setBackup": func(p *pendingResource, request input) error {
				p.body["backupPool"], p.body["failoverRatio"] = request.Body["target"], nil
				if ratio, err := strconv.ParseFloat(request.Query.Get("failoverRatio"), 64); err == nil && ratio >= 0 && ratio <= 1 {
					p.body["failoverRatio"] = ratio
				}
				return nil
			},
		},
	}
	k.actions["addInstance"], k.actions["removeInstance"] = linkList(instances, membersOf("instances", "instance"))
	k.actions["addHealthCheck"], k.actions["removeHealthCheck"] = linkList(checks, membersOf("healthChecks", "healthCheck"))
	return k
}

// membersOf reads one field of each item of a request's list.
func membersOf(list, field string) func(object) []string {
	return func(request object) (values []string) {
		for _, item := range request.Objects(list) {
			values = append(values, item.Str(field))
		}
		return values
	}
}

func prepareTargetPool(p *pendingResource) error {
	b, outside := p.body, false
	b.Rewrite("instances", func(url string) string { // A pool may name a VM that does not exist yet.
		path := p.pathOf(url)
		outside = outside || collectionOf(path) != "instances" || parseTarget(path).region() != p.region()
		return link(path)
	})
	return cmp.Or(
		b.Check(!outside, "instances", "Each must be the URL of an instance in the pool's region."),
		b.Check(len(b.List("healthChecks")) <= 1, "healthChecks", "At most one health check can be given."),
		b.Check(!b.Has("backupPool") || b.Has("failoverRatio"), "failoverRatio", "It must be given with a backup pool."),
	)
}

// viewTargetPool adds the VMs of the managed groups that name the pool.
func viewTargetPool(c *cloud, r *resource, body object) {
	for _, user := range c.Paths(r.Path) {
		if t := parseTarget(user); t.collection == "instanceGroupManagers" {
			for _, member := range c.Paths(core.KeyMember + t.sibling("instanceGroups", t.name).path()) {
				body["instances"] = append(body.List("instances"), link(member))
			}
		}
	}
}

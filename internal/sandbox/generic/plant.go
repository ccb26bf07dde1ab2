package generic

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// ProjectID gives, within a transaction, the id for a known project's number, and anything else as it is.
func ProjectID(cloud *core.Cloud, idOrNumber string) string {
	return service{Cloud: cloud}.projectID(idOrNumber)
}

// PlantPolicy stores a copy of the IAM policy of the resource at a path.
func PlantPolicy(planter *core.Planter, path string, policy object) error {
	return planter.Plant(keyPolicy+path, func() error {
		planter.Put(&core.Resource{Path: keyPolicy + path, Parent: keyPolicy, Body: core.Encode(policy), Maker: core.BySandbox, Claims: []string{core.KeyWith + path}})
		return nil
	})
}

// Plant stores one item of the answer that another cloud gave to a read.
func Plant(planter *core.Planter, read *core.Call, item object) error {
	m := read.Method
	c := &call{service: service{Cloud: planter.Cloud}, Call: read, collection: collectionAt(m.Document, m.Resource())}
	switch what := c.api + "." + c.plural; {
	case IsPolicyMethod(m) && what == "cloudresourcemanager.projects":
		return PlantPolicy(planter, projectKey(cmp.Or(c.Project(), c.Params["resource"])), item)
	case IsPolicyMethod(m) && (what == "cloudresourcemanager.folders" || what == "cloudresourcemanager.organizations"):
		return PlantPolicy(planter, keyOf(read, []string{c.plural, "*"}), item)
	case plantsApart[what] != nil:
		return plantsApart[what](planter, c, item)
	case c.pattern == nil:
		return core.Unimplemented(m.ID)
	case IsPolicyMethod(m), m.Verb() == "access":
		r, err := c.existing()
		if err != nil {
			return err
		} else if IsPolicyMethod(m) {
			return PlantPolicy(planter, r.Path, item)
		}
		return planter.Plant(r.Path, func() error {
			c.rewrite(r.Path, func(version object) { version.Ensure(private)["data"] = item.Get("payload.data") })
			return nil
		})
	}
	return c.plant(planter, c.keyOfCopy(item), item)
}

// keyOfCopy goes by the object itself where it can, since a read may name it by an alias or list it under a wildcard.
func (c *call) keyOfCopy(body object) string {
	container, name := strings.Split(c.container(), "/"), strings.Split(body.Str("name"), "/")
	for i, segment := range container {
		if segment == "-" && len(name) == len(c.pattern) {
			container[i] = name[i-2]
		} else if segment == "-" {
			container[i] = body.Str("location")
		}
	}
	parent, id := strings.Join(container, "/"), fmt.Sprint(cmp.Or[any](body.Get(c.idField), ""))
	switch {
	case c.schema == "secretmanager.SecretVersion":
		return versionKey(parentOf(parent+"/"), idOf(id))
	case c.schema == "sqladmin.User":
		id = strings.TrimSuffix(id+"@"+body.Str("host"), "@")
	case c.Method.Verb() == "get" && c.conduct().locate == nil:
		return c.target()
	case !c.hasShortNames():
		id = idOf(id)
	}
	return parent + "/" + escape(id)
}

// plant stores an object, with what its service keeps out of sight.
func (c *call) plant(planter *core.Planter, key string, body object) error {
	return planter.Plant(key, func() error {
		if field, values := stateField(c.schema); field != "" && (body[field] == stateValue(values, verbCreate) || body[field] == stateValue(values, verbUpdate)) {
			setState(c.schema, body, stateReady) // Nothing would end it in a copy.
		}
		if old := c.read(key); old.Has(private) {
			body.CopyFrom(old, private)
		}
		if err := c.deduce(planter, key, body); err != nil {
			return err
		}
		if c.Lookup(key) == nil {
			return c.store(key, body, "")
		}
		c.Update(key, func(r *core.Resource) { r.Body = core.Encode(body) })
		return nil
	})
}

func (c *call) deduce(planter *core.Planter, key string, body object) error {
	switch c.schema {
	case "secretmanager.SecretVersion":
		body.Ensure(private)["number"] = idOf(body.Str("name"))
	case "cloudkms.CryptoKey":
		body.Ensure(private)["primary"] = idOf(body.Str("primary.name"))
	case keyVersionSchema:
		for n, _ := strconv.ParseUint(idOf(key), 10, 20); c.Counter(parentOf(key)+"/"+c.plural) < n; {
			c.Next(parentOf(key) + "/" + c.plural)
		}
	case "sqladmin.DatabaseInstance":
		if _, network, found := strings.Cut(body.Str("settings.ipConfiguration.privateNetwork"), "projects/"); found {
			body.Ensure(private)["network"] = "projects/" + network
		}
	case clusterSchema:
		c.uses = []string{body.Str("networkConfig.network"), body.Str("networkConfig.subnetwork")}
		pools := body.Objects("nodePools")
		body.CopyFrom(nil, "nodePools", "nodeConfig")
		for _, pool := range pools {
			if pool[private] = (object{"size": pool.Int("initialNodeCount")}); len(pools) == 1 {
				pool[private] = object{"size": body.Int("currentNodeCount") / max(1, len(pool.List("locations")))}
			}
			if err := c.below("nodePools").plant(planter, key+"/nodePools/"+pool.Str("name"), pool); err != nil {
				return err
			}
		}
	}
	return nil
}

// plantsApart are the collections that are not stored as they are read, by API and collection.
var plantsApart = map[string]func(*core.Planter, *call, object) error{
	"cloudresourcemanager.projects": plantProject,
	"cloudbilling.projects": func(planter *core.Planter, c *call, info object) error {
		if key := projectKey(c.Project()); c.Lookup(key) != nil && planter.FirstTime(key+"/billingInfo") {
			c.rewrite(key, func(body object) { body.Ensure(private).CopyFrom(info, "billingAccountName") })
		}
		return nil
	},
	"serviceusage.services": func(_ *core.Planter, c *call, item object) error {
		key, states := servicesKey(c.Params["v1Id1"]), object{idOf(item.Str("name")): item["state"]}
		states.Merge(c.read(key))
		c.Put(&core.Resource{Path: key, Body: core.Encode(states), Maker: core.BySandbox})
		return nil
	},
	"servicenetworking.connections": func(planter *core.Planter, c *call, connection object) error {
		network, _ := c.findNetwork("", c.Query.Get("network"))
		if connection["peering"] != ProducerPeering {
			return core.Unimplemented("connections to " + connection.Str("service"))
		}
		return planter.Plant(connectionKey(network), func() error {
			c.Put(&core.Resource{
				Path: connectionKey(network), Body: core.Encode(connection), Claims: []string{core.KeyWith + network},
				Data: core.Encode(object{"schema": connectionSchema, "kind": "servicenetworking#connection"}),
			})
			return nil
		})
	},
}

func plantProject(planter *core.Planter, c *call, read object) error {
	body, id := read, read.Str("projectId")
	if c.schema == projectV1 {
		body = projectFromV1(read)
		body.Merge(object{"name": "projects/" + read.Str("projectNumber"), "state": read["lifecycleState"], "createTime": read["createTime"]})
	}
	planter.AddProject(id, idOf(body.Str("name")))
	return planter.Plant(projectKey(id), func() error {
		body.CopyFrom(c.read(projectKey(id)), private)
		c.putProject(body.Clone(), "")
		c.rewrite(projectKey(id), func(stored object) { stored.Merge(body) })
		return nil
	})
}

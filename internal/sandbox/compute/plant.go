package compute

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

// plantedFirst are the collections from which others take their index keys or their maker, in order.
var plantedFirst = []string{"networks", "subnetworks", "addresses", "instanceTemplates", "instanceGroupManagers"}

// Connected lists the collections whose resources can use, or be used by, others, in the order in which to plant them.
func Connected() []string {
	collections := slices.Clone(plantedFirst)
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		if k := kinds[name]; (k.quota != "" || k.refs != nil) && !slices.Contains(plantedFirst, name) {
			collections = append(collections, name)
		}
	}
	return collections
}

// Keeps tells whether a path from projects/ on names a resource that clients can make, outside Google's own projects.
func Keeps(path string) bool {
	t := parseTarget(path)
	return kinds[t.collection] != nil && t.collection != "projects" && !isImageProject(t.project)
}

// Plant stores one item of the answer that another cloud gave to a read.
func Plant(planter *core.Planter, read *core.Call, item object) error {
	c, t := planter.Service("compute").(service).cloud, targetOf(read)
	switch verb := read.Method.Verb(); {
	case generic.IsPolicyMethod(read.Method):
		return generic.PlantPolicy(planter, t.path(), item)
	case t.collection == "projects":
		settings := object{"name": "settings", "id": core.NewID()}
		settings.CopyFrom(item, "defaultNetworkTier", "commonInstanceMetadata")
		settings.Fill(projectDefaults)
		return planter.Plant(settingsOf(t.project).path(), func() error { return c.plant(settingsOf(t.project), settings) })
	case plantsMember[verb] != nil:
		group, err := c.open(t.path())
		if err != nil || !planter.FirstTime(verb+t.path()+string(core.Encode(item))) {
			return err
		}
		return plantsMember[verb](group, item)
	}
	path, _ := referencePath(t.project, item.Str("selfLink"))
	if t = parseTarget(path); kinds[t.collection] == nil {
		return core.Unimplemented(read.Method.Resource())
	} else if err := checkScope(t); err != nil {
		return err
	} else if !planter.FirstTime(path) { // A second copy would lose its place in its groups.
		return nil
	}
	return planter.Plant(path, func() error { return c.plant(t, item) })
}

// settled gives the status in which one that is passing would end, since nothing ends it in a copy.
var settled = map[string]string{"PROVISIONING": running, "STAGING": running, "REPAIRING": running, "STOPPING": stopped, "SUSPENDING": suspended}

// plant stores a resource as a client would see it, less what its view adds.
func (c *cloud) plant(t target, body object) error {
	k := kinds[t.collection]
	if body.CopyFrom(nil, "users", "usedBy"); k.creatingStatus != "" && body["status"] == k.creatingStatus {
		body.CopyFrom(k.defaults, "status")
	}
	switch t.collection {
	case "instances":
		body["status"] = cmp.Or(settled[body.Str("status")], body.Str("status"))
		body.Fill(object{"tags": object{}, "metadata": object{}})
	case "addresses":
		body["status"] = "RESERVED"
	case "networks":
		delete(body, "subnetworks")
		for _, peering := range body.Objects("peerings") {
			if since, _, found := strings.Cut(peering.Str("stateDetails"), "]: "); found {
				peering["stateDetails"] = since + "]: "
			}
		}
	}
	p := &pendingResource{cloud: c, target: t, kind: k, body: body, stored: resource{Path: t.path(), Parent: t.parent(), Maker: c.makerOf(t, body)}}
	return p.store()
}

// makerOf finds the resource that a copy came with, and will go with.
func (c *cloud) makerOf(t target, body object) string {
	network := unlink(body.Str("network"))
	switch t.collection {
	case "projects":
		return core.BySandbox
	case "instanceGroups":
		if manager := t.sibling("instanceGroupManagers", t.name).path(); c.Lookup(manager) != nil {
			return manager
		}
	case "subnetworks":
		if r, _ := parseRange(body.Str("ipCidrRange")); c.read(network).Bool("autoCreateSubnetworks") && r.Overlaps(autoModeRange) && t.name == lastSegment(network) {
			return network
		}
	case "routes":
		if r, ok := parseRange(body.Str("destRange")); ok && body.Has("nextHopNetwork") {
			return cmp.Or(c.overlapping(network, r, ""), network)
		} else if body.Count("nextHopPeering", "nextHopHub") > 0 || strings.HasPrefix(t.name, "default-route-") {
			return network
		}
	}
	return ""
}

// plantsMember has, for each method that lists what is in a group, the way to store one item.
var plantsMember = map[string]func(group *pendingResource, item object) error{
	"listInstances": func(group *pendingResource, item object) error {
		vm, err := group.open(unlink(item.Str("instance")))
		if err == nil {
			group.setMembership(vm.path(), group.path(), true)
		}
		return err
	},
	"listManagedInstances": plantManagedInstance,
	"listPerInstanceConfigs": func(group *pendingResource, config object) error {
		g := openGroup(group)
		config.CopyFrom(nil, "fingerprint", "status")
		g.configs()[config.Str("name")] = config
		g.Update(g.path(), func(r *resource) { r.Data = core.Encode(g.notes) })
		return nil
	},
	"listNetworkEndpoints": func(group *pendingResource, item object) error {
		endpoint, held := item.Obj("networkEndpoint"), object{}
		endpoint.Rewrite("instance", lastSegment)
		if group.stored.Data != nil {
			held = core.Decode(group.stored.Data)
		}
		held["items"] = append(held.List("items"), object{"endpoint": endpoint, "instanceId": group.idOf(endpointVM(&group.stored, endpoint))})
		group.Update(group.path(), func(r *resource) { r.Data = core.Encode(held) })
		return nil
	},
}

func plantManagedInstance(manager *pendingResource, item object) error {
	vm, err := manager.open(unlink(item.Str("instance")))
	if err != nil {
		return err
	}
	g := &managedGroup{pendingResource: manager, notes: object{}}
	if manager.stored.Data != nil {
		g.notes = core.Decode(manager.stored.Data)
	}
	m := &member{target: vm.target, memberNote: memberNote{Pool: running}, version: item.Obj("version")}
	if pool := strings.Replace(item.Str("targetStatus"), "STOPPED", stopped, 1); poolSizeFields[pool] != "" {
		m.Pool = pool
	}
	if template := m.version.Str("instanceTemplate"); g.read(template) != nil {
		setMetadataItems(vm.body, object{"instance-template": unlink(template)}) // GCP writes the project's number there.
		g.noteApplied(m, g.bodyFor(m))
	}
	vm.stored.Maker, vm.stored.Data = manager.path(), core.Encode(m.memberNote)
	vm.stored.Groups = append(slices.Clone(vm.stored.Groups), g.groupPath())
	return vm.store()
}

package compute

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// configs holds the per-instance configs, by the names of their VMs.
func (g *managedGroup) configs() object { return g.notes.Ensure("configs") }

func (g *managedGroup) isStateful() bool { return g.body.Has("statefulPolicy") || len(g.configs()) > 0 }

func (g *managedGroup) memberNamed(name string) *member {
	if i := slices.IndexFunc(g.members, func(m *member) bool { return m.name == name }); i >= 0 {
		return g.members[i]
	}
	return nil
}

// createInstances adds to the target size, which Terraform then plans to undo (terraform-provider-google#20662).
func createInstances(g *managedGroup, request input) error {
	for _, config := range request.Body.Objects("instances") {
		if name := config.Str("name"); g.memberNamed(name) != nil || g.configs().Has(name) {
			return core.BadRequest("memberAlreadyExists", "The resource '%s' is already a member of '%s'.", name, g.path())
		}
		if err := g.setConfig(config); err != nil {
			return err
		}
		g.resize(running, 1)
	}
	return request.Body.Require("instances")
}

func changeConfigs(merge bool) func(*managedGroup, input) error {
	return func(g *managedGroup, request input) error {
		for _, config := range request.Body.Objects("perInstanceConfigs") {
			name := config.Str("name")
			before := g.configs().Obj(name)
			if before == nil && g.memberNamed(name) == nil {
				return core.Invalid("perInstanceConfigs.name", name, "It is not a member of the group.")
			}
			if given := config.Str("fingerprint"); given != "" && before != nil {
				if err := checkFingerprint("Config", given, fingerprint(before)); err != nil {
					return err
				}
			}
			if merge && before != nil {
				before.Merge(config)
				config = before
			}
			if err := g.setConfig(config); err != nil {
				return err
			}
		}
		return nil
	}
}

func (g *managedGroup) setConfig(config object) (err error) {
	config.CopyFrom(nil, "fingerprint", "status")
	config.Prune()
	for _, entry := range config.Obj("preservedState.disks") {
		disk := core.AsObject(entry)
		disk.Fill(object{"autoDelete": "NEVER", "mode": "READ_WRITE"})
		if disk["source"], err = g.resolve(ref{field: "preservedState.disks.source", to: "disks", nearby: true}, disk.Str("source")); err != nil {
			return err
		}
	}
	g.configs()[config.Str("name")] = config
	return checkName("name", config.Str("name"))
}

func deleteConfigs(g *managedGroup, request input) error {
	g.configs().CopyFrom(nil, request.Body.Strings("names")...)
	return nil
}

// isEffective tells whether a VM has its per-instance config as it now is.
func (g *managedGroup) isEffective(name string) bool {
	m := g.memberNamed(name)
	return m != nil && m.Config == fingerprint(g.configs()[name])
}

func listConfigs(c *call, p *pendingResource) (any, error) {
	if c.Query.Get("filter") != "" {
		return nil, core.Unimplemented("a filter on " + c.Method.ID)
	}
	pager, err := c.Pager(pageSize, true)
	if err != nil {
		return nil, err
	}
	g, answer := openGroup(p), object{}
	for _, name := range slices.Sorted(maps.Keys(g.configs())) {
		if name <= pager.After {
			continue
		}
		if !pager.Add(name) {
			break
		}
		config := g.configs().Obj(name).Clone()
		if config["fingerprint"], config["status"] = fingerprint(config), "UNAPPLIED"; g.isEffective(name) {
			config["status"] = "EFFECTIVE"
		}
		answer["items"] = append(answer.List("items"), config)
	}
	return pager.Finish(answer), nil
}

// applyConfig puts a per-instance config into the body of a VM.
func (g *managedGroup) applyConfig(body, config object) {
	state := config.Obj("preservedState")
	setMetadataItems(body, state.Obj("metadata"))
	for _, device := range slices.Sorted(maps.Keys(state.Obj("disks"))) {
		preserved, disks := core.AsObject(state.Obj("disks")[device]), body.Objects("disks")
		attached := object{"deviceName": device, "source": preserved["source"], "mode": preserved["mode"]}
		if i := slices.IndexFunc(disks, func(d object) bool { return d["deviceName"] == device }); i >= 0 {
			attached["boot"], disks[i] = disks[i]["boot"], attached
		} else {
			disks = append(disks, attached)
		}
		body["disks"] = core.AsList(disks)
	}
	for _, nic := range body.Objects("networkInterfaces") {
		given := func(field string) string {
			ip := state.Obj(field + "." + nic.Str("name") + ".ipAddress")
			return cmp.Or(ip.Str("literal"), g.numberOf(ip.Str("address")))
		}
		setAddresses(nic, given("internalIPs"), given("externalIPs"))
	}
}

func setAddresses(nic object, internalIP, externalIP string) {
	if internalIP != "" {
		nic["networkIP"] = internalIP
	}
	if configs := nic.Objects("accessConfigs"); configs != nil && externalIP != "" {
		configs[0]["natIP"] = externalIP
	}
}

// keepAddresses gives a recreated VM the addresses that the stateful policy preserves. GCP also lists them as reserved.
func (g *managedGroup) keepAddresses(body, former object) {
	state, nics := g.body.Obj("statefulPolicy.preservedState"), body.Objects("networkInterfaces")
	for i, before := range former.Objects("networkInterfaces") {
		internalIP, externalIP := "", ""
		if state.Has("internalIPs." + before.Str("name")) {
			internalIP = before.Str("networkIP")
		}
		if configs := before.Objects("accessConfigs"); configs != nil && state.Has("externalIPs."+before.Str("name")) {
			externalIP = configs[0].Str("natIP")
		}
		if i < len(nics) {
			setAddresses(nics[i], internalIP, externalIP)
		}
	}
}

// besideItsDisks moves a VM of a regional group to the zone of the disks in its config.
func (g *managedGroup) besideItsDisks(vm target) target {
	for _, disk := range g.configs().Obj(vm.name).Obj("preservedState.disks") {
		if source := linked(core.AsObject(disk).Str("source")); source.zone() != "" && g.zone() == "" {
			vm.scope = source.scope
		}
	}
	return vm
}

// setDiskRules has a VM's stateful disks go with it only if their rule says so, and never when it is recreated.
func (g *managedGroup) setDiskRules(m *member, recreating bool) error {
	rules := g.body.Obj("statefulPolicy.preservedState.disks").Clone()
	rules.Merge(g.configs().Obj(m.name).Obj("preservedState.disks"))
	if len(rules) == 0 {
		return nil
	}
	return g.change(m.path(), func(vm *pendingResource) error {
		for _, attached := range vm.body.Objects("disks") {
			if rule := core.AsObject(rules[attached.Str("deviceName")]); rule != nil {
				attached["autoDelete"] = !recreating && rule["autoDelete"] == "ON_PERMANENT_INSTANCE_DELETION"
			}
		}
		return nil
	})
}

func (g *managedGroup) setAllDiskRules() error {
	for _, m := range g.members {
		if err := g.setDiskRules(m, false); err != nil {
			return err
		}
	}
	return nil
}

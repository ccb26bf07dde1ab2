package compute

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func defaultServiceAccount(project string) string {
	return core.ProjectNumber(project) + "-compute@developer.gserviceaccount.com"
}

// InitProject gives a new project the default network and its firewall rules.
func (s service) InitProject(project string) error {
	global := target{project: project, scope: "global"}
	network := object{"name": "default", "description": "Default network for the project", "autoCreateSubnetworks": true}
	if _, err := s.create(global.sibling("networks", ""), network, core.BySandbox); err != nil {
		return err
	}
	for _, rule := range []string{
		`{"name": "default-allow-icmp", "allowed": [{"IPProtocol": "icmp"}]}`,
		`{"name": "default-allow-rdp", "allowed": [{"IPProtocol": "tcp", "ports": ["3389"]}]}`,
		`{"name": "default-allow-ssh", "allowed": [{"IPProtocol": "tcp", "ports": ["22"]}]}`,
		`{"name": "default-allow-internal", "sourceRanges": ["10.128.0.0/9"], "allowed": [
			{"IPProtocol": "tcp", "ports": ["0-65535"]}, {"IPProtocol": "udp", "ports": ["0-65535"]}, {"IPProtocol": "icmp"}]}`,
	} {
		body := core.Decode([]byte(rule))
		body["priority"] = 65534
		if _, err := s.create(global.sibling("firewalls", ""), body, core.BySandbox); err != nil {
			return err
		}
	}
	return nil
}

// projectKind holds a project's settings. They are stored once one of them is set.
func projectKind() *kind {
	return &kind{
		name:     "project",
		defaults: projectDefaults,
		prepare:  func(p *pendingResource) error { return checkMetadata(p.body, "commonInstanceMetadata") },
		index: func(p *pendingResource) {
			p.body.Obj("commonInstanceMetadata")["fingerprint"] = fingerprint(p.body.Get("commonInstanceMetadata.items"))
		},
		actions: map[string]action{
			"setDefaultNetworkTier": func(p *pendingResource, request input) error {
				tier := request.Body["networkTier"]
				p.body["defaultNetworkTier"] = tier
				return request.Body.Check(tier == "PREMIUM" || tier == "STANDARD", "networkTier", "Must be PREMIUM or STANDARD.")
			},
			"setCommonInstanceMetadata": func(p *pendingResource, request input) error {
				request.Body.Fill(object{"fingerprint": p.body.Get("commonInstanceMetadata.fingerprint")}) // It is optional here.
				return setFingerprinted("commonInstanceMetadata")(p, request)
			},
		},
	}
}

var projectDefaults = object{
	"defaultNetworkTier": "PREMIUM", "commonInstanceMetadata": object{"kind": "compute#metadata", "fingerprint": emptyFingerprint},
}

func settingsOf(project string) target { return target{project, "global", "projects", "settings"} }

func (c *call) serveProject(t target) (any, error) {
	t = settingsOf(t.project)
	settings := c.read(t.path())
	switch verb := c.Method.Verb(); {
	case verb == "get":
		body := object{"defaultServiceAccount": defaultServiceAccount(t.project)}
		body.CopyFrom(settings, "defaultNetworkTier", "commonInstanceMetadata")
		body.Fill(projectDefaults)
		c.addQuotas(body, t.project, "")
		return catalogueEntry("project", "projects/"+t.project, body).Body, nil
	case kinds["projects"].actions[verb] == nil:
		return nil, core.Unimplemented(c.Method.ID)
	case isImageProject(t.project):
		return nil, c.forbidden(t.project)
	case settings == nil:
		if _, err := c.create(t, object{"name": t.name}, core.BySandbox); err != nil {
			return nil, err
		}
	}
	return c.mutate(t)
}

// addQuotas lists the metrics that are limited, with what a region uses of each, or a project outside its regions.
func (c *call) addQuotas(body object, project, region string) {
	for _, metric := range slices.Sorted(maps.Keys(c.Config.Quotas)) {
		usage := c.Usage(metric + " " + project + " " + region)
		body["quotas"] = append(body.List("quotas"), object{"metric": metric, "limit": c.Config.Quotas[metric], "usage": usage})
	}
}

// fillTier gives an address, rule or access config the project's default tier, as setDefaultNetworkTier describes.
func (p *pendingResource) fillTier(holder object) {
	if !holder.Has("networkTier") {
		holder["networkTier"] = cmp.Or(p.read(settingsOf(p.project).path()).Str("defaultNetworkTier"), "PREMIUM")
	}
}

// needsPremium refuses another tier even if it is only the project's default (terraform-provider-google#15982, #20514).
func needsPremium(holder object, what string) error {
	return holder.Check(holder["networkTier"] == "PREMIUM", "networkTier", "Network tier other than PREMIUM is not supported for "+what+".")
}

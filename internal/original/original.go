// Package original says what Cloudify's own GCP plugin records of each type, and where it does
// something else than we do, so that what it installed can be taken over.
package original

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/clouddns"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/mutation"
)

type object = lifecycle.Object

// Types holds, by module, every type that it has.
var Types = map[string]lifecycle.Original{
	"compute.access":                 {},
	"compute.existing_snapshot":      {},
	"compute.external_ip":            {},
	"compute.address":                described(""),
	"compute.backend_service":        described(""),
	"compute.disk":                   described("sizeGb"),
	"compute.firewall":               described(ruleFields),
	"compute.forwarding_rule":        described(""),
	"compute.global_forwarding_rule": described(""),
	"compute.health_check":           because(described(""), "port", "Cloudify ignored port in an http or https check"),
	"compute.image":                  {Read: named},
	"compute.instance":               because(described("machineType tags"), "metadata.items[ssh-keys]", "Cloudify put the keys into the item sshKeys"),
	"compute.instance_group":         described("namedPorts"),
	"compute.keypair":                {Read: having("gcp_public_key")},
	"compute.network":                described(""),
	"compute.peering":                {Read: named},
	"compute.region_backend_service": described(""),
	"compute.route":                  described(""),
	"compute.security_group":         {Read: securityGroup, Made: generated, Sends: always(ruleFields), PartsIn: "rules"},
	"compute.ssl_certificate":        described(""),
	"compute.subnetwork":             described("ipCidrRange"),
	"compute.target_proxy":           described(""),
	"compute.url_map":                described(""),

	"dns.dns":    described(""),
	"dns.record": because(lifecycle.Original{Read: record, Sends: recordFields}, "rrdatas", "Cloudify wrote the data so; a text without quotes is split at its spaces"),

	"container_engine.cluster":        {Read: cluster},
	"container_engine.node_pool":      {Read: cluster},
	"container_engine.legacy_abac":    {},
	"container_engine.monitoring":     {},
	"container_engine.network_policy": {Read: having("cluster_id")},
	"workflows.resources":             {},

	"pubsub.topic":               {Read: named},
	"pubsub.subscription":        {Read: named, Sends: always("ackDeadlineSeconds")},
	"pubsub.topic_policy":        {},
	"pubsub.subscription_policy": {},
	"pubsub.message":             {},
	"pubsub.pull_request":        {},
	"pubsub.acknowledge":         {},

	"admin.projects":     {Read: named},
	"iam.role":           {Read: named, Sends: always("includedPermissions")},
	"iam.policy_binding": {Read: having("etag", "bindings")},

	"logging.sink":                       {Read: named},
	"logging.exclusion":                  {Read: named},
	"logging.project_metrics":            {Read: named},
	"monitoring.stackdriver_group":       {Read: named},
	"monitoring.stackdriver_uptimecheck": {Read: named},
	"monitoring.stackdriver_timeseries":  {},
}

const ruleFields = "allowed sourceRanges sourceTags targetTags"

// described is a type whose objects it describes as generated.
func described(sends string) lifecycle.Original {
	return lifecycle.Original{Read: named, Made: generated, Sends: always(sends)}
}

func because(o lifecycle.Original, path, reason string) lifecycle.Original {
	o.Reasons = map[string]string{path: reason}
	return o
}

func always(sends string) func(*lifecycle.Spec, object) string {
	return func(*lifecycle.Spec, object) string { return sends }
}

func generated(live object) bool {
	text := fields.String(live, "description")
	return strings.HasPrefix(text, gce.DefaultDescription) && mutation.Unmarked(text) == text
}

// named reads the usual record: the object as last read, or only its name. A Volume's resource_id is a map.
func named(attributes object) *lifecycle.Footprint {
	if operation := fields.As[object](attributes["_operation"]); operation["targetLink"] != nil && attributes["id"] == nil {
		return inFlight(operation)
	}
	name := cmp.Or(fields.String(attributes, "selfLink"), fields.String(attributes, "name"), fields.As[string](attributes["resource_id"]))
	if name == "" {
		return nil
	}
	return &lifecycle.Footprint{Name: name, Snapshot: attributes, Whole: attributes["id"] != nil}
}

// inFlight reads an operation that Cloudify was still waiting for.
func inFlight(operation object) *lifecycle.Footprint {
	return &lifecycle.Footprint{Name: fields.String(operation, "targetLink"), Snapshot: object{"id": operation["targetId"]}}
}

// having reads a record that shows only that the node was installed.
func having(names ...string) func(object) *lifecycle.Footprint {
	return func(attributes object) *lifecycle.Footprint {
		if !slices.ContainsFunc(names, func(name string) bool { return !fields.IsZero(attributes[name]) }) {
			return nil
		}
		return &lifecycle.Footprint{}
	}
}

var record = having("created")

// cluster passes over the URL, which has the older form with zones. A snapshot is of what was still being made.
func cluster(attributes object) *lifecycle.Footprint {
	was := named(fields.Without(attributes, "selfLink"))
	if was != nil {
		was.Whole = false
	}
	return was
}

func securityGroup(attributes object) *lifecycle.Footprint {
	was := named(attributes)
	if was == nil {
		return nil
	}
	for _, rule := range fields.Objects(attributes, "rules") {
		if rule["selfLink"] != nil {
			was.Parts = append(was.Parts, named(rule))
		}
	}
	if operations := fields.As[object](attributes["_operations"]); len(was.Parts) == 0 { // configure has not run
		for _, name := range fields.Keys(operations) {
			was.Parts = append(was.Parts, inFlight(fields.As[object](operations[name])))
		}
	}
	return was
}

// recordFields leaves out the data that it does not quote, and the public addresses that it puts even into a private zone.
func recordFields(s *lifecycle.Spec, body object) string {
	private := slices.ContainsFunc(clouddns.RelatedZones(s), func(zone lifecycle.Peer) bool { return zone.String("visibility") == "private" })
	if private || slices.Contains([]string{"TXT", "SPF", "CAA"}, fields.String(body, "type")) {
		return "ttl"
	}
	return "ttl rrdatas"
}

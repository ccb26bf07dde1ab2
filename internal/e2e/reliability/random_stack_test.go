//go:build linux

package reliability

import (
	"fmt"
	"text/template"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// A randomStack is a blueprint with choices, and what a history may do to it.
type randomStack struct {
	knobs    map[string][]any
	text     *template.Template
	takeable map[string]func(name string) string
	// replaceable are nodes for --replace, and scalings the arguments of scale.
	replaceable, scalings []string
	// furnish, if set, gives a site what the stack expects of others.
	furnish func(*site)
	// uncovered describes the part of a mutation that no change of a plan covers, or returns "".
	uncovered func(m *mutation, plan []e2e.Change, former map[string]string) string
}

var machines = &randomStack{
	knobs: knobs, text: stackText, takeable: takeable, uncovered: uncoveredInCompute,
	replaceable: words("web db group service subnet guard zone front"), scalings: []string{"--by 1", "--by -1", "--to 1", "--to 4"},
}

func parseStack(text string) *template.Template {
	return template.Must(template.New("stack").Option("missingkey=error").Funcs(template.FuncMap{"node": node, "f": fmt.Sprintf}).Parse(text))
}

var either = []any{false, true}

// knobs are the choices that the random stack leaves open. Each resource's name
// is its knob's name and value, as in data-a.
var knobs = map[string][]any{
	"net": {"a", "b"}, "cidr": {"10.10.0.0/24", "10.10.0.0/20"},
	"allow": {"a", "b", ""}, "allowNode": {"allow", "permit"}, "port": {80, 8080},
	"guard": {"a", "b"}, "rules": {1, 2}, "guarded": either, "guardTag": either,
	"servers": {2, 3}, "machine": {"e2-small", "e2-medium"}, "image": {"debian-12", "debian-11"}, "release": {"one", "two"},
	"group": {"a", "b"}, "service": {"a", "b"}, "backend": either, "tuned": either,
	"dbMachine": {"e2-small", "e2-medium"}, "dbImage": {"debian-12", "debian-11"}, "dbAddress": {"linked", "own", "none"},
	"front": {"a", "b"}, "data": {"a", "b"}, "disk": {"attached", "needed", "loose", "none"},
	"zone": {"a", "b"}, "apex": either, "www": {"a", "b", ""}, "wwwData": {"192.0.2.1", "192.0.2.2"},
	"side": {"a", "b"}, "peered": either, "pool": {"", "a", "b"}, "poolSize": {1, 2},
}

var stackText = parseStack(`
{{- $guard := f "guard-%s" .guard }}{{ $zone := f "zone-%s" .zone }}
{{- node "net" "Network" (f "name: net-%s, auto_subnets: false" .net) }}
{{- node "subnet" "SubNetwork" (f "name: subnet, subnet: %s" .cidr) "contained_in_network net" }}
{{- if .allow }}{{ node .allowNode "FirewallRule" (f "name: allow-%s, sources: [10.0.0.0/8], allowed: {tcp: [%d]}" .allow .port) "contained_in_network net" }}{{ end }}
{{- $rules := "{sources: [10.0.0.0/8], allowed: {tcp: [443]}}" }}{{ if eq .rules 2 }}{{ $rules = f "%s, {sources: [10.0.0.0/8], allowed: {udp: [%d]}}" $rules .port }}{{ end }}
{{- node "guard" "SecurityGroup" (f "name: %s, rules: [%s]" $guard $rules) "contained_in_network net" }}
{{- node "group" "InstanceGroup" (f "name: group-%s" .group) "depends_on subnet" }}
{{- $tags := "" }}{{ if .guardTag }}{{ $tags = f "ctx-sg-%s" $guard }}{{ end }}
{{- $guarded := "depends_on net" }}{{ if .guarded }}{{ $guarded = "instance_connected_to_security_group guard" }}{{ end }}
{{- node "web" "Instance" (f "name: {concat: [web-, {get_attribute: [SELF, node_instance_index]}]}, instance_type: %s, image_id: debian-cloud/%s, labels: {release: %s}, tags: [%s]" .machine .image .release $tags) "contained_in_network subnet" "instance_connected_to_instance_group group" $guarded }}
{{- f "    capabilities: {scalable: {properties: {default_instances: %d}}}\n" .servers }}
{{- node "check" "HealthCheck" "name: check, legacy: false" }}
{{- $tuning := "" }}{{ if .tuned }}{{ $tuning = "backends: [{group: {get_attribute: [group, selfLink]}, max_utilization: 0.5}]" }}{{ end }}
{{- $uses := "depends_on group" }}{{ if .backend }}{{ $uses = "uses_as_backend group" }}{{ end }}
{{- node "service" "BackendService" (f "name: service-%s, health_check: {get_attribute: [check, selfLink]}, additional_settings: {%s}" .service $tuning) $uses }}
{{- node "front" "Address" (f "name: front-%s, additional_settings: {labels: {release: %s}}" .front .release) }}
{{- $address := "depends_on net" }}{{ if eq .dbAddress "linked" }}{{ $address = "instance_connected_to_ip front" }}{{ end }}
{{- $disk := "depends_on subnet" }}{{ if eq .disk "needed" }}{{ $disk = "depends_on data" }}{{ end }}
{{- node "db" "Instance" (f "name: db, instance_type: %s, image_id: debian-cloud/%s, external_ip: %t" .dbMachine .dbImage (eq .dbAddress "own")) "contained_in_network subnet" $address $disk }}
{{- if eq .disk "attached" }}{{ node "data" "Volume" (f "name: data-%s" .data) "instance_connected_to_disk db" }}
{{- else if ne .disk "none" }}{{ node "data" "Volume" (f "name: data-%s" .data) }}{{ end }}
{{- node "zone" "DNSZone" (f "name: %s, dns_name: %s.example." $zone $zone) }}
{{- node "api" "DNSRecord" "resources: [{get_attribute: [db, ip]}]" "dns_record_contained_in_zone zone" }}
{{- if .apex }}{{ node "apex" "DNSNSRecord" "name: '@', resources: [ns.example.net.]" "dns_record_contained_in_zone zone" }}{{ end }}
{{- node "shared" "DNSZone" "use_external_resource: true, resource_id: shared" }}
{{- if .www }}{{ node "www" "DNSRecord" (f "name: www-%s, resources: [%s]" .www .wwwData) "dns_record_contained_in_zone shared" }}{{ end }}
{{- node "side" "Network" (f "name: side-%s, auto_subnets: false" .side) }}
{{- if .peered }}{{ node "peering" "VPCNetworkPeering" "name: peering, network: {get_attribute: [side, selfLink]}, peerNetwork: {get_attribute: [net, selfLink]}" }}{{ end }}
{{- if .pool }}
{{- node "template" "InstanceTemplate" (f "name: template, instance_type: %s, image_id: debian-cloud/debian-12" .machine) }}
{{- node "pool" "ManagedInstanceGroup" (f "name: pool-%s, size: %d" .pool .poolSize) "depends_on template" }}
{{- end }}`)

// takeable are the knobs whose names another deployment may take, with the node that does so.
var takeable = map[string]func(name string) string{
	"data":  func(name string) string { return node(name, "Volume", "name: "+name) },
	"front": func(name string) string { return node(name, "Address", "name: "+name) },
	"side":  func(name string) string { return node(name, "Network", "auto_subnets: false, name: "+name) },
	"allow": func(name string) string {
		return node(name, "FirewallRule", "sources: [192.0.2.0/24], allowed: [icmp], name: "+name)
	},
	"www": func(name string) string {
		return node(name, "DNSRecord", "resources: [203.0.113.7]", "dns_record_contained_in_zone shared")
	},
	"zone": func(name string) string {
		return node(name, "DNSZone", "dns_name: "+name+".example.") +
			node("in-"+name, "DNSRecord", "name: api, resources: [203.0.113.7]", "dns_record_contained_in_zone "+name)
	},
}

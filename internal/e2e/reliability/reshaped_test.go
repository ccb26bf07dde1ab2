//go:build linux

package reliability

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func record(name, recordType, value string) string {
	return node(name, "DNSRecord", "type: "+recordType+", resources: ["+value+"]", "dns_record_contained_in_zone zone")
}

func TestAReshapedSecretStaysHidden(t *testing.T) {
	w := watching(siteWith(t,
		node("zone", "DNSZone", "name: zone, dns_name: crash.example."),
		record("long", "TXT", "{get_secret: long}"),
		record("cut", "TXT", "{concat: ["+strings.Repeat("x", 250)+", {get_secret: brief}]}"),
		record("alias", "CNAME", "{concat: [{get_secret: host}, .example.com]}"),
		record("six", "AAAA", "{get_secret: address}"),
		vm("vm", `tags: [{get_secret: tag}, {get_secret: tags}, {get_secret: long_tag}],
      metadata: {plain: {get_secret: plain}, list: {concat: [[{get_secret: quoted}], {k: {get_secret: lines}}]}}`),
		node("rule", "FirewallRule", "allowed: {tcp: {get_secret: ports}}, sources: [{get_secret: sources}]"),
		node("route", "Route", "dest_range: {get_secret: range}"),
		node("template", "InstanceTemplate", "image_id: debian-cloud/debian-12"),
		node("group", "ManagedInstanceGroup", "size: 0, instance_template: {get_attribute: [template, selfLink]}, base_instance_name: {get_secret: base}"),
		"  init:\n    type: cloudify.nodes.CloudInit.CloudConfig\n    properties: {resource_config: {write_files: [{path: /a, content: "+
			"{resource_type: file_resource, resource_name: a.j2, template_variables: {word: {get_secret: word}}}}]}}\n",
		"outputs:\n  upper: {value: {string_upper: {get_attribute: [vm, metadata, items, 2, value]}}}\n"))
	w.Write("a.j2", "{{ word | upper }}")
	w.Write("secrets.yaml", `
long: '`+strings.Repeat(`qzjx "a" `, 60)+`'
brief: AB-qzjx
host: QZJXb
address: 2001:DB8:0:0:0:0:FACE:B00C
tag: Qz.jX_c
tags: qzjxd, QZJXe
long_tag: `+strings.Repeat("Qzjx_f", 12)+`
plain: qzjxg
quoted: qzjx'"h
lines: "qzjx'\"\ni"
ports: 47011, 47012
sources: 10.93.94.0/24 Qzjx_j
base: `+strings.Repeat("Qzjx_k", 12)+`
word: qzjxl
range: 2001:DB8:0:0:FACE:B00C:0:0/96
`)
	given := words("blueprint.yaml --secrets secrets.yaml")
	w.run(0, everyMode, slices.Concat(words("plan"), given)...)
	w.run(0, "-v", install(given)...)
	e2e.Says(t, e2e.Text(w.Resource("compute#instance", "vm")["tags"]), "qzjx-c", "qzjxd", "qzjxe")
	e2e.Says(t, w.Run("outputs", "--show-secrets").Stdout, "QZJXG")
	w.run(0, everyMode, "status")
	w.run(0, everyMode, "outputs")
	w.Converged("blueprint.yaml")
	w.run(0, everyMode, words("plan blueprint.yaml --secret tag=Qzjx_m --secret long=qzjxn --secret host=QZJXo")...)
	e2e.Says(t, w.run(1, everyMode, words("validate blueprint.yaml --secret ports=80,qzjx\x01p --secret sources=10.0.0.0/8,qzjx/q")...), "not a port", "CIDR")
	w.run(0, "-v", uninstall...)
	for place, text := range w.seen { // four letters turn up in ciphertext by chance
		w.seen[place] = regexp.MustCompile(`"blobs":\[[^]]*]`).ReplaceAllString(text, "")
	}
	w.expectHidden("qzjx", "face:b00c", `"47011"`, `"47012"`, "10.93.94")
}

func TestASecretTooShortToHideGetsOneWarning(t *testing.T) {
	const metadata = "metadata: {a: {concat: [pin=, {get_secret: pin}, {get_input: code}, {get_secret: long}, {string_split: [{get_secret: pair}, ':', 0]}]}}"
	s := siteWith(t, vm("one", metadata), vm("two", metadata), "inputs:\n  code: {hidden: true, default: 42}\n")
	for _, command := range []string{"validate", "plan", "install"} {
		output := s.Run(words(command + " blueprint.yaml --secret pin=x7q --secret long=x7qz --secret pair=me:password")...).Output()
		e2e.Says(t, output, `secret "pin"`, `hidden input "code"`, "string_split")
		if count := strings.Count(output, "too short to hide"); count != 3 || strings.Contains(output, `secret "long"`) {
			t.Errorf("%s gives %d warnings:\n%s", command, count, output)
		}
	}
}

//go:build linux

package reliability

import (
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// validateWithUnknown validates one node, in which ? stands for a value that only the run will know.
func validateWithUnknown(s *site, gcpType, properties string, others ...string) e2e.Result {
	properties = strings.ReplaceAll(properties, "?", "{get_attribute: [first, later]}")
	s.writeBlueprint(append(others, network("first"), node("subject", gcpType, properties))...)
	return s.Try("validate", "blueprint.yaml")
}

func TestAnUnknownValueHidesNoOtherError(t *testing.T) {
	s := siteWith(t)
	const badPort = "sources: [10.0.0.0/8], destinations: [10.0.0.0/8], allowed: {tcp: [99999]}, "
	for _, test := range []struct{ gcpType, properties, want string }{
		{"FirewallRule", badPort + "priority: ?", "99999"},
		{"FirewallRule", badPort + "direction: ?, disabled: ?", "99999"},
		{"FirewallRule", "priority: ?, allowed: {tcp: [80]}", "sources is empty"},
		{"SecurityGroup", "additional_settings: ?, rules: [?, {" + badPort + "}]", "99999"},
		{"Instance", "metadata: ?, spot: ?", "needs image_id"},
		{"Instance", "image_id: debian-cloud/debian-12, additional_settings: ?, labels: {a: Upper}", "the label a"},
		{"Route", "priority: ?, dest_range: nowhere", "nowhere"},
	} {
		if result := validateWithUnknown(s, test.gcpType, test.properties); result.Code != 1 || !strings.Contains(result.Output(), test.want) {
			t.Errorf("%s {%s}: exit %d, want an error with %q\n%s", test.gcpType, test.properties, result.Code, test.want, result.Output())
		}
	}
}

func TestAnUnknownValueCausesNoError(t *testing.T) {
	s := siteWith(t)
	for _, test := range []struct{ gcpType, properties, other string }{
		{"FirewallRule", "direction: ?, destinations: [10.0.0.0/8], allowed: {tcp: [80]}", ""},
		{"FirewallRule", "disabled: ?, sources: [0.0.0.0/0], allowed: {tcp: [22]}", ""},
		{"FirewallRule", "denied: ?, sources: [10.0.0.0/8]", ""},
		{"FirewallRule", "additional_settings: ?", ""},
		{"SecurityGroup", "rules: ?", ""},
		{"SecurityGroup", "rules: [?, {direction: ?, destinations: [10.0.0.0/8], denied: ?}]", ""},
		{"Instance", "use_external_resource: ?, name: vm", ""},
		{"DNSZone", "dns_name: a.example., visibility: ?, networks: [default]", ""},
		{"TargetProxy", "target_proxy_type: ?, service: backend, ssl_certificate: certificate", ""},
		{"SslCertificate", "certificate: {type: ?, data: a.crt}, private_key: {type: ?, data: a.key}", ""},
		{"GlobalForwardingRule", "target_proxy: proxy, ip_address: regions/us-east1/addresses/a, additional_settings: ?", ""},
		{"Network", "auto_subnets: ?", node("subnet", "SubNetwork", "subnet: 10.0.0.0/24", "contained_in_network subject")},
		{"Volume", "image: debian-cloud/debian-12, boot: ?", node("vm", "Instance", "", "contained_in_network subject")},
	} {
		if result := validateWithUnknown(s, test.gcpType, test.properties, test.other); result.Code != 0 || result.Stderr != "" {
			t.Errorf("%s {%s}: exit %d\n%s", test.gcpType, test.properties, result.Code, result.Output())
		}
	}
}

func TestARehearsalDoesWithoutCredentialsOnly(t *testing.T) {
	s := siteWith(t)
	for _, properties := range []string{
		"metadata: {auth: {get_secret: absent}}",
		"additional_settings: {labels: {auth: {get_secret: absent}}}",
		"client_config: {zone: us-east1-b, endpoints: {auth: {get_secret: absent}}}",
	} {
		s.writeBlueprint(vm("vm", properties))
		s.Fail(words("validate blueprint.yaml"), `secret "absent" is not set`)
	}
	s.writeBlueprintAs("{private_key: {get_secret: absent}}", network("net"), vm("vm", "client_config: {zone: us-east1-b, auth: {get_secret: absent}}"))
	s.Run(installIt...)
	s.expectNames("net", "vm")
}

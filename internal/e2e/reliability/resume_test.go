//go:build linux

package reliability

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

func scaled(template string, count int) string {
	return template + fmt.Sprintf("    capabilities: {scalable: {properties: {default_instances: %d}}}\n", count)
}

func servers(count int, properties string, relationships ...string) string {
	return scaled(node("web", "Instance", "image_id: debian-cloud/debian-12, "+properties, relationships...), count)
}

func TestARepeatedRollingChangeGoesOnWaiting(t *testing.T) {
	balancer := node("group", "InstanceGroup", "name: group") + node("check", "HealthCheck", "legacy: false") +
		node("service", "BackendService", "health_check: {get_attribute: [check, selfLink]}", "uses_as_backend group") +
		node("map", "UrlMap", "default_service: {get_attribute: [service, selfLink]}") +
		node("proxy", "TargetProxy", "url_map: {get_attribute: [map, selfLink]}") +
		node("rule", "GlobalForwardingRule", "port_range: 80, target_proxy: {get_attribute: [proxy, selfLink]}")
	t.Parallel()
	for edit, takesDown := range map[string]string{"instance_type: e2-small": "stop", "boot_disk_type: pd-ssd": "delete"} {
		t.Run(takesDown, func(t *testing.T) {
			s := siteWith(t, balancer, servers(3, "", "instance_connected_to_instance_group group"))
			s.Run(installIt...)
			setHealth := func(healthy bool) {
				for _, name := range e2e.Column(s.Resources("compute#instance"), "name") {
					s.Cloud.SetHealthy(name, healthy)
				}
			}
			setHealth(false)
			s.writeBlueprint(balancer, servers(3, edit, "instance_connected_to_instance_group group"))
			var r *run
			for range 2 {
				if r != nil {
					r.kill()
				}
				r = s.start(words("install blueprint.yaml --rolling 1")...)
				r.awaitText("UNHEALTHY")
				e2e.Expect(t, len(s.Calls("compute.instances."+takesDown)), "", "1")
			}
			setHealth(true)
			r.wait(0)
			e2e.Expect(t, len(s.Calls("compute.instances."+takesDown)), "", "3")
			s.Settled(words("blueprint.yaml --rolling 1")...)
		})
	}
}

func TestWhatRodeOnAnInsertGoesWithItsRelationship(t *testing.T) {
	targets := node("guard", "SecurityGroup", "name: guard, rules: [{sources: [10.0.0.0/8], allowed: [icmp]}]") +
		node("front", "Address", "name: front") + node("group", "InstanceGroup", "name: group") + node("check", "HealthCheck", "legacy: false")
	const checked = "health_check: {get_attribute: [check, selfLink]}"
	t.Parallel()
	for _, c := range []struct{ name, kind, linked, alone, entry string }{
		{"tag", "instance", servers(8, "", "instance_connected_to_security_group guard"), servers(8, ""), "ctx-sg-guard"},
		{"address", "instance", servers(1, "", "instance_connected_to_ip front"), servers(1, ""), "natIP"},
		{"backend", "backendService", node("it", "BackendService", checked, "uses_as_backend group"), node("it", "BackendService", checked), "instanceGroups"},
	} {
		for _, next := range []string{"insert", "delete"} {
			t.Run(c.name+" after the "+next, func(t *testing.T) {
				s := siteWith(t, targets, c.linked)
				if next == "insert" {
					s.killAt("hold-after,call="+c.kind+"s.insert", installIt...)
				} else { // the unlink is left to a delete that never comes
					s.Run(installIt...)
					s.killAt("hold-before,call="+c.kind+"s.delete", uninstall...)
				}
				s.writeBlueprint(targets, c.alone)
				s.Run(installIt...)
				if text := e2e.Text(s.Resources("compute#" + c.kind)); text == "null" || strings.Contains(text, c.entry) {
					t.Errorf("they are gone, or still have the entry: %s", text)
				}
				s.Settled("blueprint.yaml")
			})
		}
	}
}

func TestATagThatRodeOnAnInsertFollowsItsRelationshipsInputs(t *testing.T) {
	tagged := func(tag string) string {
		return strings.Replace(vm("vm", "", "instance_connected_to_security_group guard"), "target: guard", fmt.Sprintf(
			"target: guard, source_interfaces: {cloudify.interfaces.relationship_lifecycle: {establish: {inputs: {tag: [%s]}}, unlink: {inputs: {tag: [%[1]s]}}}}", tag), 1) +
			node("guard", "SecurityGroup", "rules: [{sources: [10.0.0.0/8], allowed: [icmp]}]")
	}
	s := siteWith(t, tagged("first"))
	s.killAt("hold-after,call=instances.insert", installIt...)
	s.writeBlueprint(tagged("second"))
	s.Run(installIt...)
	e2e.Expect(t, inOrder(s.Resource("compute#instance", "vm")), "tags.items", `["second","vm"]`)
}

func TestARepeatedRelativeScaleKeepsItsTarget(t *testing.T) {
	s := siteWith(t, servers(5, ""))
	s.Run(installIt...)
	shrink := words("scale web --by -2")
	s.killAt("hold-after,call=instances.delete", shrink...)
	e2e.Says(t, s.Run(shrink...).Stderr, "Finishing the interrupted scale of web to 3")
	e2e.Expect(t, len(s.Resources("compute#instance")), "", "3")
	s.Run(shrink...)
	e2e.Expect(t, len(s.Resources("compute#instance")), "", "1")
}

func TestCommandsWithoutABlueprintStayWhereItWasInstalled(t *testing.T) {
	s := siteWith(t)
	s.signInWithToken()
	unplaced := servers(1, "") + node("data", "Volume", "") + node("front", "Address", "") + scaled(node("spare", "Volume", ""), 0)
	s.writeBlueprint(strings.ReplaceAll(unplaced, "*gcp", "{}"))
	env := slices.Clip(s.Env)
	s.Env = append(env, "GOOGLE_PROJECT=crash-test", "GOOGLE_ZONE=us-east1-b")
	s.Run(installIt...)
	s.Env = append(env, "GOOGLE_PROJECT=elsewhere", "GOOGLE_ZONE=europe-west1-c", "GOOGLE_REGION=asia-east1")
	s.WithoutMutations(func() { s.Run("heal") })
	s.Run(words("scale web --to 2")...)
	s.Run(words("scale spare --to 1")...)
	links := e2e.Column(s.Cloud.Resources(), "selfLink")
	if placed := regexp.MustCompile(`/crash-test/\w+/us-east1`).FindAllString(fmt.Sprint(links), -1); len(links) != 5 || len(placed) != 5 {
		t.Errorf("the resources are %q", links)
	}
	e2e.Says(t, s.Run("plan", "blueprint.yaml").Stdout, `~ default zone: "us-east1-b" → "europe-west1-c" (from the environment)`)
}

package gcpprovision

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/nodes"
	"github.com/gcp-provision/gcp-provision/plugin"
	"github.com/gcp-provision/gcp-provision/relationships"
)

type declaredType struct {
	Parent     string `yaml:"derived_from"`
	Properties map[string]struct {
		Default     any
		Description string
	}
	Interfaces map[string]map[string]any
}

func declaredTypes(t *testing.T) map[string]declaredType {
	t.Helper()
	var document struct {
		Types map[string]declaredType `yaml:"node_types"`
	}
	if err := yaml.Unmarshal(schema, &document); err != nil {
		t.Fatal(err)
	}
	return document.Types
}

func TestEveryOperationHasCode(t *testing.T) {
	served := Plugin().(*gcpPlugin)
	tasks := regexp.MustCompile(`gcp_plugin\.(\S+)`).FindAllStringSubmatch(string(schema), -1)
	for _, task := range tasks {
		if !served.Serves(task[1]) {
			t.Errorf("nothing serves %s", task[1])
		}
	}
	for _, nodeType := range nodes.Types() {
		if !bytes.Contains(schema, []byte("."+nodeType.Module+".")) {
			t.Errorf("plugin.yaml maps nothing to %s", nodeType.Module)
		}
	}
	for _, effect := range relationships.Effects() {
		// Blueprints map add_boot_disk themselves.
		if !bytes.Contains(schema, []byte(effect.Establish+"\n")) && !strings.HasSuffix(effect.Establish, "add_boot_disk") ||
			!bytes.Contains(schema, []byte(effect.Unlink+"\n")) {
			t.Errorf("plugin.yaml does not map both %s and its unlink", effect.Establish)
		}
	}
}

func TestEveryTypeHasBothSpellings(t *testing.T) {
	for _, match := range regexp.MustCompile(`(?m)^  cloudify\.(nodes|relationships)\.gcp\.(\w+):`).FindAllStringSubmatch(string(schema), -1) {
		alias := fmt.Sprintf(`cloudify\.gcp\.%s\.%s:\s+\{?derived_from: cloudify\.%[1]s\.gcp\.%[2]s\b`, match[1], match[2])
		if !regexp.MustCompile(alias).Match(schema) {
			t.Errorf("%s has no older spelling", match[2])
		}
	}
}

// subjectOf returns a node of a type, with its default properties.
func subjectOf(types map[string]declaredType, name string) plugin.Subject {
	subject := plugin.Subject{
		Environment: plugin.Environment{Rehearsal: true},
		Node:        plugin.Node{ID: "node_1", Name: "node", Properties: plugin.Values{}},
	}
	for ; types[name].Parent != ""; name = types[name].Parent {
		subject.Node.Types = append(subject.Node.Types, name)
		for property, declared := range types[name].Properties {
			if _, overridden := subject.Node.Properties[property]; !overridden {
				subject.Node.Properties[property] = declared.Default
			}
		}
		for _, operation := range []string{"create", "configure"} {
			mapped := types[name].Interfaces["cloudify.interfaces.lifecycle"][operation]
			if task, found := strings.CutPrefix(cmp.Or(fields.Text(mapped), fields.String(mapped, "implementation")), "gcp_plugin."); found {
				subject.Operations = append(subject.Operations, plugin.Operation{Name: operation, Task: task, Phase: plugin.PhaseInstall})
			}
		}
	}
	subject.Node.Properties["gcp_config"] = plugin.Values{"zone": "us-east1-b"}
	if _, takesKind := subject.Node.Properties["kind"]; takesKind {
		subject.Node.Properties["kind"] = "redis/instances"
	}
	zone := plugin.Values{"kind": "dns#managedZone", "project": "p", "name": "z", "dnsName": "example.com."}
	subject.Links = []plugin.Link{{Peer: plugin.Node{ID: "zone_1", Attributes: zone}}}
	return subject
}

// A property is read if some value of it changes what the plugin proposes,
// alone or with one other property set.
func TestNoPropertyIsIgnored(t *testing.T) {
	readElsewhere := []string{
		"Instance.use_public_ip",                              // once the VM has an address
		"Resource.update_mask", "Resource.accept_orphan_risk", // by an update; for another kind
		"Snapshot.disk_name", "Snapshot.additional_settings", // by snapshot.create
		"Snapshot.ignore_changes", "KeyPair.ignore_changes", "ExternalIP.ignore_changes", // they have no field that is ever updated
	}
	probes := []any{"probe", true, false, int64(7), plugin.Values{"probe": "probe"}}
	served, types := Plugin(), declaredTypes(t)
	for name, declared := range types {
		subject := subjectOf(types, name)
		defaults := subject.Node.Properties
		propose := func(edits plugin.Values) plugin.Proposal {
			subject.Node.Properties = maps.Clone(defaults)
			maps.Copy(subject.Node.Properties, edits)
			proposal, err := served.Validate(t.Context(), &subject)
			if err != nil {
				t.Fatalf("%s with %v: %v", name, edits, err)
			}
			return proposal
		}
		isRead := func(property string) bool {
			for _, other := range append([]string{"", "use_external_resource"}, fields.Keys(defaults)...) {
				for _, beside := range probes[:2] {
					before := propose(plugin.Values{other: beside})
					differs := func(probe any) bool {
						return !reflect.DeepEqual(before, propose(plugin.Values{other: beside, property: probe}))
					}
					if other != property && slices.ContainsFunc(probes, differs) {
						return true
					}
				}
			}
			return false
		}
		for property, about := range declared.Properties {
			if strings.HasPrefix(about.Description, "Accepted as in Cloudify, and not used") {
				continue
			}
			if short := strings.TrimPrefix(name, "cloudify.nodes.gcp.") + "." + property; !slices.Contains(readElsewhere, short) && !isRead(property) {
				t.Errorf("%s changes nothing", short)
			}
		}
	}
}

func TestUnknownValuesAreNoError(t *testing.T) {
	served, types := Plugin(), declaredTypes(t)
	for name := range types {
		subject := subjectOf(types, name)
		defaults := subject.Node.Properties
		before, _ := served.Validate(t.Context(), &subject)
		for property := range defaults {
			subject.Node.Properties = maps.Clone(defaults)
			subject.Node.Properties[property] = plugin.Unknown{}
			proposal, err := served.Validate(t.Context(), &subject)
			if text, _ := json.Marshal(proposal); err != nil || len(proposal.Diagnostics) > len(before.Diagnostics) || bytes.Contains(text, []byte(fields.Unknown)) {
				t.Errorf("%s with %s unknown: %v %v %s", name, property, err, proposal.Diagnostics, text)
			}
		}
	}
}

// Package kinds tests the type Resource: its promises, and each kind that it supports.
package kinds

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"go.yaml.in/yaml/v3"
)

func TestMain(m *testing.M) { e2e.Main(m) }

type object = e2e.Object

const (
	blueprint = "blueprint.yaml"
	project   = "any-kind"
	region    = "projects/" + project + "/locations/us-east1"
)

// site is a project whose blueprint is written in short form:
//
//	child: {kind: pubsub/topics, in: parent}
//
// in names the node that contains it, and is another type. Other keys are properties.
type site struct{ *e2e.Project }

func newSite(t *testing.T, options sandbox.Options) site { return site{e2e.New(t, options)} }

// installed starts a parallel test with nodes that are installed.
func installed(t *testing.T, nodes string) site {
	t.Helper()
	t.Parallel()
	s := newSite(t, sandbox.Options{})
	s.write(nodes).install()
	return s
}

func (s site) write(nodes string) site {
	s.T.Helper()
	var decoded map[string]object
	e2e.Must(s.T, yaml.Unmarshal([]byte(strings.ReplaceAll(nodes, "\t", "  ")), &decoded))
	return s.set(decoded)
}

func (s site) set(nodes map[string]object) site {
	s.T.Helper()
	templates := object{}
	for name, node := range nodes {
		properties := maps.Clone(node)
		properties["gcp_config"] = object{"project": project, "zone": "us-east1-b"}
		template := object{"type": fmt.Sprint("cloudify.nodes.gcp.", cmp.Or(node["is"], "Resource")), "properties": properties}
		if node["in"] != nil {
			template["relationships"] = []any{object{"type": "cloudify.relationships.contained_in", "target": node["in"]}}
		}
		delete(properties, "in")
		delete(properties, "is")
		templates[name] = template
	}
	text, err := yaml.Marshal(object{"node_templates": templates})
	e2e.Must(s.T, err)
	s.Write(blueprint, e2e.Header+string(text))
	return s
}

// install installs the blueprint, after which its plan must be empty.
func (s site) install(flags ...string) e2e.Result {
	s.T.Helper()
	result := s.Run(append([]string{"install", blueprint}, flags...)...)
	s.Settled(blueprint)
	return result
}

// killAt kills a command at a hold. A request that is held before it is applied never arrives.
func (s site) killAt(hold string, args ...string) {
	s.T.Helper()
	run, held := s.StartHeld(hold+",n=1", args...)
	e2e.Must(s.T, run.Command.Process.Kill())
	run.Wait()
	held.Drop()
}

// lastSent returns the last request for a method, and its decoded body.
func (s site) lastSent(method string) (sandbox.Request, object) {
	s.T.Helper()
	calls := s.Calls(method)
	if len(calls) == 0 {
		s.T.Fatalf("%s was never called", method)
	}
	var body object
	e2e.Must(s.T, json.Unmarshal([]byte(cmp.Or(string(calls[len(calls)-1].Body), "{}")), &body))
	return calls[len(calls)-1], body
}

// refuses checks that an install fails with those words, and touches nothing.
func (s site) refuses(words ...string) {
	s.T.Helper()
	s.WithoutMutations(func() { s.Fail([]string{"install", blueprint}, words...) })
}

func (s site) expectCount(want int) {
	s.T.Helper()
	if all := s.Cloud.Resources(); len(all) != want {
		s.T.Fatalf("the cloud holds %s, want %d objects", e2e.Text(all), want)
	}
}

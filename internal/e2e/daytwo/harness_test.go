// Package daytwo tests what follows the first install: plans, updates, drift,
// replacement, scaling, healing and import.
package daytwo

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestMain(m *testing.M) { e2e.Main(m) }

type object = e2e.Object

const (
	blueprintFile = "blueprint.yaml"
	projectID     = "day-two"
	projectPath   = "/compute/v1/projects/" + projectID
	zonePath      = projectPath + "/zones/us-central1-a"
)

// deployment is a project whose blueprint is edited in short form:
//
//	vm: {is: Instance, count: 2, labels: {zone: $zone.name}, links: [depends_on disk]}
//
// is, count and links stand for the type, the instances and the relationships,
// and $NODE.NAME for an attribute. Other keys are properties.
type deployment struct {
	*e2e.Project
	nodes object
	// imports go on the list of imports, and sections are the other sections, as YAML.
	imports, sections string
}

func newDeployment(t testing.TB) *deployment {
	t.Helper()
	return &deployment{Project: e2e.New(t, sandbox.Options{}), nodes: object{}}
}

// installed starts a parallel test with a stack that is installed.
func installed(t *testing.T, nodes string) *deployment {
	t.Helper()
	t.Parallel()
	d := newDeployment(t)
	d.edit(nodes).Run("install", blueprintFile)
	return d
}

// edit merges a patch into the nodes, in which null removes a key.
func (d *deployment) edit(patch string) *deployment {
	d.T.Helper()
	var decoded object
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(patch, "\t", "  ")), &decoded); err != nil {
		d.T.Fatal(err)
	}
	return d.set(merged(d.nodes, decoded))
}

func merged(base, patch object) object {
	result := object{}
	maps.Copy(result, base)
	for key, value := range patch {
		inner, isObject := value.(object)
		switch {
		case value == nil:
			delete(result, key)
		case isObject:
			old, _ := result[key].(object)
			result[key] = merged(old, inner)
		default:
			result[key] = value
		}
	}
	return result
}

// set writes the blueprint of those nodes.
func (d *deployment) set(nodes object) *deployment {
	d.T.Helper()
	d.nodes = nodes
	templates := object{}
	for name, node := range nodes {
		templates[name] = template(node.(object))
	}
	text, err := yaml.Marshal(object{"node_templates": templates})
	if err != nil {
		d.T.Fatal(err)
	}
	d.Write(blueprintFile, strings.Replace(e2e.Header, "]", d.imports+"]", 1)+d.sections+"\n"+string(text))
	return d
}

func template(node object) object {
	properties := object{"gcp_config": object{"project": projectID, "zone": "us-central1-a"}}
	full := object{"properties": properties}
	for key, value := range node {
		switch key {
		case "is":
			if full["type"] = "cloudify.nodes.gcp." + value.(string); strings.Contains(value.(string), ".") {
				full["type"] = value
				if !strings.Contains(value.(string), "gcp") {
					delete(properties, "gcp_config")
				}
			}
		case "count":
			scale, isObject := value.(object)
			if !isObject {
				scale = object{"default_instances": value}
			}
			full["capabilities"] = object{"scalable": object{"properties": scale}}
		case "links":
			full["relationships"] = relationships(value.([]any))
		case "interfaces":
			full[key] = value
		default:
			properties[key] = withAttributes(value)
		}
	}
	return full
}

func relationships(links []any) []any {
	full := slices.Clone(links)
	for i, link := range links {
		if text, isShort := link.(string); isShort {
			kind, target, _ := strings.Cut(text, " ")
			if !slices.Contains([]string{"depends_on", "contained_in", "connected_to"}, kind) {
				kind = "gcp." + kind
			}
			full[i] = object{"type": "cloudify.relationships." + kind, "target": target}
		}
	}
	return full
}

func withAttributes(value any) any {
	switch value := value.(type) {
	case object:
		result := object{}
		for key, item := range value {
			result[key] = withAttributes(item)
		}
		return result
	case []any:
		result := make([]any, len(value))
		for i, item := range value {
			result[i] = withAttributes(item)
		}
		return result
	case string:
		if path, isAttribute := strings.CutPrefix(value, "$"); isAttribute {
			return object{"get_attribute": strings.Split(path, ".")}
		}
	}
	return value
}

// install installs the blueprint, after which its plan must be empty.
func (d *deployment) install(flags ...string) e2e.Result {
	d.T.Helper()
	result := d.Run(append([]string{"install", blueprintFile}, flags...)...)
	var inputs []string
	for i, flag := range flags {
		if flag == "-i" {
			inputs = append(inputs, flags[i:i+2]...)
		}
	}
	d.settled(inputs...)
	return result
}

// settled checks that the plan is empty.
func (d *deployment) settled(flags ...string) {
	d.T.Helper()
	d.Settled(append(flags, blueprintFile)...)
}

// plans checks all that the plan would do, given as "ACTION NODE" in any order.
func (d *deployment) plans(want ...string) map[string]e2e.Change {
	d.T.Helper()
	changes, byNode := d.Plan(blueprintFile), map[string]e2e.Change{}
	var got []string
	for _, change := range changes {
		got, byNode[change.Node] = append(got, change.Action+" "+change.Node), change
	}
	if !sameSet(got, want) {
		d.T.Fatalf("the plan is to %q, want %q: %+v", got, want, changes)
	}
	return byNode
}

// refuses checks that a command fails with those words, and touches nothing.
func (d *deployment) refuses(command string, words ...string) {
	d.T.Helper()
	d.WithoutMutations(func() { d.Fail(strings.Fields(command), words...) })
}

// killAt kills a command once a hold has caught it, and drops and returns that request.
func (d *deployment) killAt(hold string, args ...string) sandbox.Request {
	d.T.Helper()
	run, held := d.StartHeld(hold, args...)
	request, err := held.Wait(d.T.Context())
	e2e.Must(d.T, err, run.Command.Process.Kill())
	run.Wait()
	held.Drop()
	return request
}

// installs checks the very mutations that an install sends, in order.
func (d *deployment) installs(want ...string) {
	d.T.Helper()
	if sent := d.Mutations(func() { d.install() }); !slices.Equal(sent, want) {
		d.T.Errorf("the install sent %q, want %q", sent, want)
	}
}

func (d *deployment) get(kind, name string) object {
	d.T.Helper()
	return d.Resource(apiKind(kind), name)
}

func (d *deployment) all(kind string) []object { return d.Resources(apiKind(kind)) }

func apiKind(kind string) string {
	if strings.Contains(kind, "#") {
		return kind
	}
	if kind == "managedZone" || kind == "resourceRecordSet" {
		return "dns#" + kind
	}
	return "compute#" + kind
}

var placeholder = regexp.MustCompile(`<[\w.=-]+>`)

// byHand sends "METHOD PATH [BODY]" as someone else would. In it, @ starts the
// object's own URL, ~ the project's, and <PATH> is the JSON of one of its fields.
func (d *deployment) byHand(subject object, call string) {
	d.T.Helper()
	if err := d.tryByHand(subject, call); err != nil {
		d.T.Fatal(err)
	}
}

func (d *deployment) tryByHand(subject object, call string) error {
	words := append(strings.SplitN(call, " ", 3), "")
	target := words[1]
	if rest, found := strings.CutPrefix(target, "@"); found {
		target = e2e.Link(subject) + rest
	} else if rest, found := strings.CutPrefix(target, "~"); found {
		target = projectPath + rest
	}
	_, err := e2e.Call(http.DefaultClient, d.Cloud.URL(), words[0], target, placeholder.ReplaceAllStringFunc(words[2], func(path string) string {
		value := e2e.At(subject, strings.Trim(path, "<>"))
		if text, isText := value.(string); isText {
			return fmt.Sprintf("%q", text)
		}
		return e2e.Text(value)
	}))
	return err
}

// members returns the URLs of a group's VMs.
func (d *deployment) members(group object) []string {
	d.T.Helper()
	return e2e.Column(d.API("POST", fmt.Sprint(group["selfLink"], "/listInstances"), "{}")["items"], "instance")
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func (d *deployment) expectSet(what string, got, want []string) {
	d.T.Helper()
	if !sameSet(got, want) {
		d.T.Errorf("%s are %q, want %q", what, got, want)
	}
}

// expect checks an object's fields, given as pairs of path and text. A text
// that starts with / is how a URL must end.
func (d *deployment) expect(subject any, pairs ...string) {
	d.T.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		got, want := e2e.Text(e2e.At(subject, pair[0])), pair[1]
		if got != want && (!strings.HasPrefix(want, "/") || !strings.HasSuffix(got, want)) {
			d.T.Errorf("%s is %s, want %s", pair[0], got, want)
		}
	}
}

const publicIP = "networkInterfaces.0.accessConfigs.0.natIP"

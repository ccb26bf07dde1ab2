package acceptance

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// checkExpectations compares the project with a YAML file that maps KIND/NAME
// to a pattern. Further arguments go to `provision status`.
func checkExpectations(ts *script, args []string) {
	var wanted e2e.Object
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(args[0])), &wanted))
	if len(wanted) == 0 {
		ts.Fatalf("%s expects nothing", args[0])
	}
	var status struct{ Instances []e2e.Instance }
	var problems []string
	seen := bindings{}
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		var found []any
		if kind, name, _ := strings.Cut(key, "/"); kind == "node" {
			if status.Instances == nil {
				provisionJSON(ts, false, &status, append([]string{"status"}, args[1:]...)...)
			}
			for _, instance := range status.Instances {
				if matchesGlob(name, instance.Node) {
					found = append(found, instance.Attributes)
				}
			}
		} else {
			found = lookUp(ts, kind, name)
		}
		pattern := wanted[key]
		if _, isList := pattern.([]any); !isList {
			pattern = []any{pattern}
		}
		problems = append(problems, seen.compare(key, pattern, found)...)
	}
	failOn(ts, problems)
}

// lookUp finds objects, or the records of a zone, or the members or endpoints of a group.
func lookUp(ts *script, kind, name string) (found []any) {
	s := scenarioOf(ts)
	holder := map[string]string{"records": "managedZones", "members": "instanceGroups", "endpoints": "networkEndpointGroups"}[kind]
	if of, isPolicy := strings.CutSuffix(kind, ".policy"); isPolicy {
		return policyOf(ts, of, name)
	}
	if holder != "" {
		kind, holder = holder, kind
	}
	objects, err := s.find(kind, name)
	ts.Check(err)
	switch {
	case holder != "" && len(objects) != 1:
		ts.Fatalf("%d %s match %s", len(objects), kind, name)
	case holder == "records":
		objects, err = s.records(objects[0])
	case holder == "members":
		objects, err = s.list(http.MethodPost, e2e.Text(objects[0]["selfLink"])+"/listInstances", "items")
	case holder == "endpoints":
		objects, err = s.list(http.MethodPost, e2e.Text(objects[0]["selfLink"])+"/listNetworkEndpoints", "items")
	}
	ts.Check(err)
	for _, object := range objects {
		found = append(found, object)
	}
	return found
}

// policyOf returns the IAM policy of an object or, for the kind project, the bindings in the project's whose role matches.
func policyOf(ts *script, kind, name string) (found []any) {
	s := scenarioOf(ts)
	if kind == "project" {
		bindings, err := s.list(http.MethodPost, "/cloudresourcemanager/v1/projects/"+s.id+":getIamPolicy", "bindings")
		ts.Check(err)
		for _, binding := range bindings {
			if matchesGlob(name, e2e.Text(binding["role"])) {
				found = append(found, binding)
			}
		}
		return found
	}
	for _, object := range lookUp(ts, kind, name) {
		policy, err := s.call(http.MethodGet, e2e.Text(e2e.At(object, "selfLink"))+":getIamPolicy", nil)
		ts.Check(err)
		found = append(found, policy)
	}
	return found
}

// bindings are the values that each <name> of the patterns stands for.
type bindings map[string]string

// compare lists the ways in which a value misses a pattern. A map may have
// more keys, a list any order; null is absence, and * in a text any text.
func (b bindings) compare(at string, pattern, value any) (problems []string) {
	text, matches := e2e.Text(pattern), false
	switch pattern := pattern.(type) {
	case e2e.Object:
		object, isObject := value.(e2e.Object)
		if matches = isObject; isObject {
			for _, key := range slices.Sorted(maps.Keys(pattern)) {
				problems = append(problems, b.compare(at+"."+key, pattern[key], object[key])...)
			}
		}
	case []any:
		list, _ := value.([]any)
		if len(list) == len(pattern) {
			return b.compareItems(at, pattern, slices.Clone(list))
		}
	case string:
		got, isText := value.(string)
		if isText && strings.HasPrefix(pattern, "<") && strings.HasSuffix(pattern, ">") {
			if _, bound := b[pattern]; !bound {
				b[pattern] = got
			}
			text = b[pattern]
		}
		matches = isText && matchesGlob(text, got)
	default:
		_, isText := value.(string)
		matches = !isText && e2e.Text(value) == text
	}
	if !matches {
		return []string{fmt.Sprintf("%s is %.600s, want %s", at, e2e.Text(value), text)}
	}
	return problems
}

// compareItems pairs each pattern with the item that comes nearest to it.
func (b bindings) compareItems(at string, patterns, items []any) (problems []string) {
	for i, pattern := range patterns {
		misses := make([]int, len(items))
		for j, item := range items {
			misses[j] = len(maps.Clone(b).compare(at, pattern, item))
		}
		nearest := slices.Index(misses, slices.Min(misses))
		problems = append(problems, b.compare(fmt.Sprintf("%s[%d]", at, i), pattern, items[nearest])...)
		items = slices.Delete(items, nearest, nearest+1)
	}
	return problems
}

func TestPatterns(t *testing.T) {
	var value any
	if err := yaml.Unmarshal([]byte("{a: [x, y], n: 0, s: '0', same: x}"), &value); err != nil {
		t.Fatal(err)
	}
	for text, fits := range map[string]bool{
		"{a: [y, x], gone: null}": true, "{same: '*', n: 0, s: '0'}": true, "{a: [<v>, y], same: <v>}": true,
		"{a: [x]}": false, "{a: [x, x]}": false, "{n: null}": false, "{n: '0'}": false, "{s: 0}": false,
		"{gone: '*'}": false, "{gone: {}}": false, "{s: <v>, same: <v>}": false,
	} {
		var pattern any
		if err := yaml.Unmarshal([]byte(text), &pattern); err != nil {
			t.Fatal(err)
		}
		if problems := (bindings{}).compare("", pattern, value); (len(problems) == 0) != fits {
			t.Errorf("%s: fits is %v, but the problems are %q", text, fits, problems)
		}
	}
}

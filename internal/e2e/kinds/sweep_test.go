package kinds

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"go.yaml.in/yaml/v3"
)

// A recipe is what a kind needs where the sandbox has code of its own for it, and so knows its rules.
type recipe struct {
	// Nodes are those that it needs, and "it", which is laid over the made-up node.
	Nodes map[string]object
	// Update is laid over its body.
	Update object
}

func TestEveryKind(t *testing.T) {
	t.Parallel()
	var recipes map[string]recipe
	text, err := os.ReadFile("testdata/recipes.yaml")
	e2e.Must(t, err, yaml.Unmarshal(text, &recipes))
	kinds := slices.DeleteFunc(apikind.Search(""), func(k *apikind.Kind) bool { return k.Refusal != "" })
	if !e2e.Long() {
		seed, _ := strconv.ParseUint(os.Getenv("PROVISION_SEED"), 10, 64) // 0 if unset
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
		kinds = kinds[:12]
	}
	for _, k := range kinds {
		t.Run(k.String(), func(t *testing.T) {
			t.Parallel()
			sweep(newSite(t, sandbox.Options{}), k, recipes[k.String()])
		})
	}
}

// sweep takes a kind through a kill at its create, an empty plan, an update and an uninstall.
func sweep(s site, k *apikind.Kind, r recipe) {
	nodes := map[string]object{}
	s.addNode(nodes, "it", k)
	for name, node := range r.Nodes {
		nodes[name] = fields.Merge(nodes[name], node)
	}
	theirs := len(s.Cloud.Resources())
	s.set(nodes).killAt("hold-after,call=^"+regexp.QuoteMeta(k.Insert.ID)+"$", "install", blueprint)
	made := len(s.Cloud.Resources())
	output := s.install().Stderr
	if k.Tier() == apikind.Unrecognisable && len(s.Cloud.Resources()) > made {
		e2e.Says(s.T, output, "cannot be told from others")
		s.deleteOrphan(k)
	}
	if now := len(s.Cloud.Resources()); now != made {
		s.T.Fatalf("the cloud has %d objects after the kill, and %d after the next install", made, now)
	}

	if r.Update == nil {
		r.Update = someUpdate(k)
	}
	if len(r.Update) > 0 {
		nodes["it"] = fields.Merge(nodes["it"], object{"body": r.Update})
		sent := s.Mutations(func() { s.set(nodes).install() })
		if _, want, _ := strings.Cut(k.Update.ID, "."); !slices.Equal(sent, []string{want}) {
			s.T.Errorf("the update sent %q, want %s", sent, want)
		}
	}
	s.Run("uninstall")
	if left := s.Cloud.Resources(); len(left) != theirs {
		s.T.Errorf("the uninstall left %s, of which %d are not ours", e2e.Text(left), theirs)
	}
}

// deleteOrphan deletes the objects of a kind that the state does not know.
func (s site) deleteOrphan(k *apikind.Kind) {
	own := s.Status("it")[0].Attributes
	api, ref := generic.API{Kind: k}, gcp.Ref(e2e.Text(own[generic.FullResourceName]))
	for _, live := range s.Cloud.Resources() {
		if name := api.Name(live); name != own["resource_id"] && !slices.ContainsFunc(s.Status(), func(i e2e.Instance) bool { return i.Attributes["resource_id"] == name }) {
			_, _ = e2e.Call(http.DefaultClient, s.Cloud.URL(), "DELETE", served(k.Document.API, k.Prefix+api.Sibling(ref, live).Relative()), nil) // a parent made by hand is no sibling
		}
	}
}

func served(api, path string) string { return "/" + api + "/" + strings.TrimPrefix(path, api+"/") }

// addNode adds a node of a kind, and those of its parents.
func (s site) addNode(nodes map[string]object, name string, k *apikind.Kind) {
	node := object{"kind": k.String(), "accept_orphan_risk": true}
	nodes[name] = node
	parameters := object{}
	for _, name := range k.RequiredParameters() {
		if field := k.Insert.Query()[name]; field.Enum != nil {
			parameters[name] = field.Enum[len(field.Enum)-1]
		} else if name != "project" && name != "projectId" {
			parameters[name] = "true" // which suits a text too
		}
	}
	if node["parameters"] = parameters; k.Parent == "" && k.List != nil && k.List.Query()["parent"].Type != "" {
		node["parent"] = "organizations/1"
	}
	steps := strings.Split(k.Parent, "/")
	for n := len(steps); n > 0; n-- {
		above := strings.Join(steps[:n], "/")
		if above == "projects/*" || above == "folders/*" {
			break
		}
		at := slices.IndexFunc(apikind.In(k.Document), func(p *apikind.Kind) bool { return p.Refusal == "" && path.Join(p.Parent, p.Segment, "*") == above })
		if at < 0 {
			continue
		}
		parent := name + "-up"
		s.addNode(nodes, parent, apikind.In(k.Document)[at])
		if node["in"] = parent; n < len(steps) {
			node["parent"] = object{"concat": []any{object{"get_attribute": []any{parent, generic.ResourceName}}, "/" + madeUp(steps[n:])}}
		}
		return
	}
	if k.Parent != "" {
		node["parent"] = madeUp(steps)
		s.makeByHand(k, steps)
	}
}

func madeUp(steps []string) string {
	filled := slices.Clone(steps)
	for i, step := range steps {
		if step == "*" {
			filled[i] = cmp.Or(map[string]string{"projects": project, "locations": "us-east1", "regions": "us-east1", "zones": "us-east1-b"}[filled[max(i-1, 0)]], "given")
		}
	}
	return strings.Replace(strings.Join(filled, "/"), "given/given", "projects/"+project, 1)
}

// makeByHand creates the parents that can be created but are no kind of ours, such as a key ring.
func (s site) makeByHand(k *apikind.Kind, steps []string) {
	for n := 2; n <= len(steps); n++ {
		for _, m := range k.Document.Methods() {
			if (m.Verb() == "create" || m.Verb() == "insert") && apikind.Template(m)+"/*" == k.Prefix+strings.Join(steps[:n], "/") && steps[n-2] != "projects" {
				query, body := url.Values{}, object{}
				for name := range m.Query() {
					if strings.HasSuffix(name, "Id") && name != "requestId" {
						query.Set(name, "given")
					}
				}
				if len(query) == 0 && apispec.Fields(m.Request)["name"].Type != "" {
					body["name"] = "given"
				}
				_, _ = e2e.Call(http.DefaultClient, s.Cloud.URL(), m.HTTPMethod, served(m.API(), k.Prefix+madeUp(steps[:n-1])+"?"+query.Encode()), body) // some always exist
			}
		}
	}
}

// someUpdate returns a change to a field that nothing says is fixed, or nil if there is none.
func someUpdate(k *apikind.Kind) object {
	if k.Update == nil {
		return nil
	}
	var within func(schema fields.Schema, depth int) object
	within = func(schema fields.Schema, depth int) object {
		for _, name := range append([]string{"description", "displayName", "labels"}, schema.FieldNames()...) {
			switch f, found := schema.Field(name); {
			case !found, f.OutputOnly, f.InputOnly, f.Immutable, bookkeeping.MatchString(name), name == generic.NameField(k):
			case f.Type == fields.TypeText && f.Enum == nil:
				return object{name: "changed"}
			case f.Type == fields.TypeBool:
				return object{name: true}
			case f.Type == fields.TypeMap && f.Item.Type == fields.TypeText:
				return object{name: object{"key": "changed"}}
			case f.Type == fields.TypeObject && depth > 0 && within(f.Schema, depth-1) != nil:
				return object{name: within(f.Schema, depth-1)}
			}
		}
		return nil
	}
	return within(k.Schema(), 2)
}

var bookkeeping = regexp.MustCompile(`^(name|kind|id|uid|etag|parent|selfLink)$|Time$|[fF]ingerprint$`)

package kinds

import (
	"cmp"
	"context"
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
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

// A recipe is what a kind needs where the sandbox has code of its own for it, and so knows its rules.
type recipe struct {
	// Nodes are those that it needs, and "it", which is laid over the made-up node.
	Nodes map[string]object
	// Update is laid over its body.
	Update object
	// Skip says why the kind cannot go through the test.
	Skip string
}

func TestEveryKind(t *testing.T) {
	t.Parallel()
	var recipes map[string]recipe
	text, err := os.ReadFile("testdata/recipes.yaml")
	e2e.Must(t, err, yaml.Unmarshal(text, &recipes))
	kinds := slices.DeleteFunc(apikind.Search(""), func(k *apikind.Kind) bool { return k.Refusal != "" || recipes[k.String()].Skip != "" })
	if !e2e.Long() {
		seed, _ := strconv.ParseUint(os.Getenv("PROVISION_SEED"), 10, 64) // 0 if unset
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
		kinds = kinds[:24]
	}
	// Starting the command costs more than a kind does, so one blueprint has a kind from each of several APIs.
	const batchSize = 12
	var batches [][]*apikind.Kind
	for _, k := range kinds {
		at := slices.IndexFunc(batches, func(batch []*apikind.Kind) bool {
			return len(batch) < batchSize && !slices.ContainsFunc(batch, func(other *apikind.Kind) bool { return other.Document.API == k.Document.API })
		})
		if at < 0 {
			at, batches = len(batches), append(batches, nil)
		}
		batches[at] = append(batches[at], k)
	}
	for _, batch := range batches {
		t.Run(strings.ReplaceAll(batch[0].String(), "/", "."), func(t *testing.T) {
			t.Parallel()
			t.Log(batch)
			sweep(newSite(t, sandbox.Options{}), batch, recipes)
		})
	}
}

// sweep takes kinds through a kill at their creates, an empty plan, an update and an uninstall. A kind's node has the name of its API.
func sweep(s site, kinds []*apikind.Kind, recipes map[string]recipe) {
	nodes := map[string]object{}
	for _, k := range kinds {
		s.addNode(nodes, k.Document.API, k)
		for name, node := range recipes[k.String()].Nodes {
			if name == "it" {
				name = k.Document.API
			}
			nodes[name] = fields.Merge(nodes[name], node)
		}
	}
	theirs := len(s.Cloud.Resources())
	s.set(nodes).killAtCreates(kinds)
	made := len(s.Cloud.Resources())
	if output := s.install().Stderr; len(s.Cloud.Resources()) > made {
		e2e.Says(s.T, output, "cannot be told from others")
		s.deleteOrphans(kinds)
	}
	if now := len(s.Cloud.Resources()); now != made {
		s.T.Fatalf("the cloud had %d objects after the kill, and after the next install has %q", made, e2e.Column(s.Cloud.Resources(), "name"))
	}

	var want []string
	for _, k := range kinds {
		update := recipes[k.String()].Update
		if update == nil {
			update = someUpdate(k)
		}
		if len(update) > 0 {
			nodes[k.Document.API] = fields.Merge(nodes[k.Document.API], object{"body": update})
			want = append(want, strings.TrimPrefix(k.Update.ID, k.Document.API+"."))
		}
	}
	sent := s.Mutations(func() { s.set(nodes).install() })
	if slices.Sort(sent); !slices.Equal(sent, slices.Sorted(slices.Values(want))) {
		s.T.Errorf("the update sent %q, want %q", sent, want)
	}
	s.Run("uninstall")
	if left := s.Cloud.Resources(); len(left) != theirs {
		s.T.Errorf("the uninstall left %s, of which %d are not ours", e2e.Text(left), theirs)
	}
}

// killAtCreates kills an install when each kind's create has taken effect, and none has been answered.
func (s site) killAtCreates(kinds []*apikind.Kind) {
	var holds []*sandbox.Injection
	for _, k := range kinds {
		holds = append(holds, s.Inject("hold-after,n=1,call=^"+regexp.QuoteMeta(k.Insert.ID)+"$"))
	}
	run := s.Start("install", blueprint)
	ctx, cancel := context.WithTimeout(run.Ended, time.Minute) // a create that fails leaves the run waiting for the others
	defer cancel()
	for i, hold := range holds {
		if _, err := hold.Wait(ctx); err != nil {
			s.T.Fatalf("%s was not created:\n%s", kinds[i], run.Printed())
		}
	}
	e2e.Must(s.T, run.Command.Process.Kill())
	run.Wait()
	for _, hold := range holds {
		hold.Drop()
	}
}

// deleteOrphans deletes the objects that the state does not know, of those kinds that can leave one.
func (s site) deleteOrphans(kinds []*apikind.Kind) {
	status := s.Status()
	for _, k := range kinds {
		own := status[slices.IndexFunc(status, func(i e2e.Instance) bool { return i.Node == k.Document.API })].Attributes
		api, ref := generic.API{Kind: k}, gcp.Ref(e2e.Text(own[generic.FullResourceName]))
		for _, live := range s.Cloud.Resources() {
			known := slices.ContainsFunc(status, func(i e2e.Instance) bool { return i.Attributes["resource_id"] == api.Name(live) })
			if k.Tier() == apikind.Unrecognisable && !known && api.Name(live) != "" && strings.HasPrefix(e2e.Text(live["kind"]), k.Document.API+"#") {
				_, _ = e2e.Call(http.DefaultClient, s.Cloud.URL(), "DELETE", served(k.Document.API, k.Prefix+api.Sibling(ref, live).Relative()), nil) // a parent made by hand is no sibling
			}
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
	for n := len(steps); n > 0 && !creatable(k, steps[:min(n+2, len(steps))], n); n-- {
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
		node["parent"] = s.makeByHand(k, strings.Split(madeUp(steps), "/"))
	}
}

// creatable reports whether a parent beyond the first n steps can be created, though it is no kind of ours.
func creatable(k *apikind.Kind, steps []string, n int) bool {
	return n < len(steps) && slices.ContainsFunc(k.Document.Methods(), func(m *apispec.Method) bool {
		return m.Verb() == "create" && apikind.Template(m)+"/*" == k.Prefix+strings.Join(steps, "/")
	})
}

func madeUp(steps []string) string {
	filled := slices.Clone(steps)
	for i, step := range steps {
		if step == "*" {
			filled[i] = cmp.Or(map[string]string{"projects": project, "locations": "us-east1", "regions": "us-east1", "zones": "us-east1-b"}[filled[max(i-1, 0)]], "given")
		}
	}
	return strings.Join(filled, "/")
}

// makeByHand creates the parents that can be created but are no kind of ours, and returns their path.
func (s site) makeByHand(k *apikind.Kind, steps []string) string {
	for n := 2; n <= len(steps); n++ {
		template := strings.Join(strings.Split(k.Parent, "/")[:n], "/")
		for _, m := range k.Document.Methods() {
			if m.Verb() != "create" && m.Verb() != "insert" || apikind.Template(m)+"/*" != k.Prefix+template || steps[n-2] == "projects" {
				continue
			}
			query, body := url.Values{}, object{}
			for name := range m.Query() {
				if strings.HasSuffix(name, "Id") && name != "requestId" {
					query.Set(name, "given")
				}
			}
			for _, name := range []string{"instanceId", "email", "id", "name"} {
				if field := apispec.Fields(m.Request)[name]; len(query)+len(body) == 0 && field.Type == "string" && !field.OutputOnly {
					body[name] = "given"
				}
			}
			named := len(query)+len(body) > 0
			if m.Query()["parent"].Required {
				query.Set("parent", "projects/"+project)
			}
			reply, _ := e2e.Call(http.DefaultClient, s.Cloud.URL(), m.HTTPMethod, served(m.API(), k.Prefix+path.Join(steps[:n-1]...)+"?"+query.Encode()), body) // some always exist
			if name := cmp.Or(fields.String(reply, "metadata.target"), fields.String(reply, "name")); !named && name != "" {
				steps[n-1] = path.Base(name)
			}
		}
	}
	return path.Join(steps...)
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

var bookkeeping = regexp.MustCompile(`^(name|kind|id|uid|etag|parent|selfLink)$|Time$|[fF]ingerprint$|^deletionProtection`)

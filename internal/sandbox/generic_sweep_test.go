package sandbox_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

// methods are those of one collection, by verb. An insert is listed as create.
type methods map[string]*apispec.Method

var pathParameter = regexp.MustCompile(`\{[^}]+\}`)

func shapeOf(m *apispec.Method) string {
	return pathParameter.ReplaceAllString("/"+conform.Path(m), "*")
}

// creatable gives every collection that has create and get, by the shape of its objects' paths.
func creatable() map[string]methods {
	byResource, byShape := map[string]methods{}, map[string]methods{}
	for _, d := range apispec.Documents() {
		for _, m := range d.Methods() {
			key := d.String() + m.Resource()
			if byResource[key] == nil {
				byResource[key] = methods{}
			}
			if !strings.HasPrefix(m.Path, "upload/") {
				byResource[key][strings.Replace(m.Verb(), "insert", "create", 1)] = m
			}
		}
	}
	for _, k := range byResource {
		if k["create"] != nil && k["get"] != nil {
			byShape[shapeOf(k["get"])] = k
		}
	}
	return byShape
}

func TestEveryCollectionHasALifecycle(t *testing.T) {
	t.Parallel()
	all := creatable()
	var served, lacking []string
	for _, shape := range slices.Sorted(maps.Keys(all)) {
		switch k := all[shape]; {
		case k["delete"] == nil:
		case generic.Serves(k["create"]):
			served = append(served, shape)
		case !slices.Contains([]string{"compute", "dns", "storage"}, k["get"].API()):
			lacking = append(lacking, k["create"].ID)
		}
	}
	t.Logf("%d collections are served by shape; %d are not: %s", len(served), len(lacking), lacking)
	if len(lacking) > len(served)/50 {
		t.Errorf("too many collections are not served: %s", lacking)
	}
	if os.Getenv("PROVISION_LONG") == "" {
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(served), func(i, j int) { served[i], served[j] = served[j], served[i] })
		served = served[:60]
	}
	for _, shape := range served {
		t.Run(all[shape]["get"].Document.String()+"/"+all[shape]["get"].Resource(), func(t *testing.T) {
			c := open(t, sandbox.Options{})
			if strings.HasPrefix(shape, "/pubsub/") {
				c.run("PUT " + topics + "/given {}")
			}
			if strings.HasPrefix(shape, "/storage/") {
				c.run("GET /storage/v1/b?project=demo") // A project comes with a bucket.
			}
			sweeper{c, all}.lifecycle(shape)
			checkCorruptedRequests(t, c.Requests())
		})
	}
}

// A fixture is what a kind needs beyond its shape, because the sandbox plays its service's conduct.
type fixture struct {
	id, fields, query string
	location          string
	beforeDelete      string // a custom verb
	deleted           string // FIELD=VALUE, if it can still be read after its delete
}

// fixtures are by schema.
var fixtures = map[string]fixture{
	"cloudresourcemanager.Project":    {id: "one-project", fields: `{"projectId":"one-project"}`, deleted: "lifecycleState=DELETE_REQUESTED"},
	"cloudresourcemanager/v3.Project": {id: "one-project", fields: `{"projectId":"one-project"}`, deleted: "state=DELETE_REQUESTED"},
	"cloudkms.CryptoKey":              {fields: `{"purpose":"ENCRYPT_DECRYPT","destroyScheduledDuration":"0s"}`, query: "skipInitialVersionCreation=true"},
	"cloudkms.CryptoKeyVersion":       {id: "1", beforeDelete: "destroy"},
	"container.Cluster":               {location: "us-east1"},
	"monitoring/v3.UptimeCheckConfig": {fields: `{"timeout":"10s"}`},
	"run/v2.GoogleCloudRunV2Service":  {fields: `{"template":{}}`},
	"secretmanager.Secret":            {fields: `{"replication":{"automatic":{}}}`},
	"iam.Role":                        {deleted: "deleted=true"},
	"iam.ServiceAccount":              {id: "one-account"},
	"pubsub.Subscription":             {fields: `{"topic":"projects/demo/topics/given"}`},
}

type sweeper struct {
	client
	all map[string]methods
}

// do sends a request, and polls its operation if that is a google.longrunning one.
func (s sweeper) do(m *apispec.Method, path string, body map[string]any) reply {
	s.Helper()
	r := s.send(m.HTTPMethod, path, string(mustJSON(body)))
	if apispec.Fields(m.Response)["done"].Type != "" && r.status == http.StatusOK && r.at("done") == "" {
		if r = s.get("/" + m.API() + "/" + m.Document.Version + "/" + r.at("name")); r.at("done") != "true" {
			s.Fatalf("the operation of %s cannot be polled: %v", m.ID, r.body)
		}
	}
	if r.status >= 300 || r.at("error") != "" {
		s.Fatalf("%s %s: %d %v", m.HTTPMethod, path, r.status, r.body)
	}
	return r
}

// wrap gives the body of a request that carries an object.
func wrap(m *apispec.Method, schema string, object map[string]any) map[string]any {
	for name, f := range apispec.Fields(m.Request) {
		if f.Type == schema && m.Request != schema {
			return map[string]any{name: object}
		}
	}
	if m.Request != schema {
		return map[string]any{}
	}
	return object
}

func namedOne(schema string) map[string]any {
	object := map[string]any{}
	for name, f := range apispec.Fields(schema) {
		switch {
		case f.Type == "string" && f.Enum == nil && (name == "name" || f.Required):
			object[name] = "one"
		case f.Type == "integer" && name == "priority":
			object[name] = 7
		case strings.HasSuffix(name, "Reference") && strings.HasPrefix(schema, "bigquery/"):
			object[name] = namedOne(f.Type)
		}
	}
	return object
}

// create makes an object and its parents, and gives its path. It offers the id in every place that might take one.
func (s sweeper) create(shape string) string {
	k, path := s.all[shape], strings.TrimSuffix(shape, "/*")
	for end := len(path); end > 0; end = strings.LastIndex(path[:end], "/") {
		if parent := s.all[path[:end]]; parent != nil && generic.Serves(parent["create"]) {
			path = s.create(path[:end]) + path[end:]
			break
		}
	}
	m, schema, f := k["create"], k["get"].Response, fixtures[k["get"].Response]
	path = strings.NewReplacer("locations/*", "locations/"+cmp.Or(f.location, "demo"), "zones/*", "zones/"+cmp.Or(f.location, "demo"), "*", "demo").Replace(path)
	query, _ := url.ParseQuery(f.query)
	object, one := namedOne(schema), cmp.Or(f.id, "one")
	if f.id != "" {
		object["name"] = one
	}
	maps.Copy(object, decodeAny([]byte(cmp.Or(f.fields, "{}"))).(map[string]any))
	body := wrap(m, schema, object)
	for name, f := range apispec.Fields(m.Request) {
		if m.Request != schema && f.Type == "string" && strings.HasSuffix(name, "Id") {
			body[name] = one
		}
	}
	for name, f := range m.Query() {
		if f.Type == "string" && f.Enum == nil && (f.Required || strings.HasSuffix(name, "Id")) {
			query.Set(name, one)
		}
	}
	target := path
	if m.HTTPMethod == http.MethodPut {
		target += "/one"
	}
	before := s.texts()
	s.do(m, target+"?"+query.Encode(), body)
	// The id is one of the new texts in the cloud's listing.
	for _, id := range slices.Concat([]string{one}, slices.DeleteFunc(s.texts(), func(text string) bool { return slices.Contains(before, text) })) {
		if s.get(path+"/"+url.PathEscape(id)).status == http.StatusOK {
			return path + "/" + id
		}
	}
	s.Fatalf("%s made nothing that can be read: %v", m.ID, s.Resources())
	return ""
}

var lastSegments = regexp.MustCompile(`([-\w@.]+)"?[,}]`)

func (s sweeper) texts() (texts []string) {
	for _, match := range lastSegments.FindAllStringSubmatch(string(mustJSON(s.Resources())), -1) {
		texts = append(texts, match[1])
	}
	return texts
}

func (s sweeper) lifecycle(shape string) {
	k, path := s.all[shape], s.create(shape)
	schema, collection := k["get"].Response, path[:strings.LastIndex(path, "/")]
	id := path[len(collection)+1:]
	at := func(m *apispec.Method) string {
		if suffix, ok := strings.CutPrefix(shapeOf(m), shape); ok {
			return path + suffix + "?"
		}
		return collection + "?name=" + id + "&"
	}
	if m := k["list"]; m != nil && generic.Serves(m) {
		if listed := s.do(m, collection, nil); !strings.Contains(string(mustJSON(listed.body)), id) {
			s.Errorf("the list lacks %s: %v", id, listed.body)
		}
	}
	field := ""
	for _, name := range []string{"description", "displayName"} {
		if f := apispec.Fields(schema)[name]; f.Type == "string" && !f.OutputOnly && !f.Immutable && !f.InputOnly {
			field = cmp.Or(field, name)
		}
	}
	for _, verb := range []string{"patch", "update"} {
		if m := k[verb]; m != nil && generic.Serves(m) && field != "" {
			object := map[string]any{field: verb}
			if schema == "logging/v2.LogMetric" { // Its update takes no mask.
				object["filter"] = "one"
			}
			s.do(m, at(m)+"updateMask="+field, wrap(m, schema, object))
			if got := s.get(path).at(field); got != verb {
				s.Errorf("after %s, %s is %q", m.ID, field, got)
			}
		}
	}
	count, f := len(s.Resources()), fixtures[schema]
	if f.beforeDelete != "" {
		s.run("POST " + path + ":" + f.beforeDelete + " {}")
	}
	s.do(k["delete"], at(k["delete"]), nil)
	if f.deleted != "" {
		s.run("GET " + path + " => " + f.deleted)
	}
	if status := s.get(path).status; status != http.StatusNotFound && f.deleted == "" || len(s.Resources()) != count-1 {
		s.Errorf("after its delete, %s answers %d, and the cloud holds %v", path, status, s.Resources())
	}
}

package generic

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// The verbs of a change, as journals and operations name them.
const (
	verbCreate = "create"
	verbUpdate = "update"
	verbDelete = "delete"
)

// plan checks a request, and gives the work that it asks for. A create is applied at once; the rest waits for perform.
func (c *call) plan() (*core.Work, error) {
	if c.Method == c.create {
		body := c.sentObject(c.Body)
		id, err := c.newID(body)
		if err != nil {
			return nil, err
		}
		return c.insert(id, body)
	}
	r := c.find(c.target())
	switch deletes := c.Method.Verb() == "delete"; {
	case r == nil && c.flag("allowMissing") && deletes:
		return &core.Work{Verb: verbDelete, Target: c.target(), Applied: true}, nil
	case r == nil && (c.flag("allowMissing") || c.conduct().upserts && !deletes):
		return c.insert(strings.ReplaceAll(idOf(c.target()), "%2F", "/"), c.sentObject(c.Body))
	case r == nil:
		return nil, c.missing(c.target())
	case c.checkIdle(r.Path) != nil:
		return nil, c.checkIdle(r.Path)
	case deletes:
		return &core.Work{Verb: verbDelete, Target: r.Path}, cmp.Or(c.checkEtag(r), c.checkChildren(r), c.checkDelete(r))
	}
	body, err := c.updated(r.Path, r.Object())
	return &core.Work{Verb: verbUpdate, Target: r.Path, Input: core.Input{Body: body}}, cmp.Or(c.checkEtag(r), err)
}

// flag reads a boolean from the query or a wrapper.
func (c *call) flag(name string) bool {
	return c.Method.Query()[name].Type != "" && strings.EqualFold(c.Query.Get(name), "true") || c.Method.Request != c.schema && c.Body.Bool(name)
}

// sentObject takes the object out of a request. One that holds none gives those of its fields that the object has too.
func (c *call) sentObject(request object) object {
	if c.Method.Request == c.schema {
		return request.Clone()
	}
	if field := fieldOfType(c.Method.Request, c.schema); field != "" {
		return request.Obj(field).Clone()
	}
	body := request.Clone()
	maps.DeleteFunc(body, func(name string, _ any) bool {
		return fieldAt(c.schema, name).Type != fieldAt(c.Method.Request, name).Type
	})
	return body
}

func (c *call) insert(id string, body object) (*core.Work, error) {
	if err := c.checkParent(true); err != nil {
		return nil, err
	}
	key, err := c.add(c.container(), id, body, "")
	return &core.Work{Verb: verbCreate, Target: key, Applied: true}, cmp.Or(err, c.checkIdle(key))
}

// add checks, completes and stores a new object, and gives its key.
func (c *call) add(container, id string, body object, maker string) (string, error) {
	k, key := c.conduct(), container+"/"+escape(id)
	if k.ids != nil && !k.ids.MatchString(id) {
		return key, invalid("The id '%s' must match %s.", id, k.ids)
	}
	if k.key != nil {
		key = container + "/" + escape(k.key(c, container, id, body))
	}
	if r := c.find(key); r != nil {
		return key, c.taken(r)
	}
	c.normalize(body)
	c.setName(body, key, id)
	c.stampNew(body, key)
	if err := c.complete(key, body, nil); err != nil {
		return key, err
	}
	return key, c.store(key, body, maker)
}

func (c *call) store(key string, body object, maker string) error {
	r := &core.Resource{
		Path: key, Parent: c.listKey(), Body: core.Encode(body), Maker: maker, Uses: c.uses,
		Data: core.Encode(object{"schema": c.schema, "kind": c.kind(c.api)}),
	}
	for _, alias := range append(c.aliases(key, body), key) {
		if c.find(alias) != nil {
			return core.AlreadyExists(nameOf(alias))
		}
		r.Claims = append(r.Claims, core.KeyID+alias)
	}
	for n := 2; n < len(c.pattern)-1; n++ {
		r.Claims = append(r.Claims, keyBelow+ancestor(key, n))
	}
	c.Put(r)
	return nil
}

// lock gives the key of the object whose one operation at a time covers this one.
func (c *call) lock(key string) string {
	if c.lockDepth == 0 || len(segmentsOf(key)) < c.lockDepth {
		return key
	}
	return ancestor(key, c.lockDepth)
}

func (c *call) checkIdle(key string) error {
	if c.running(key) != nil || c.First(keyLocked+c.lock(key)) != "" {
		return Busy(c.api, nameOf(c.lock(key)))
	}
	return nil
}

// checkParent refuses a call below a parent that does not exist, and a new child of one that is coming or going.
func (c *call) checkParent(adding bool) error {
	if c.parent == nil {
		return nil
	}
	key := ancestor(c.container(), len(c.parent.pattern))
	if c.find(key) == nil {
		return (&call{service: c.service, Call: c.Call, collection: c.parent}).missing(key)
	}
	if op := c.running(key); adding && op != nil && op.Work.Verb != verbUpdate {
		return Busy(c.api, nameOf(key))
	}
	return nil
}

// checkChildren lets children go with their parent, unless its delete has a parameter for that and the call omits it.
func (c *call) checkChildren(r *core.Resource) error {
	child, guarded := c.First(keyBelow+r.Path), c.keepsChildren
	for _, param := range []string{"force", "deleteContents"} {
		if c.flag(param) {
			return nil
		}
		guarded = guarded || c.Method.Query()[param].Type != ""
	}
	if child != "" && guarded {
		return failedPrecondition("The resource '%s' has nested resources, such as '%s'.", nameOf(r.Path), nameOf(child))
	}
	return nil
}

var etagFields = []string{"etag", "fingerprint"}

func (c *call) checkEtag(r *core.Resource) error {
	request, _ := core.ParseObject(c.Raw) // Body has lost an etag that is marked as output only.
	sent, stored := c.sentObject(request), r.Object()
	for _, field := range etagFields {
		switch tag := cmp.Or(c.Query.Get(field), sent.Str(field)); {
		case tag == "" || !c.isEtag(field) || tag == stored[field]:
		case !c.proto:
			return core.ConditionNotMet("The %s '%s' is out of date.", field, tag)
		default:
			return core.Errorf(http.StatusConflict, "aborted", "The %s '%s' is out of date: '%s' has changed.", field, tag, nameOf(r.Path))
		}
	}
	return nil
}

// perform carries out planned work.
func (s service) perform(w *core.Work, schema string) error {
	if apply := conducts[schema].apply; apply != nil && w.Failure == nil {
		return apply(s, w)
	}
	return s.apply(w, schema)
}

// apply is perform without a service's conduct.
func (s service) apply(w *core.Work, schema string) error {
	switch r := s.Lookup(w.Target); {
	case w.Failure != nil && r != nil && s.Enabled(KeepFailedCreates):
		body := r.Object()
		setState(schema, body, stateFailed)
		s.Update(w.Target, func(r *core.Resource) { r.Body = core.Encode(body) })
		return w.Failure
	case w.Failure != nil:
		s.remove(w.Target)
		return w.Failure
	case w.Verb == verbDelete:
		s.remove(w.Target)
	case r == nil: // It has gone with its parent.
		return notFound(w.Target)
	case !w.Applied:
		s.Update(w.Target, func(r *core.Resource) { r.Body = core.Encode(w.Body) })
	}
	return nil
}

func (s service) remove(key string) {
	for _, path := range append(s.All(keyBelow+key), key) {
		s.Remove(path)
	}
}

// RemoveBelow deletes what was made below a resource that another service keeps.
func RemoveBelow(cloud *core.Cloud, api, name string) {
	service{Cloud: cloud}.remove(keyPrefix + api + "/" + name)
}

const pageSize = 500

// listKey holds the objects of a collection under all parents.
func (k *collection) listKey() string { return keyPrefix + k.api + ":" + strings.Join(k.pattern, "/") }

// stateFilter is the one filter that lists understand.
var stateFilter = lazy.Compile(`^state[:=]([A-Z_]+)$`)

func (c *call) list() (any, error) {
	state := stateFilter.FindStringSubmatch(c.Query.Get("filter"))
	if fieldAt(c.schema, "state").Enum == nil {
		state = nil
	}
	for _, param := range []string{"filter", "orderBy", "labelSelector", "fieldSelector", "prefix"} {
		if value := c.Query.Get(param); value != "" && (param != "orderBy" || value != "name") && (param != "filter" || state == nil) {
			return nil, core.Unimplemented(c.Method.ID + " with " + param)
		}
	}
	within := segmentsOf(c.container())
	if err := c.checkParent(false); err != nil && !slices.Contains(within, "-") {
		return nil, err
	}
	p, err := c.Pager(pageSize, false)
	if err != nil {
		return nil, err
	}
	answer, field := object{}, c.itemsField(c.Method)
	for r := range c.Under(c.listKey(), p.After) {
		if !startsWith(segmentsOf(r.Path), within, "-") || !c.hasQueriedParent(r) {
			continue
		}
		if listed := c.conduct().listed; listed != nil && !listed(c, r.Object()) || state != nil && c.show(r, c.schema)["state"] != state[1] {
			continue
		}
		if !p.Add(r.Path) {
			break
		}
		answer[field] = append(answer.List(field), c.show(r, apispec.Fields(c.Method.Response)[field].Type[len("[]"):]))
	}
	return p.Finish(answer), nil
}

// hasQueriedParent is for collections whose paths hold no parent, such as tag keys.
func (c *call) hasQueriedParent(r *core.Resource) bool {
	if len(c.pattern) > 2 || c.Query.Get("parent") == "" {
		return true
	}
	parent := r.Object().Str("parent")
	return parent == "" || parent == c.Query.Get("parent")
}

func startsWith(segments, prefix []string, wildcard string) bool {
	return len(prefix) <= len(segments) &&
		slices.EqualFunc(segments[:len(prefix)], prefix, func(have, want string) bool { return have == want || want == wildcard })
}

package compute

import (
	"cmp"
	"maps"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// A pendingResource is a Compute resource being created or changed.
type pendingResource struct {
	*cloud
	target
	kind   *kind
	body   object
	old    object   // nil for a new resource
	stored resource // what save will store; at first, what is stored
}

// find looks a resource up by its path, which may end in a name or an id.
func (c *cloud) find(path string) *resource {
	if r := c.Lookup(path); r != nil {
		return r
	}
	t := parseTarget(path)
	if r := c.Lookup(c.First(core.KeyID + t.name)); r != nil && r.Parent == t.parent() {
		return r
	}
	if t.collection == "images" && t.global() {
		return c.findImage(t, lastSegment(path))
	}
	return nil
}

// read gives the stored body of what a URL names, or nil.
func (c *cloud) read(url string) object {
	if r := c.find(unlink(url)); r != nil {
		return r.Object()
	}
	return nil
}

func (c *cloud) open(path string) (*pendingResource, error) {
	r := c.find(path)
	if r == nil {
		return nil, core.NotFound(path)
	}
	t, body := parseTarget(r.Path), r.Object()
	return &pendingResource{cloud: c, target: t, kind: kinds[t.collection], body: body, old: body.Clone(), stored: *r}, nil
}

// create makes a resource, named by its body, in the target's collection.
func (c *cloud) create(t target, body object, maker string) (*pendingResource, error) {
	t.name = body.Str("name")
	if err := cmp.Or(body.Require("name"), checkName("name", t.name)); err != nil {
		return nil, err
	}
	if c.Lookup(t.path()) != nil {
		return nil, core.AlreadyExists(t.path())
	}
	p := &pendingResource{cloud: c, target: t, kind: kinds[t.collection], body: body, stored: resource{Path: t.path(), Parent: t.parent(), Maker: maker}}
	body.Merge(object{
		"kind": "compute#" + p.kind.name, "id": core.NewID(), "selfLink": link(t.path()), "creationTimestamp": timestamp(time.Now()),
		"params": nil, "region": nil,
	})
	t.setLocation(body)
	body.CopyFrom(nil, p.kind.outputOnly...)
	if p.kind.labels == labelsLater && !c.Enabled(KeepInsertLabels) {
		delete(body, "labels")
	}
	return p, p.save()
}

// change applies an edit to a stored resource.
func (c *cloud) change(path string, edit func(*pendingResource) error) error {
	p, err := c.open(path)
	if err != nil {
		return err
	}
	if err := edit(p); err != nil {
		return err
	}
	return p.save()
}

// save checks, completes and stores the resource.
func (p *pendingResource) save() error {
	k := p.kind
	p.body.Prune()
	p.body.Fill(k.defaults)
	if err := cmp.Or(p.body.Require(k.required...), core.CheckLabels(p.body.Obj("labels")),
		p.body.Check(len(p.body.Str("description")) <= 2048, "description", "Must be at most 2048 characters.")); err != nil {
		return err
	}
	if err := p.resolveAll(); err != nil {
		return err
	}
	if k.prepare != nil {
		if err := k.prepare(p); err != nil {
			return err
		}
	}
	if err := p.store(); err != nil || k.saved == nil {
		return err
	}
	return k.saved(p)
}

// store derives the resource's references, index keys and fingerprints from its body, and stores it.
func (p *pendingResource) store() error {
	k := p.kind
	p.body.Prune()
	p.stored.Uses, p.stored.Claims, p.stored.Usage = p.uses(), []string{core.KeyID + p.body.Str("id")}, map[string]int{}
	if k.quota != "" && (p.stored.Maker == "" || p.collection == "instances") {
		p.use(k.quota, 1)
	}
	if k.index != nil {
		k.index(p)
	}
	if err := p.checkQuotas(); err != nil {
		return err
	}
	if k.labels != noLabels {
		p.body["labelFingerprint"] = fingerprint(p.body["labels"])
	}
	if k.locking != noFingerprint {
		covered := maps.Clone(p.body)
		if delete(covered, "fingerprint"); k.labels == labelsLater { // The Terraform provider sets labels, then patches with the old one.
			covered.CopyFrom(nil, "labels", "labelFingerprint")
		}
		p.body["fingerprint"] = fingerprint(covered)
	}
	p.stored.Body = core.Encode(p.body)
	stored := p.stored
	p.Put(&stored)
	return nil
}

func (p *pendingResource) addKey(key string) { p.stored.Claims = append(p.stored.Claims, key) }

func (p *pendingResource) use(metric string, amount int) {
	p.stored.Usage[metric+" "+p.project+" "+p.region()] += amount
}

func (p *pendingResource) checkQuotas() error {
	for key, amount := range p.stored.Usage {
		metric, _, _ := strings.Cut(key, " ")
		if former := p.Lookup(p.path()); former != nil {
			amount -= former.Usage[key]
		}
		if limit, limited := p.Config.Quotas[metric]; limited && amount > 0 && p.Usage(key)+amount > limit {
			return quotaExceeded(metric, limit, quotaScope(p.path()))
		}
	}
	return nil
}

// destroy deletes a resource that nothing uses, and what it made unless its kind has detached that.
func (c *cloud) destroy(path string) error {
	p, err := c.open(path)
	if err != nil {
		return err
	}
	path = p.path()
	for _, user := range c.Paths(path) {
		if !c.madeBy(user, path) {
			e := inUse(path, user)
			e.Late = p.kind.lateInUse
			return e
		}
	}
	c.Remove(path)
	if p.kind.onDelete != nil {
		if err := p.kind.onDelete(p); err != nil {
			return err
		}
	}
	for _, made := range c.All(core.KeyMade + path) {
		if err := c.destroy(made); err != nil {
			return err
		}
	}
	return nil
}

func (c *cloud) madeBy(path, maker string) bool {
	for r := c.Lookup(path); r != nil; r = c.Lookup(r.Maker) {
		if r.Maker == maker {
			return true
		}
	}
	return false
}

func setLabels(p *pendingResource, request input) error {
	p.body.CopyFrom(request.Body, "labels")
	return checkFingerprint("Labels", request.Body.Str("labelFingerprint"), p.old.Str("labelFingerprint"))
}

// action finds the method that changes a stored resource, or gives nil.
func (k *kind) action(verb string) action {
	switch {
	case k.actions[verb] != nil:
		return k.actions[verb]
	case verb == "setLabels" && k.labels != noLabels:
		return setLabels
	case verb == "patch" || verb == "update":
		return func(p *pendingResource, request input) error { return p.update(request.Body, verb == "update") }
	}
	return nil
}

package lifecycle

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// makeSo is every type's create: it brings the node's objects in line with the
// blueprint, from wherever an earlier run left them.
func makeSo(ctx context.Context, r *Run) error {
	if _, first, found := r.plugin.maker(r.Subject); found && r.Planned() != nil && first.Name != r.call.Operation.Name {
		return nil
	}
	main := r.describe(r.nodeType)
	if err := r.Err(); err != nil {
		return err
	}
	if r.External() {
		return r.useExternal(ctx, main)
	}
	if rec := r.records[mainKey]; rec != nil && rec.Standing != "" && (rec.Standing == external || rec.wanted() != main.ref) {
		return fmt.Errorf("it is recorded as %s, and cannot become %s in place; run `provision install` to replace it", rec.Ref, main.ref)
	}
	var live Object
	if main.body == nil {
		r.keep(&record{key: mainKey, Standing: virtual, Ref: main.ref})
		r.claim(main.ref)
	} else {
		var err error
		live, err = r.converge(ctx, main)
		if err = cmp.Or(err, r.cleanUp(ctx)); err != nil {
			return err
		}
	}
	r.Refresh(live)
	return r.convergeParts(ctx)
}

// cleanUp undoes the preparation for an insert, unless that may still need it.
func (r *Run) cleanUp(ctx context.Context) error {
	if rec := r.records[mainKey]; r.nodeType.CleanUp == nil || rec != nil && rec.Intent != nil {
		return nil
	}
	return r.nodeType.CleanUp(ctx, r)
}

// validateNode is every type's creation_validation. A plan has done its work already.
func validateNode(_ context.Context, r *Run) error {
	if t, operation, found := r.plugin.maker(r.Subject); found && r.Planned() == nil {
		r.use(operation)
		r.describe(t)
	}
	return r.Err()
}

func (r *Run) useExternal(ctx context.Context, main *resource) error {
	rec := &record{key: mainKey, Standing: external, Ref: main.ref, Nested: main.kind.Nested}
	var live Object
	if r.nodeType.exists(main.ref) {
		client, err := r.Client()
		if err != nil {
			return err
		}
		if live, err = r.findExternal(ctx, r.nodeType, client.Get, rec); err != nil {
			return err
		}
		if live == nil {
			return errors.New(notThere(main.ref))
		}
	}
	for key, part := range r.records { // what was ours is released with the object
		if strings.HasPrefix(key, partPrefix) {
			r.forget(part)
		}
	}
	r.keep(rec)
	r.claim("")
	r.Refresh(live)
	return nil
}

// exists reports whether a ref of the type names something in GCP.
func (t *Type) exists(ref gcp.Ref) bool { return ref != "" && !t.Virtual }

// findExternal reads the object at rec.Ref, and points rec at what it found.
// What an indirect ref once led to stays the answer, whatever has appeared since.
func (s *Spec) findExternal(ctx context.Context, t *Type, get getFunc, rec *record) (live Object, err error) {
	asked := rec.Ref
	if !t.Indirect {
		return read(ctx, get, asked, t.Nested)
	}
	client, err := s.place.client() // no list has such a ref, so the cache is of no use
	if known := s.records[mainKey]; err == nil && known != nil && known.Wanted == asked {
		live, err = client.Get(ctx, known.Ref)
	}
	if live == nil && err == nil {
		live, err = client.Get(ctx, asked)
	}
	if found := gcp.ParseRef(fields.String(live, "selfLink")); found != "" && found != asked {
		rec.Ref, rec.Wanted = found, asked
	}
	return live, err
}

func notThere(ref gcp.Ref) string {
	return fmt.Sprintf("use_external_resource is true, but %s does not exist; check its name, project and location", ref)
}

// converge makes or updates one object of ours, and returns it.
func (r *Run) converge(ctx context.Context, want *resource) (Object, error) {
	r.mutex.Lock()
	rec := r.records[want.key]
	r.mutex.Unlock()
	if !rec.made() {
		return r.insert(ctx, want)
	}
	release, err := r.plugin.locks.hold(ctx, string(rec.Ref))
	if err != nil {
		return nil, err
	}
	defer release()
	live, err := r.read(ctx, rec)
	if err != nil {
		return nil, err
	}
	name := label(want.key)
	switch {
	case !rec.is(live) && name == "" && r.Planned() != nil && r.Planned().Action == plugin.ActionUpdate:
		return nil, fmt.Errorf("%s was deleted after the plan was made; run again", rec.Ref)
	case !rec.is(live):
		return r.insert(ctx, want)
	case name != "" && want.mustReplace(rec, live) && r.allows(name):
		if err := r.delete(ctx, rec, want.kind); err != nil {
			return nil, err
		}
		return r.insert(ctx, want)
	}
	return r.update(ctx, want, rec, live)
}

func (want *resource) mustReplace(rec *record, live Object) bool {
	return rec.wanted() != want.ref || slices.ContainsFunc(want.compare(rec, live, nil), func(s step) bool { return s.update == nil })
}

func (r *Run) insert(ctx context.Context, want *resource) (Object, error) {
	rec := r.recordFor(want, unusedRef(want.ref, r.Generation, r.Retired))
	release, err := r.plugin.locks.hold(ctx, rec.Locks...)
	if err != nil {
		return nil, err
	}
	defer release()
	next, body := intent{Purpose: inserting}, fields.Clone(want.body)
	if want.key == mainKey && len(r.folded) > 0 {
		body = fields.Merge(body, r.folded)
	}
	if !want.kind.Keyed {
		next.Nonce = strings.ToLower(rand.Text()[:16])
		body["name"], body["description"] = rec.Ref.Name(), marked(fields.String(body, "description"), next.Nonce)
	} else if !r.plugin.absences.take(rec.Ref) {
		// With no room for a nonce, only having been absent makes it ours later.
		if live, err := r.read(ctx, rec); err != nil {
			return nil, err
		} else if live != nil {
			return nil, errors.New(clash(rec.Ref, live, body))
		}
	}
	next.Request = gcp.Request{Method: http.MethodPost, Path: rec.Ref.Siblings(), Body: body}
	if want.kind.Insert != nil {
		next.Request = want.kind.Insert(rec.Ref, body)
	}
	if want.kind.Prepare != nil {
		if err := want.kind.Prepare(ctx, r); err != nil {
			return nil, err
		}
	}
	r.Host.Progress("creating " + rec.Ref.Name())
	live, err := r.send(ctx, rec, next)
	if err != nil || live["labels"] != nil || fields.IsZero(body["labels"]) {
		return live, err
	}
	// Addresses and forwarding rules accept labels in an insert, and drop them.
	return r.edit(ctx, rec, live, func(live Object) ([]gcp.Request, intent) {
		labels := Object{"labels": body["labels"], "labelFingerprint": live["labelFingerprint"]}
		return []gcp.Request{Post(rec.Ref, "setLabels", labels)}, intent{Body: want.body, Paths: []string{"labels"}}
	})
}

func (r *Run) convergeParts(ctx context.Context) error {
	stale := r.staleParts()
	failures := make([]error, len(r.parts))
	var parts sync.WaitGroup
	for i, part := range r.parts {
		parts.Go(func() { _, failures[i] = r.converge(ctx, part) })
	}
	parts.Wait()
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	return r.deleteParts(ctx, slices.DeleteFunc(stale, func(rec *record) bool { return !r.allows(label(rec.key)) }))
}

// staleParts returns the recorded parts that the spec does not list.
func (s *Spec) staleParts() []*record {
	var stale []*record
	for _, key := range fields.Keys(s.OwnMemo()) {
		wanted := slices.ContainsFunc(s.parts, func(part *resource) bool { return part.key == key })
		if rec := s.records[key]; label(key) != "" && rec.made() && !wanted {
			stale = append(stale, rec)
		}
	}
	return stale
}

// ReadParts returns the node's parts that exist, in the order of their names.
func (r *Run) ReadParts(ctx context.Context) ([]any, error) {
	objects := []any{}
	for _, rec := range r.staleParts() {
		live, err := r.read(ctx, rec)
		if err != nil {
			return nil, err
		}
		if rec.is(live) {
			objects = append(objects, live)
		}
	}
	return objects, nil
}

const loosePrefix = "loose:"

// MakeLoose makes an object that is ours but outlasts the node, such as a
// backup. It does nothing if the object is already there.
func (r *Run) MakeLoose(ctx context.Context, kind *Kind, ref gcp.Ref, body any) error {
	want := &resource{key: loosePrefix + string(ref), kind: kind, ref: ref, body: r.compose(body, kind, "additional_settings")}
	if err := r.Err(); err != nil {
		return err
	}
	_, err := r.converge(ctx, want)
	return err
}

// DeleteLoose deletes what [Run.MakeLoose] made.
func (r *Run) DeleteLoose(ctx context.Context, ref gcp.Ref) error {
	if err := r.Err(); err != nil {
		return err
	}
	if rec := r.records[loosePrefix+string(ref)]; rec.made() {
		return r.delete(ctx, rec, &Kind{})
	}
	live, err := r.read(ctx, &record{Ref: ref})
	if live != nil {
		return fmt.Errorf("%s was not made by this node, so it is left alone; delete it by hand", ref)
	}
	return err
}

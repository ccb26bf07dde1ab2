package compute

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// update serves patch and update.
func (p *pendingResource) update(request object, whole bool) error {
	if p.kind.locking == fingerprintRequired || p.kind.locking == fingerprintOptional && request.Str("fingerprint") != "" {
		if err := checkFingerprint("Resource", request.Str("fingerprint"), p.old.Str("fingerprint")); err != nil {
			return err
		}
	}
	fixed := p.kind.fixedFields()
	if whole {
		for name := range p.body {
			if !apispec.Fields(p.kind.schema())[name].OutputOnly && !slices.Contains(fixed, name) {
				delete(p.body, name)
			}
		}
	}
	p.body.Merge(request)
	p.body.CopyFrom(p.old, "kind", "id", "selfLink", "creationTimestamp", "region", "params")
	p.body.CopyFrom(p.old, slices.Concat(p.kind.outputOnly, p.kind.ownMethod)...)
	if p.kind.labels == labelsLater {
		p.body.CopyFrom(p.old, "labels")
	}
	p.body.Prune()
	if err := p.resolveAll(); err != nil {
		return err
	}
	return p.unchanged(fixed...)
}

func (p *pendingResource) unchanged(fields ...string) error {
	for _, field := range fields {
		now, before := p.body.Get(field), p.old.Get(field)
		if !core.Equal(now, before) && (before != nil || now != "" && now != false) {
			return core.Invalid(field, now, "The field cannot be changed.")
		}
	}
	return nil
}

// changed tells whether any of the fields differs from what is stored. In a new resource, all that is set does.
func (p *pendingResource) changed(fields ...string) bool { return p.unchanged(fields...) != nil }

// fixedFields lists what patch and update refuse to change.
func (k *kind) fixedFields() []string {
	fixed := append([]string{"name"}, k.immutable...)
	if k.patchable == nil {
		return fixed
	}
	for _, name := range slices.Sorted(maps.Keys(apispec.Fields(k.schema()))) {
		if !slices.Contains(k.patchable, name) && name != "fingerprint" && name != "labelFingerprint" {
			fixed = append(fixed, name)
		}
	}
	return fixed
}

var snakePattern = regexp.MustCompile(`_[a-z]`)

// maskOf gives the fields that a request's paths and updateMask name, as JSON spells them.
func maskOf(request input) []string {
	mask := strings.Join(slices.Concat(request.Query["paths"], request.Query["updateMask"]), ",")
	mask = snakePattern.ReplaceAllStringFunc(mask, func(match string) string { return strings.ToUpper(match[1:]) })
	return strings.FieldsFunc(mask, func(r rune) bool { return r == ',' })
}

// clearMasked removes the fields that the mask names, so that a merge leaves only what the request has for them.
func clearMasked(body object, request input) {
	for _, field := range maskOf(request) {
		if i := strings.LastIndex(field, "."); i >= 0 {
			delete(body.Obj(field[:i]), field[i+1:])
		} else {
			delete(body, field)
		}
	}
}

// maskedPatch serves a patch whose updateMask clears fields.
func maskedPatch(p *pendingResource, request input) error {
	clearMasked(p.body, request)
	return p.update(request.Body, false)
}

// addsAndRemoves tells whether a list both gains and loses items, which GCP refuses for some lists.
func addsAndRemoves(before, after []object, fields ...string) bool {
	gains := func(from, to []object) bool {
		return slices.ContainsFunc(to, func(a object) bool {
			return !slices.ContainsFunc(from, func(b object) bool {
				return !slices.ContainsFunc(fields, func(field string) bool { return a.Str(field) != b.Str(field) })
			})
		})
	}
	return gains(before, after) && gains(after, before)
}

// checkOnly tells whether the changed resource could be stored, and forgets the change.
func (p *pendingResource) checkOnly() error {
	trial := *p
	p.body = p.old.Clone()
	return p.DryRun(trial.save)
}

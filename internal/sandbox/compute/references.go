package compute

import (
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// resolveAll turns every reference into a full URL, and checks those that are new.
func (p *pendingResource) resolveAll() (err error) {
	for _, r := range p.kind.refs {
		known := map[string]bool{}
		p.old.Rewrite(r.field, func(url string) string {
			known[url] = true
			return url
		})
		p.body.Rewrite(r.field, func(url string) string {
			if known[url] || err != nil || r.isForeign(url) {
				return url
			}
			var full string
			if full, err = p.resolve(r, url); r.asSent {
				return url
			}
			return full
		})
	}
	return err
}

// resolve gives the full URL of a resource that exists and is ready for use.
func (p *pendingResource) resolve(r ref, reference string) (string, error) {
	path, ok := referencePath(p.project, reference)
	t := parseTarget(path)
	switch {
	case !ok:
		return "", core.Invalid(r.field, reference, "The URL is malformed.")
	case !slices.Contains(strings.Fields(r.to), t.collection):
		return "", core.Invalid(r.field, reference, "Unexpected resource collection '"+t.collection+"'.")
	case kinds[t.collection] == nil:
		return "", core.Unimplemented(t.collection)
	case r.local && t.scope != p.scope:
		return "", core.Invalid(r.field, reference, "It must be in the same scope, "+p.scope+".")
	case r.nearby && t.region() != p.region():
		return "", core.Invalid(r.field, reference, "It must be in the same region, "+p.region()+".")
	}
	if err := p.EnsureProject(t.project); err != nil {
		return "", err
	}
	found := p.find(path)
	switch {
	case found == nil:
		return "", core.NotFound(path)
	case p.Creating(found.Path), p.First(keyDeleting+found.Path) != "":
		return "", core.NotReady(found.Path)
	}
	return link(found.Path), nil
}

// pathOf reads a reference that has been resolved.
func (p *pendingResource) pathOf(reference string) string {
	if path, isFull := strings.CutPrefix(reference, linkPrefix); isFull {
		return path
	}
	path, _ := referencePath(p.project, reference)
	return path
}

func (p *pendingResource) uses() []string {
	var paths []string
	for _, r := range p.kind.refs {
		if !r.weak {
			p.body.Rewrite(r.field, func(url string) string {
				if !r.isForeign(url) {
					paths = append(paths, p.pathOf(url))
				}
				return url
			})
		}
	}
	return paths
}

func (r ref) isForeign(value string) bool { return r.foreign != nil && r.foreign.MatchString(value) }

// linkList gives the actions that add URLs to a list and remove them. urls reads them from the request.
func linkList(r ref, urls func(request object) []string) (add, remove action) {
	change := func(adding bool) action {
		return func(p *pendingResource, request input) error {
			for _, url := range urls(request.Body) {
				path, _ := referencePath(p.project, url)
				list := p.body.Strings(r.field)
				switch i := slices.Index(list, link(path)); {
				case adding && i >= 0:
					return core.Invalid(r.field, url, "It is already attached.")
				case adding:
					full, err := p.resolve(r, url)
					if err != nil {
						return err
					}
					list = append(list, full)
				case i < 0:
					return core.Invalid(r.field, url, "It is not attached.")
				default:
					list = slices.Delete(list, i, i+1)
				}
				p.body[r.field] = core.AsList(list)
			}
			return request.Body.Require(r.field)
		}
	}
	return change(true), change(false)
}

package compute

import (
	"path"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// Links name this host whatever the endpoint, as GCP's do.
const linkPrefix = "https://www.googleapis.com/compute/v1/"

var (
	referencePattern = lazy.Compile(`^(?:https?://[^/]+/compute/\w+/|/)?(?:projects/)?(?:([^/]+)/)??((?:global|regions/[^/]+|zones/[^/]+)/\w+/(?:family/)?[^/]+)$`)
)

// A target is a position in Compute's tree: projects/PROJECT/SCOPE/COLLECTION/NAME.
type target struct {
	project    string
	scope      string // global, regions/REGION, zones/ZONE or aggregated
	collection string
	name       string
}

func parseTarget(p string) target {
	parts := append(strings.Split(p, "/"), "", "", "", "")[1:]
	if parts[1] == "regions" || parts[1] == "zones" {
		return target{parts[0], parts[1] + "/" + parts[2], parts[3], parts[4]}
	}
	return target{parts[0], parts[1], parts[2], parts[3]}
}

func (t target) scopePath() string { return "projects/" + t.project + "/" + t.scope }
func (t target) parent() string    { return t.scopePath() + "/" + t.collection }
func (t target) path() string      { return t.parent() + "/" + t.name }
func (t target) global() bool      { return t.scope == "global" }

func (t target) zone() string {
	if zone, ok := strings.CutPrefix(t.scope, "zones/"); ok {
		return zone
	}
	return ""
}

// region is empty for what is global.
func (t target) region() string {
	if zone := t.zone(); zone != "" {
		return zone[:max(0, strings.LastIndex(zone, "-"))]
	}
	if region, ok := strings.CutPrefix(t.scope, "regions/"); ok {
		return region
	}
	return ""
}

// place names the zone or region in a message.
func (t target) place() string { return strings.Replace(t.scope, "s/", " '", 1) + "'" }

func (t target) sibling(collection, name string) target {
	return target{t.project, t.scope, collection, name}
}

// setLocation adds the zone or region field.
func (t target) setLocation(body object) {
	if t.zone() != "" {
		body["zone"] = link(t.scopePath())
	} else if !t.global() {
		body["region"] = link(t.scopePath())
	}
}

// referencePath turns a full or partial URL into a path. A bare name is not a reference.
func referencePath(project, reference string) (string, bool) {
	match := referencePattern.FindStringSubmatch(reference)
	if match == nil {
		return "", false
	}
	if match[1] != "" {
		project = match[1]
	}
	if _, family, isView := strings.Cut(match[2], "/imageFamilyViews/"); isView {
		match[2] = "global/images/family/" + family
	}
	return "projects/" + project + "/" + match[2], true
}

func link(p string) string          { return linkPrefix + p }
func unlink(url string) string      { return strings.TrimPrefix(url, linkPrefix) }
func linked(url string) target      { return parseTarget(unlink(url)) }
func collectionOf(p string) string  { return parseTarget(p).collection }
func lastSegment(url string) string { return path.Base(url) }

func links(paths []string) []any {
	urls := make([]any, len(paths))
	for i, p := range paths {
		urls[i] = link(p)
	}
	return urls
}

func quotaScope(p string) string {
	if region := parseTarget(p).region(); region != "" {
		return "in region " + region
	}
	return "globally"
}

package sandbox

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/compute"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/generic"
)

// A path, in this file and for copies and stand-ins, is the escaped path of a sandbox's URL, and may have a query.

// Match gives the method at a path, or nil, and the values of its parameters.
func Match(httpMethod, path string) (*apispec.Method, map[string]string) {
	address, err := url.Parse(path)
	if err != nil {
		return nil, nil
	}
	return conform.Match(httpMethod, asV1(address))
}

// ProjectIn gives the id or number of the project that a path names, or "".
func ProjectIn(path string) string {
	_, rest, _ := strings.Cut(path, "/projects/")
	if strings.HasPrefix(path, "/storage/") || strings.HasPrefix(rest, "-/") {
		return ""
	}
	rest, _, _ = strings.Cut(rest, "?")
	project, _, _ := strings.Cut(rest, "/")
	return customVerb.ReplaceAllString(project, "")
}

// customVerb leaves alone the colon in a project's id such as example.com:shop.
var customVerb = lazy.Compile(`:([a-z]+[A-Z][A-Za-z]*|access|enable|disable|undelete|move|publish|pull|acknowledge|destroy|restore)$`)

// providedParents are the collections along a path that no client makes.
var providedParents = []string{"projects", "locations", "zones", "regions", "folders", "organizations"}

// ObjectsAlong gives the paths of the objects that a path names or leads through, the outermost first.
func ObjectsAlong(path string) (objects []string) {
	path, _, _ = strings.Cut(strings.TrimPrefix(path, "/upload"), "?")
	if m, _ := Match(http.MethodGet, path); m == nil || m.Verb() != "get" || strings.Contains(m.Path, ":") || !strings.HasPrefix(path, "/storage/") {
		path = customVerb.ReplaceAllString(path, "")
	}
	segments := strings.Split(path, "/")
	for n := 4; n <= len(segments); n++ {
		prefix := strings.Join(segments[:n], "/")
		m, _ := Match(http.MethodGet, prefix)
		switch {
		case m == nil || m.Verb() != "get" && m.Verb() != "getFromFamily" || segments[n-1] == "-" || strings.HasSuffix(prefix, "/images/family"):
		case m.API() == "cloudresourcemanager" && n == len(segments), !slices.Contains(providedParents, segments[n-2]):
			objects = append(objects, prefix)
		}
	}
	return objects
}

var (
	computeReference = lazy.Compile(`^(?:https://[^/]+/compute/\w+/|/)?(?:projects/([^/]+)/)?((?:global|regions/[^/]+|zones/[^/]+)/\w+/(?:family/)?[^/]+)$`)
	namedReference   = lazy.Compile(`^(?:projects|organizations)/[^/]+/(topics|secrets|roles)/[^/]+$`)
	objectReference  = lazy.Compile(`^https://storage\.googleapis\.com/([^/]+)/(.+)$`)
	referenceAPIs    = map[string]string{"topics": "pubsub", "secrets": "secretmanager", "roles": "iam"}
	// freeFields hold an object's own name, or what is not looked for.
	freeFields = []string{"selfLink", "selfLinkWithId", "description", "labels", "metadata", "annotations"}
)

// References gives the paths of the objects that the sandbox looks for when it is sent a body at a path. Networks come before subnetworks.
func References(path string, body map[string]any) (paths []string) {
	project := ProjectIn(path)
	var visit func(field string, value any)
	visit = func(field string, value any) {
		if text, isText := value.(string); isText {
			paths = append(paths, referenceIn(path, project, field, text))
		}
		items, _ := value.([]any)
		for _, item := range items {
			visit(field, item)
		}
		for name, member := range core.AsObject(value) {
			if !slices.Contains(freeFields, name) && (name != "name" || field == "subnetworks") {
				visit(name, member)
			}
		}
	}
	visit("", body)
	if strings.HasPrefix(path, "/container/") && body["cluster"] != nil {
		paths = append(paths, referenceIn(path, project, "network", cmp.Or(core.Object(body).Str("cluster.network"), "default")))
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

var clusterRegion = lazy.Compile(`^/container/.*/locations/([a-z]+-[a-z]+\d+)`)

func referenceIn(path, project, field, text string) string {
	switch region := clusterRegion.FindStringSubmatch(path); {
	case strings.Contains(text, "/"):
	case region != nil && field == "network":
		text = "global/networks/" + text
	case region != nil && field == "subnetwork":
		text = "regions/" + region[1] + "/subnetworks/" + text
	case strings.HasPrefix(path, "/run/") && field == "secret":
		text = "projects/" + project + "/secrets/" + text
	}
	email, isAccount := strings.CutPrefix(text, "serviceAccount:")
	if match := computeReference.FindStringSubmatch(text); match != nil {
		if name := "projects/" + cmp.Or(match[1], project) + "/" + match[2]; compute.Keeps(name) && !strings.HasSuffix(name, "-tp/global/networks/servicenetworking") {
			return escaped("/compute/v1/" + name)
		}
	} else if match := namedReference.FindStringSubmatch(text); match != nil {
		return escaped("/" + referenceAPIs[match[1]] + "/v1/" + text)
	} else if match := objectReference.FindStringSubmatch(text); match != nil && field == "source" {
		return "/storage/v1/b/" + url.PathEscape(match[1]) + "/o/" + url.PathEscape(match[2])
	} else if name := generic.AccountName(email); isAccount && field == "members" && name != "" {
		return escaped("/iam/v1/" + name)
	}
	return ""
}

func escaped(path string) string { return (&url.URL{Path: path}).EscapedPath() }

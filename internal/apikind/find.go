package apikind

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/spelling"
)

var byDocument sync.Map // *apispec.Document to func() []*Kind

// In returns the kinds of a document, in order.
func In(d *apispec.Document) []*Kind {
	kinds, _ := byDocument.LoadOrStore(d, sync.OnceValue(func() (kinds []*Kind) {
		collections := map[string]map[string]*apispec.Method{}
		for _, m := range slices.Backward(d.Methods()) { // a method's own path comes before that of its upload
			if collections[m.Resource()] == nil {
				collections[m.Resource()] = map[string]*apispec.Method{}
			}
			collections[m.Resource()][m.Verb()] = m
		}
		for _, name := range slices.Sorted(maps.Keys(collections)) {
			if k := classify(collections[name]); k != nil {
				kinds = append(kinds, k)
			}
		}
		return kinds
	}))
	return kinds.(func() []*Kind)()
}

// OfAPI returns the kinds of all the versions of an API.
func OfAPI(api string) (kinds []*Kind) {
	for _, d := range apispec.Versions(api) {
		kinds = append(kinds, In(d)...)
	}
	return kinds
}

// Search returns the kinds whose names hold a word, in any case. It reads the whole table.
func Search(word string) (kinds []*Kind) {
	for _, d := range apispec.Documents() {
		for _, k := range In(d) {
			if strings.Contains(strings.ToLower(k.String()), strings.ToLower(word)) {
				kinds = append(kinds, k)
			}
		}
	}
	return kinds
}

// Find reads API/VERSION/COLLECTION. The version and the start of the collection may be
// left out, if that leaves one kind that is supported. The result may be one that is not.
func Find(name string) (*Kind, error) {
	api, rest, _ := strings.Cut(name, "/")
	version, collection, versioned := strings.Cut(rest, "/")
	if !versioned {
		version, collection = "", rest
	}
	all := OfAPI(api)
	if len(all) == 0 {
		return nil, fmt.Errorf("no kind is in an API called %q%s; a kind looks like redis/v1/projects.locations.instances, and `provision types --kinds WORD` searches them",
			api, spelling.Suggest(api, apispec.APIs()))
	}
	var matches, supported []*Kind
	for _, k := range all {
		if k.String() == name {
			return k, nil
		}
		if (!versioned || version == k.Document.Version) && strings.HasSuffix("."+k.Collection, "."+collection) {
			if matches = append(matches, k); k.Refusal == "" {
				supported = append(supported, k)
			}
		}
	}
	switch {
	case len(supported) > 1:
		return nil, fmt.Errorf("%s is ambiguous; write %s", name, strings.Join(names(supported), " or "))
	case len(matches) > 0:
		return append(supported, matches...)[0], nil
	}
	return nil, fmt.Errorf("%s is not a kind that can be created, read and deleted%s; `provision types --kinds %s/` lists those that are", name, nearest(name, collection, all), api)
}

func names(kinds []*Kind) (names []string) {
	for _, k := range kinds {
		names = append(names, k.String())
	}
	return names
}

func nearest(name, collection string, kinds []*Kind) string {
	if offer := spelling.Suggest(name, names(kinds)); offer != "" {
		return offer
	}
	for _, k := range kinds {
		if last := collection[strings.LastIndex(collection, ".")+1:]; last == k.Segment || spelling.Nearest(last, []string{k.Segment}) != "" {
			return spelling.Offer(k.String())
		}
	}
	return ""
}

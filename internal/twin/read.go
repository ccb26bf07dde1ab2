package twin

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// Paths are those of a sandbox's URLs, such as /pubsub/v1/projects/p/topics/t.

type object = core.Object

// maxItems bounds what is copied of one list, such as a bucket's objects.
const maxItems = 50_000

// reader reads the original with one set of credentials.
type reader struct {
	*Twin
	client  *gcp.Client
	answers once[object]
	lists   once[struct{}]
}

// read sends one read. The query in path is the API's own.
func (r *reader) read(httpMethod, path string, query map[string]string, body object) (object, error) {
	m, _ := sandbox.Match(httpMethod, path)
	if m == nil {
		return nil, fmt.Errorf("the API has no method at %s %s", httpMethod, path)
	}
	if !strings.HasPrefix(m.Path, m.API()+"/") {
		path = strings.TrimPrefix(path, "/"+m.API())
	}
	answer, err := r.client.Send(r.ctx, gcp.Request{Method: httpMethod, Path: "//" + m.API() + ".googleapis.com" + path, Query: query, Body: body})
	if answer == nil && err == nil {
		answer = object{}
	}
	return answer, err
}

// copyAnswer reads an object or a policy, once, and plants it. It is nil if the original has none.
func (r *reader) copyAnswer(httpMethod, path string, body object) (object, error) {
	return r.answers.do(path, func() (object, error) {
		answer, err := r.read(httpMethod, path, nil, body)
		if errors.Is(err, gcp.ErrNotFound) {
			return nil, nil
		} else if err == nil {
			r.plant(httpMethod, path, answer)
		}
		return answer, err
	})
}

func (r *reader) plant(httpMethod, path string, items ...object) {
	for _, item := range items {
		if err := r.copy.Plant(httpMethod, path, item); err != nil {
			r.notes.gap(path, "the sandbox cannot hold it: "+err.Error())
		}
	}
}

var errTooMany = fmt.Errorf("only the first %d were copied", maxItems)

// readList reads every page. It returns what it has read even beside an error.
func (r *reader) readList(httpMethod, path string) (items []object, err error) {
	m, _ := sandbox.Match(httpMethod, path)
	for query := map[string]string{}; len(items) < maxItems; {
		page, err := r.read(httpMethod, path, query, nil)
		if err != nil {
			return items, err
		}
		items = append(items, itemsIn(m, page)...)
		for _, field := range []string{"unreachable", "unreachables", "missingZones"} {
			if places := page.Strings(field); len(places) > 0 {
				r.notes.gap(path, "GCP could not reach "+strings.Join(places, ", "))
			}
		}
		if query["pageToken"] = page.Str("nextPageToken"); query["pageToken"] == "" {
			return items, nil
		}
	}
	return items, errTooMany
}

// itemsIn finds the objects in a page. An aggregated list has them by scope.
func itemsIn(m *apispec.Method, page object) (items []object) {
	for _, name := range slices.Sorted(maps.Keys(page)) {
		if m.Verb() == "aggregatedList" && name == "items" {
			for _, scope := range page.Obj(name) {
				items = append(items, itemsIn(m, core.AsObject(scope))...)
			}
		} else if name != "warnings" {
			items = append(items, slices.DeleteFunc(page.Objects(name), func(item object) bool { return item == nil })...)
		}
	}
	return items
}

// copyList reads a list, once, and plants its items. One whose parent is missing is empty.
func (r *reader) copyList(httpMethod, list string) error {
	_, err := r.lists.do(list, func() (struct{}, error) {
		if r.lacksNetworkOf(list) {
			return struct{}{}, nil
		}
		items, err := r.readList(httpMethod, list)
		if r.plant(httpMethod, list, items...); err == nil && path.Base(list) == "rrsets" {
			r.notes.set(listed, list)
		} else if errors.Is(err, errTooMany) {
			r.notes.gap(list, err.Error())
		} else if !errors.Is(err, gcp.ErrNotFound) {
			return struct{}{}, err
		}
		return struct{}{}, nil
	})
	return err
}

// lacksNetworkOf reports a list of connections whose network is only in the twin. The original would refuse it.
func (r *reader) lacksNetworkOf(list string) bool {
	address, err := url.Parse(list)
	if err != nil || apiOf(list) != "servicenetworking" {
		return false
	}
	network := address.Query().Get("network")
	found, err := r.copyAnswer(http.MethodGet, computeRoot+"projects/"+r.projectIn("/"+network)+"/global/networks/"+path.Base(network), nil)
	return found == nil && err == nil
}

// copyAlso copies a list that no request asked for. An API that is disabled has nothing to copy.
func (r *reader) copyAlso(list string) {
	if err := r.copyList(http.MethodGet, list); err != nil && !errors.Is(err, gcp.ErrDisabled) {
		r.missed(list, err)
	}
}

func (r *reader) missed(path string, err error) {
	if r.ctx.Err() == nil {
		r.notes.gap(path, err.Error())
	}
}

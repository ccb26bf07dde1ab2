//go:build linux

package reliability

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// A wire lies between the plugin and the sandbox. It names each mutation by what
// it does and to what, which unlike its place in line is the same in every run.
type wire struct {
	cloud http.Handler

	mutex  sync.Mutex
	counts map[string]int
	names  []string
	// intercept, if set, sees each mutation first, and may keep it from the sandbox.
	intercept func(*mutation) (passOn bool)
}

// A mutation is a request that can be delivered whenever a test likes.
type mutation struct {
	// names has one entry, but for a DNS change, which has one for each record set.
	names   []string
	request *http.Request
	body    []byte
}

var reading = regexp.MustCompile(`/(wait|listInstances|listManagedInstances|listNetworkEndpoints|getHealth)$|^/token$|:getIamPolicy$|^/sandbox/`)

func (w *wire) wrap(cloud http.Handler) http.Handler {
	w.cloud = cloud
	return http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if request.Method != http.MethodGet && !reading.MatchString(request.URL.Path) {
			body, err := io.ReadAll(request.Body)
			if err != nil {
				panic(http.ErrAbortHandler)
			}
			m := &mutation{request: request, body: body}
			if intercept := w.note(m); intercept != nil && !intercept(m) {
				panic(http.ErrAbortHandler)
			}
			request.Body = io.NopCloser(bytes.NewReader(body))
		}
		cloud.ServeHTTP(reply, request)
	})
}

func (w *wire) note(m *mutation) func(*mutation) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, subject := range m.subjects() {
		if w.counts == nil {
			w.counts = map[string]int{}
		}
		w.counts[subject]++
		m.names = append(m.names, fmt.Sprintf("%s %d", subject, w.counts[subject]))
	}
	w.names = append(w.names, m.names...)
	return w.intercept
}

// reset starts counting afresh, with an interceptor or nil, and returns the names so far.
func (w *wire) reset(intercept func(*mutation) bool) []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	names := w.names
	w.counts, w.names, w.intercept = nil, nil, intercept
	return slices.Sorted(slices.Values(names))
}

// deliver applies a mutation, and tells nobody the answer.
func (w *wire) deliver(m *mutation) {
	request := m.request.Clone(context.Background())
	request.Body = io.NopCloser(bytes.NewReader(m.body))
	w.cloud.ServeHTTP(httptest.NewRecorder(), request)
}

var (
	placeInPath = regexp.MustCompile(`^/\w+/v\d/(projects/[^/]+/)?`)
	// chosenID is the end of a name that the server chose.
	chosenID = regexp.MustCompile(`\d{15,}`)
)

func (m *mutation) subjects() []string {
	call := m.request.Method + " " + strings.ReplaceAll(placeInPath.ReplaceAllString(m.request.URL.Path, ""), "/", ".")
	var body e2e.Object
	_ = json.Unmarshal(m.body, &body) // an upload is no JSON, and a delete has no body
	var subjects []string
	for _, side := range []string{"additions", "deletions"} {
		sets, _ := body[side].([]any)
		for _, set := range sets {
			subjects = append(subjects, fmt.Sprint(call, " ", e2e.At(set, "name")))
		}
	}
	if name, named := body["name"].(string); named {
		call += " " + name
	}
	if subjects == nil {
		return []string{chosenID.ReplaceAllString(call, "ID")}
	}
	return slices.Compact(slices.Sorted(slices.Values(subjects)))
}

// repeats reports whether the mutation does to some object what an earlier one did.
func (m *mutation) repeats(earlier *mutation) bool {
	return slices.ContainsFunc(m.subjects(), func(subject string) bool { return slices.Contains(earlier.subjects(), subject) })
}

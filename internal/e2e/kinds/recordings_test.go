package kinds

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/apikind"
	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/generic"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/replay"
)

// A life is what a recording shows of one object, from its create to its next change.
type life struct {
	kind      *apikind.Kind
	parent    string
	name, id  string // the name that was asked for, if any, and the one that it got
	sent      object
	readBacks []object
	over      bool

	mutex sync.Mutex
	mark  any // what our create held in the kind's place for a mark
	shown object
}

// TestRecordedReadBacksPlanNoChange has no sandbox between the plugin and what GCP really answered.
func TestRecordedReadBacksPlanNoChange(t *testing.T) {
	dir := os.Getenv("PROVISION_SERVICE_RECORDINGS")
	if dir == "" {
		t.Skip("PROVISION_SERVICE_RECORDINGS is not set")
	}
	t.Parallel()
	files, _ := filepath.Glob(filepath.Join(dir, "*.log"))
	cassettes, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	var objects, readBacks int
	for _, file := range append(files, cassettes...) {
		exchanges, err := replay.Read(file)
		e2e.Must(t, err)
		for _, l := range livesIn(exchanges) {
			objects, readBacks = objects+1, readBacks+len(l.readBacks)
			t.Run(filepath.Base(file)+"/"+l.kind.Segment, func(t *testing.T) {
				t.Parallel()
				s := newSite(t, sandbox.Options{Wrap: func(http.Handler) http.Handler { return l }})
				s.set(map[string]object{"it": {"kind": l.kind.String(), "parent": l.parent, "name": l.name, "accept_orphan_risk": true, "additional_settings": l.sent}})
				s.Run("install", blueprint)
				for _, readBack := range l.readBacks {
					l.show(readBack)
					if changes := s.Plan(blueprint); len(changes) > 0 {
						t.Fatalf("the plan is %+v", changes)
					}
				}
			})
		}
	}
	if t.Logf("%d objects, with %d different read-backs", objects, readBacks); objects == 0 {
		t.Errorf("%s shows no object of a supported kind", dir)
	}
}

func livesIn(exchanges []replay.Exchange) (lives []*life) {
	for _, e := range exchanges {
		u, err := url.Parse(strings.ReplaceAll(e.Request.URL, "${projectNumber}", "example-project"))
		if err != nil || e.Response.Code != http.StatusOK {
			continue
		}
		m, target := replay.Match(e.Request.Method, u)
		if m == nil {
			continue
		}
		k, err := apikind.Find(m.Document.String() + "/" + m.Resource())
		if err != nil || k.Refusal != "" {
			continue
		}
		if m == k.Insert {
			l := newLife(k, target, conform.ProtoQuery(u.Query()), decode(e.Request.Body))
			if l.id = l.name; l.id == "" && !k.IsOperation(m) {
				l.id = generic.API{Kind: k}.Name(decode(e.Response.Body))
			}
			lives = append(lives, l)
			continue
		}
		for _, l := range lives {
			if name, _, _ := strings.Cut(path.Base(target), ":"); l.over || l.kind.Get.Response != k.Get.Response || !strings.HasPrefix(name, l.id) {
				continue
			}
			if readBack := decode(e.Response.Body); m != k.Get {
				l.over = e.Request.Method != http.MethodGet && !strings.HasPrefix(m.Verb(), "get")
			} else if !slices.ContainsFunc(l.readBacks, func(other object) bool { return e2e.Text(other) == e2e.Text(readBack) }) {
				l.readBacks = append(l.readBacks, readBack)
			}
		}
	}
	return slices.DeleteFunc(lives, func(l *life) bool { return len(l.readBacks) == 0 })
}

func newLife(k *apikind.Kind, target string, query url.Values, request object) *life {
	l := &life{kind: k, sent: request}
	if wrapper := k.Wrapper(k.Insert); wrapper != "" {
		l.sent = fields.Clone(fields.As[object](cmp.Or(request[wrapper], any(object{}))))
	}
	_, relative, _ := strings.Cut(target, "/"+k.Prefix)
	if l.parent, l.name, _ = strings.Cut("/"+relative, "/"+k.Segment); k.Naming != apikind.InPath {
		l.name = cmp.Or(query.Get(k.IDName), fields.String(request, k.IDName), fields.String(l.sent, k.IDName))
	}
	l.parent, l.name = strings.Trim(l.parent, "/"), l.name[strings.LastIndex(l.name, "/")+1:]
	l.sent = fields.Without(l.sent, generic.NameField(k))
	return l
}

func decode(text string) (decoded object) {
	_ = json.Unmarshal([]byte(text), &decoded) // some have no body
	return decoded
}

// show has reads give a recorded object, with our mark where GCP would have kept it.
func (l *life) show(readBack object) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	mark := l.mark
	for _, name := range slices.Backward(strings.FieldsFunc(l.kind.Mark, func(r rune) bool { return r == '.' })) {
		mark = object{name: mark}
	}
	l.shown = fields.Merge(readBack, fields.As[object](mark))
}

func (l *life) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet {
		var request object
		_ = json.NewDecoder(r.Body).Decode(&request) // if it fails, the mark does not read back
		l.mark = fields.Get(request, strings.TrimPrefix(l.kind.Wrapper(l.kind.Insert)+"."+l.kind.Mark, "."))
		l.show(l.readBacks[0])
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	reply := l.shown
	switch {
	case r.Method != http.MethodGet && l.kind.IsOperation(l.kind.Insert):
		reply = object{"name": "operation", "done": true, "status": "DONE", "response": l.shown}
	case r.Method == http.MethodGet && (reply == nil || path.Base(path.Dir(r.URL.Path)) != l.kind.Segment):
		w.WriteHeader(http.StatusNotFound)
		reply = object{"error": object{"code": http.StatusNotFound, "status": "NOT_FOUND"}}
	}
	_ = json.NewEncoder(w).Encode(reply) // the client will say so
}

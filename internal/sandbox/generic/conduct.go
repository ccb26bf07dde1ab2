package generic

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// A conduct is what a service does with one kind of object beyond keeping it. Every field is optional.
type conduct struct {
	ids         lazy.Regexp // what a new object's id must match
	defaults    object
	required    []string
	fixed       []string // cannot change, though the documents do not mark them
	defaultMask string
	upserts     bool // an update creates what is absent
	instant     bool // its operations are done in the first answer

	// admit sees every call to the collection first.
	admit func(c *call) error
	// key gives the last segment of a new object's key, if that is not its id. locate finds it again from a call's path.
	key    func(c *call, container, id string, body object) string
	locate func(c *call, key string) string
	// prepare checks and completes an object, new or updated. A new one has no old.
	prepare      func(c *call, key string, body, old object) error
	beforeDelete func(c *call, r *core.Resource) error
	// apply stands in for service.apply when a change takes effect. Its error fails an operation, but undoes nothing.
	apply func(s service, w *core.Work) error

	view      func(s service, key string, body object)
	listed    func(c *call, body object) bool
	missing   func(c *call, key string) error
	taken     func(r *core.Resource) error                         // nil for the usual error
	operation func(c *call, key string, w *core.Work, body object) // edits one of the older kind
	response  func(w *core.Work) object                            // of a longrunning one
}

type method func(*call) (any, error)

// Each service's file fills these.
var (
	conducts = map[string]conduct{} // by schema
	methods  = map[string]method{}  // by API, collection and verb, such as pubsub.topics.publish
)

// private is the field of a stored body that holds what the API does not show. Data would not do for secrets: a
// journal has that in base64, where Config.Seal cannot find them.
const private = "sandbox"

func customMethod(m *apispec.Method) method {
	if IsPolicyMethod(m) {
		return (*call).policy
	}
	resource := m.Resource()
	if m.API() == "run" && m.Document.Version == "v1" { // Its objects have Knative's shape.
		return nil
	}
	return methods[m.API()+"."+resource[strings.LastIndex(resource, ".")+1:]+"."+m.Verb()]
}

func (k *collection) conduct() conduct { return conducts[k.schema] }

func (c *call) complete(key string, body, old object) error {
	k := c.conduct()
	body.Fill(k.defaults)
	if err := body.Require(k.required...); err != nil {
		return err
	}
	if k.prepare != nil {
		if err := k.prepare(c, key, body, old); err != nil {
			return err
		}
	}
	for _, field := range k.fixed {
		if old != nil && !core.Equal(body.Get(field), old.Get(field)) {
			return invalid("The field '%s' cannot be changed.", field)
		}
	}
	return nil
}

func (c *call) checkDelete(r *core.Resource) error {
	if check := c.conduct().beforeDelete; check != nil {
		return check(c, r)
	}
	return nil
}

func (c *call) missing(key string) error {
	if missing := c.conduct().missing; missing != nil {
		return missing(c, key)
	}
	return notFound(key)
}

func (c *call) taken(r *core.Resource) (err error) {
	if taken := c.conduct().taken; taken != nil {
		err = taken(r)
	}
	return cmp.Or[error](err, core.AlreadyExists(nameOf(r.Path)))
}

// submit is start for a custom method.
func (c *call) submit(w *core.Work) (any, error) {
	answer, _, err := c.start(w, false)
	return answer, err
}

// setter gives a method that edits the object that it names.
func setter(edit func(c *call, key string, body object) error) method {
	return func(c *call) (any, error) {
		r, err := c.existing()
		if err != nil {
			return nil, err
		}
		body := r.Object()
		if err := cmp.Or(c.checkIdle(r.Path), c.checkEtag(r), edit(c, r.Path, body)); err != nil {
			return nil, err
		}
		c.normalize(body)
		c.stampChange(body)
		if err := c.complete(r.Path, body, r.Object()); err != nil {
			return nil, err
		}
		return c.submit(&core.Work{Verb: verbUpdate, Target: r.Path, Input: core.Input{Body: body}})
	}
}

// below gives the call as one to a collection of the object's children.
func (c *call) below(plural string) *call {
	return &call{service: c.service, Call: c.Call, collection: collectionAt(c.Method.Document, c.Method.Resource()+"."+plural)}
}

// addChild stores what comes with a parent, and so is not listed as a client's.
func (c *call) addChild(parent, plural, id string, body object) (key string, err error) {
	return c.below(plural).add(parent+"/"+plural, id, body, core.BySandbox)
}

// read gives a stored body, or nil.
func (s service) read(key string) object {
	if r := s.find(key); r != nil {
		return r.Object()
	}
	return nil
}

// rewrite edits a stored body.
func (s service) rewrite(key string, edit func(body object)) {
	body := s.read(key)
	edit(body)
	s.Update(key, func(r *core.Resource) { r.Body = core.Encode(body) })
}

// setListed has an object count as a client's, or no longer, as when it is deleted but can still be read.
func (s service) setListed(key string, listed bool) {
	s.Update(key, func(r *core.Resource) {
		if r.Maker = core.BySandbox; listed {
			r.Maker = ""
		}
	})
}

func parse(text string) object { return core.Decode([]byte(text)) }

func newEtag() string { return base64.StdEncoding.EncodeToString([]byte(core.NewID()[7:])) }

func denied(format string, args ...any) *core.Error {
	return core.Errorf(http.StatusForbidden, "forbidden", format, args...)
}

// need is a failed precondition unless ok.
func need(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return failedPrecondition(format, args...)
}

const day = 24 * time.Hour

func duration(body object, field string) time.Duration {
	d, _ := time.ParseDuration(body.Str(field)) // checkDuration refuses what is none.
	return d
}

func checkDuration(body object, field string, low, high time.Duration) error {
	d, err := time.ParseDuration(body.Str(field))
	ok := err == nil && !strings.ContainsAny(body.Str(field), "hmnuµ") && low <= d && d <= high
	return body.Check(ok || !body.Has(field), field, fmt.Sprintf("Must be between %.0fs and %.0fs.", low.Seconds(), high.Seconds()))
}

// passed tells whether a time is set and has come.
func passed(body object, field string) bool {
	t, err := time.Parse(time.RFC3339, body.Str(field))
	return err == nil && !t.After(time.Now())
}

// decodeBytes reads a field of bytes, which may be in either alphabet, padded or not.
func decodeBytes(body object, field string) ([]byte, error) {
	data, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(body.Str(field)))
	if err != nil {
		return nil, invalid("The field '%s' is not in base64.", field)
	}
	return data, nil
}

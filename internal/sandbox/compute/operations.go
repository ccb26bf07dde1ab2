package compute

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// Work that goes on in the background, as journals name it.
const (
	verbReconcile = "settle" // a managed group catches up with its target
	verbIssue     = "issue"  // a managed certificate becomes active
)

var uuidPattern = lazy.Compile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

// operationTypes are the names that GCP records, where they differ from the method's.
var operationTypes = map[string]string{
	"compute.forwardingRules.setTarget":          "SetTarget",
	"compute.globalForwardingRules.setTarget":    "SetTarget",
	"compute.targetHttpProxies.setUrlMap":        "SetUrlMap",
	"compute.targetHttpsProxies.setUrlMap":       "SetUrlMap",
	"compute.targetHttpsProxies.setQuicOverride": "compute.targetHttpsProxies.setQuicOverride",
	"compute.backendServices.addSignedUrlKey":    "compute.backendServices.addSignedUrlKey",
	"compute.backendServices.deleteSignedUrlKey": "compute.backendServices.deleteSignedUrlKey",
	"compute.instanceTemplates.insert":           "compute.instanceTemplates.insert",
	"compute.securityPolicies.addRule":           "AddRule",
	"compute.securityPolicies.patchRule":         "PatchRule",
	"compute.securityPolicies.removeRule":        "RemoveRule",
	"compute.regionNetworkEndpointGroups.insert": "compute.regionNetworkEndpointGroups.insert",
	"compute.regionNetworkEndpointGroups.delete": "compute.regionNetworkEndpointGroups.delete",
}

// mutate accepts a change and answers with its operation. An insert is applied at once and marked as being created.
// Any other change gets a dry run at once, and is applied when the operation ends, where it can still fail.
func (c *call) mutate(t target) (any, error) {
	verb := c.Method.Verb()
	if verb == "insert" {
		t.name = c.Body.Str("name")
	} else if r := c.find(t.path()); r != nil {
		t = parseTarget(r.Path)
	}
	var claims []string
	if id := c.Query.Get("requestId"); c.Query.Has("requestId") {
		if !uuidPattern.MatchString(id) || strings.Trim(id, "0-") == "" {
			return nil, core.BadRequest("invalid", "Invalid value for field 'requestId': '%s'. Must be a UUID that is not all zeros.", id)
		}
		key := core.KeyRequest + t.project + "/" + strings.ToLower(id)
		if first := c.repeated(key); first != nil {
			return first.Body, nil
		}
		claims = append(claims, key)
	}
	locks, err := c.locks(t, verb)
	if err != nil {
		return nil, err
	}
	w, targetID := &core.Work{Verb: verb, Target: t.path(), Failure: c.InjectedFailure}, c.idOf(t.path())
	if err := c.accept(t, w); err != nil {
		w.Failure = core.AsError(err)
	}
	if w.Failure != nil {
		if !c.failsInOperation(w.Failure) {
			return nil, w.Failure
		}
		w.Input, locks = input{}, locks[:1]
		if verb == "insert" {
			targetID = core.NewID() // Never that of a resource which holds the name.
		}
	}
	op := c.newOperation(t, cmp.Or(targetID, c.idOf(t.path())))
	op.Work, op.Claims = w, append(claims, locks...)
	c.Put(op)
	if c.Latency == 0 {
		c.finish(op.Path)
		if c.Enabled(core.InstantOperations) || verb == "setLabels" && kinds[t.collection].labels == labelsLater {
			op = c.Lookup(op.Path)
		}
	}
	return op.Body, nil
}

// newOperation gives the call's operation, running and not yet stored.
func (c *call) newOperation(t target, targetID string) *resource {
	now := time.Now()
	op := t.sibling("operations", fmt.Sprintf("operation-%d-%013x-%08x-%08x", now.UnixMilli(), now.UnixMicro(), rand.Uint32(), rand.Uint32()))
	body := object{
		"kind": "compute#operation", "id": core.NewID(), "name": op.name, "selfLink": link(op.path()),
		"operationType": cmp.Or(operationTypes[c.Method.ID], c.Method.Verb()), "status": "RUNNING", "progress": 0,
		"targetLink": link(t.path()), "targetId": targetID, "user": core.User(t.project),
		"insertTime": timestamp(now), "startTime": timestamp(now),
	}
	if id := c.Query.Get("requestId"); id != "" {
		body["clientOperationId"] = id
	}
	if t.collection == "projects" {
		body["targetLink"] = link("projects/" + t.project)
	}
	t.setLocation(body)
	return &resource{Path: op.path(), Parent: op.parent(), Body: core.Encode(body), Maker: core.BySandbox, Time: now.Add(c.Latency)}
}

func (c *cloud) idOf(path string) string {
	if r := c.Lookup(path); r != nil {
		return strings.TrimPrefix(r.Claims[0], core.KeyID) // save puts it first.
	}
	return ""
}

// repeated gives the operation that answers a requestId which has been seen before.
func (c *cloud) repeated(key string) *resource {
	paths := c.Paths(key)
	if len(paths) == 0 {
		return nil
	}
	op := c.Lookup(paths[len(paths)-1])
	if op.Work == nil && (c.Enabled(ForgetRequests) || c.Enabled(RetryFailedRequests) && op.Object().Has("error")) {
		return nil
	}
	return op
}

// failsInOperation decides whether a refusal comes inside the operation. GCP reports some causes either way.
func (c *cloud) failsInOperation(e *core.Error) bool {
	eitherWay := slices.Contains([]string{"alreadyExists", "resourceInUseByAnotherResource", "quotaExceeded", "resourceNotReady"}, e.Reason)
	switch {
	case eitherWay && c.Enabled(LateErrors):
		return true
	case eitherWay && c.Enabled(EarlyErrors):
		return false
	}
	return e.Late
}

// accept checks a request by trying it, and keeps the result if nothing is to come between now and its effect.
func (c *call) accept(t target, w *core.Work) error {
	apply := func() error {
		return c.perform(&core.Work{Verb: w.Verb, Target: w.Target, Input: input{Body: c.Body, Query: c.Query}})
	}
	if w.Verb == "insert" {
		apply = func() error {
			if err := c.applySourceTemplate(t); err != nil {
				return err
			}
			_, err := c.create(t, c.Body, "")
			return err
		}
	}
	switch {
	case c.InjectedFailure != nil:
		return c.DryRun(apply)
	case w.Verb == "insert" || c.Latency == 0:
		w.Applied = true
		return c.Try(apply)
	}
	w.Input = input{Body: c.Body, Query: c.Query}
	return c.DryRun(apply)
}

func (c *cloud) perform(w *core.Work) error {
	switch {
	case w.Failure != nil:
		return w.Failure
	case w.Applied:
		return nil
	case w.Verb == "delete":
		return c.destroy(w.Target)
	case w.Verb == verbReconcile:
		return c.reconcile(w.Target)
	case w.Verb == verbIssue:
		return c.issue(w.Target)
	}
	return c.change(w.Target, func(p *pendingResource) error {
		return p.kind.action(w.Verb)(p, input{Body: w.Body.Clone(), Query: w.Query})
	})
}

// later queues background work, which has no operation, for after the operation that causes it has ended.
func (c *cloud) later(verb, path string, atLeast time.Duration) {
	c.Put(&resource{
		Path: keyReconciling + strconv.FormatUint(c.Next(keyReconciling), 10), Maker: core.BySandbox, Claims: []string{keyReconciling + path},
		Work: &core.Work{Verb: verb, Target: path}, Time: time.Now().Add(max(atLeast, 2*c.Config.Latency)),
	})
}

// finish ends an operation.
func (c *cloud) finish(path string) {
	op := *c.Lookup(path)
	w := op.Work
	op.Work = nil
	op.Claims = slices.DeleteFunc(slices.Clone(op.Claims), func(key string) bool { return !strings.HasPrefix(key, core.KeyRequest) })
	c.Remove(path) // Its locks must not stand in the way of its own work.
	err := c.Try(func() error { return c.perform(w) })
	if strings.HasPrefix(path, keyReconciling) {
		return
	}
	body := op.Object()
	body.Merge(object{"status": "DONE", "progress": 100, "endTime": timestamp(op.Time)})
	if err != nil {
		e := core.AsError(err)
		body.Merge(object{
			"httpErrorStatusCode": e.Status, "httpErrorMessage": strings.ToUpper(http.StatusText(e.Status)),
			"error": object{"errors": []any{object{"code": operationCode(e), "message": e.Message}}},
		})
	}
	op.Body = core.Encode(body)
	c.Put(&op)
}

func (c *call) operations(t target) (any, error) {
	verb := c.Method.Verb()
	if verb == "list" || verb == "aggregatedList" {
		return c.list(t, "operation", c.resourcesIn)
	}
	op := c.Lookup(t.path())
	switch {
	case op == nil || op.Expired(c.Config.OperationTTL):
		return nil, core.NotFound(t.path())
	case verb != "delete":
		return op.Body, nil
	case op.Work != nil:
		return nil, core.NotReady(op.Path)
	}
	c.Remove(op.Path)
	return core.RawReply{Status: http.StatusNoContent}, nil
}

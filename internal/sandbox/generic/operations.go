package generic

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func isLongrunning(schema string) bool {
	return fieldAt(schema, "done").Type == "boolean" && fieldAt(schema, "response").Type != ""
}

// isOperation also knows the operations of GKE, Cloud SQL and Deployment Manager.
func isOperation(schema string) bool {
	return isLongrunning(schema) || strings.HasSuffix(schema, ".Operation") && fieldAt(schema, "targetLink").Type != ""
}

func readsOperation(m *apispec.Method) bool {
	return m.Verb() == "get" && isOperation(m.Response) && m.API() != "storage" && strings.HasSuffix(m.Path, "}")
}

func (s service) getOperation(c *core.Call) (any, error) {
	key := keyOf(c, patternOf(c.Method))
	if op := s.Lookup(key); op != nil && !op.Expired(s.Config.OperationTTL) {
		return op.Body, nil
	}
	return nil, notFound(key)
}

// running gives the unfinished operation on an object, or nil.
func (s service) running(key string) *core.Resource { return s.Lookup(s.First(keyChanging + key)) }

// mutate answers a create, update or delete, once for each requestId.
func (c *call) mutate() (answer any, err error) {
	if dryRun := c.Query.Get("dryRun"); c.flag("validateOnly") || dryRun != "" && dryRun != "false" {
		err = c.DryRun(func() error {
			c.Latency, c.InjectedFailure = 0, nil
			answer, _, err = c.change(true)
			return err
		})
		return answer, err
	}
	var id string
	if c.Method.Query()["requestId"].Type != "" {
		id = c.Query.Get("requestId")
	} else if c.Method.Request != c.schema {
		id = c.Body.Str("requestId")
	}
	key := core.KeyRequest + c.container() + "/" + c.Method.Verb() + "/" + id
	if first := c.Lookup(key); first != nil {
		op := cmp.Or(c.Lookup(string(first.Data)), first)
		if op.Work != nil || !c.Enabled(core.ForgetRequests) && (!c.Enabled(core.RetryFailedRequests) || !op.Object().Has("error")) {
			return op.Body, nil
		}
	}
	answer, operation, err := c.change(false)
	if err == nil && id != "" {
		c.Put(&core.Resource{Path: key, Body: core.Encode(answer), Data: []byte(operation), Maker: core.BySandbox, Time: time.Now().Add(c.Latency)})
	}
	return answer, err
}

// change gives the answer, and the key of the operation if there is one.
func (c *call) change(atOnce bool) (answer any, operation string, err error) {
	w, err := c.plan()
	if err != nil {
		return nil, "", err
	}
	return c.start(w, atOnce)
}

// start carries out work, or has an operation do so.
func (c *call) start(w *core.Work, atOnce bool) (answer any, operation string, err error) {
	w.Failure = c.InjectedFailure
	if !isOperation(c.Method.Response) {
		answer, err = c.changeNow(w)
		return answer, "", err
	}
	op, pollable := c.newOperation(w)
	c.Put(op)
	pollable = pollable && !c.conduct().instant
	if c.Synchronous = !pollable; c.Latency == 0 || !pollable {
		if c.Finish(op.Path); atOnce || !pollable || c.Enabled(core.InstantOperations) {
			op = c.Lookup(op.Path)
		}
	}
	return op.Body, op.Path, nil
}

func (c *call) changeNow(w *core.Work) (any, error) {
	c.Synchronous = true
	before := c.Lookup(w.Target)
	if err := c.perform(w, c.schema); err != nil {
		return nil, err
	}
	r := cmp.Or(c.Lookup(w.Target), before)
	switch wrapper := fieldOfType(c.Method.Response, c.schema); {
	case r != nil && c.Method.Response == c.schema:
		return c.show(r, c.schema), nil
	case r != nil && wrapper != "":
		return object{wrapper: c.show(r, c.schema)}, nil
	case c.Method.Response == "":
		return core.RawReply{Status: http.StatusNoContent}, nil
	}
	return object{}, nil
}

// operationsOf gives the key of the nearest collection of operations above an object, or within it, that can be polled.
func (c *call) operationsOf(target string) (key string) {
	for _, m := range c.Method.Document.Methods() {
		if !readsOperation(m) || upToVersion.FindString(m.Path) != upToVersion.FindString(c.Method.Path) {
			continue
		}
		pattern := patternOf(m)
		if n := len(pattern) - 2; n >= 0 && startsWith(segmentsOf(target), pattern[:n], "*") {
			if found := ancestor(target, n) + "/" + pattern[n]; len(found) > len(key) {
				key = found
			}
		}
	}
	return key
}

// newOperation gives the call's operation, running and not yet stored. One that cannot be polled must end at once.
func (c *call) newOperation(w *core.Work) (op *core.Resource, pollable bool) {
	now, id, operations := time.Now(), core.NewUUID(), c.operationsOf(w.Target)
	if c.api != "sqladmin" {
		id = fmt.Sprintf("operation-%d-%s", now.UnixMilli(), id)
	}
	key := cmp.Or(operations, ancestor(w.Target, 0)+"/operations") + "/" + id
	body := object{"name": nameOf(key), "metadata": object{
		"@type": typeURL(c.Method.Document, "OperationMetadata"), "createTime": timestamp(now), "target": nameOf(w.Target),
		"verb": w.Verb, "apiVersion": c.Method.Document.Version,
	}}
	if !isLongrunning(c.Method.Response) {
		body = c.olderOperation(w, key, id, now)
	}
	op = &core.Resource{
		Path: key, Body: core.Encode(body), Maker: core.BySandbox, Time: now.Add(c.Latency), Work: w, Claims: []string{keyChanging + w.Target, keyLocked + c.lock(w.Target)},
		Data: core.Encode(object{"schema": c.schema, "type": typeURL(c.Method.Document, c.schema), "operation": c.Method.Response}),
	}
	if w.Verb == verbCreate {
		op.Claims = append(op.Claims, core.KeyCreating+w.Target)
	}
	return op, operations != ""
}

var upperCase = lazy.Compile(`[A-Z]`)

// olderOperation has a bare name and a status. Each API has its own choice of the other fields.
func (c *call) olderOperation(w *core.Work, key, id string, now time.Time) object {
	segments, verb := segmentsOf(w.Target), strings.ToUpper(w.Verb)
	body := object{
		"name": id, "status": "RUNNING", "operationType": c.Method.Verb(), "kind": cmp.Or(c.kindPrefix, c.api) + "#operation",
		"selfLink": link(c.Method, key), "targetLink": link(c.Method, w.Target), "targetProject": c.Project(), "user": core.User(c.Project()),
		"insertTime": timestamp(now), "startTime": timestamp(now), "zone": cmp.Or(c.Params["locationsId"], c.Params["zone"]),
	}
	if types := fieldAt(c.Method.Response, "operationType").Enum; types != nil {
		body["operationType"] = verb
		if specific := verb + "_" + strings.ToUpper(upperCase.ReplaceAllString(singular(c.plural), "_$0")); slices.Contains(types, specific) {
			body["operationType"] = specific
		}
		body["targetId"], body["operationType"] = segments[min(3, len(segments)-1)], cmp.Or(c.operationType, body.Str("operationType"))
	}
	if edit := c.conduct().operation; edit != nil {
		edit(c, key, w, body)
	}
	for name, value := range body {
		if value == "" || fieldAt(c.Method.Response, name).Type == "" {
			delete(body, name)
		}
	}
	return body
}

var schemaPrefix = lazy.Compile(`^.*\.(Google\w*?V\d+)?`)

// typeURL is a guess, since the documents do not name an API's protocol buffer package.
func typeURL(d *apispec.Document, schema string) string {
	return "type.googleapis.com/google.cloud." + d.API + "." + d.Version + "." + schemaPrefix.ReplaceAllString(schema, "")
}

// Finish ends an operation.
func (s service) Finish(path string) {
	op := *s.Lookup(path)
	w, body, origin := op.Work, op.Object(), core.Decode(op.Data)
	op.Work, op.Claims = nil, nil
	s.Remove(path) // The response must not show the object as changing.
	err := s.perform(w, origin.Str("schema"))
	switch end := timestamp(time.Now()); {
	case isLongrunning(origin.Str("operation")):
		body["done"], body.Obj("metadata")["endTime"] = true, end
		if respond := conducts[origin.Str("schema")].response; err == nil && respond != nil {
			body["response"] = respond(w)
		} else if r := s.Lookup(w.Target); err == nil && r != nil {
			body["response"] = s.show(r, origin.Str("schema"))
			body.Obj("response")["@type"] = origin["type"]
		} else if err == nil {
			body["response"] = object{"@type": "type.googleapis.com/google.protobuf.Empty"}
		}
	default:
		body["status"], body["endTime"] = "DONE", end
	}
	if err != nil {
		e := core.AsError(err)
		body["error"] = object{"code": e.Code().Number, "message": e.Message}
		if fieldAt(origin.Str("operation"), "error.errors").Type != "" {
			body["error"] = object{"errors": []any{object{"code": e.Code().Name, "message": e.Message}}}
		}
	}
	op.Body = core.Encode(body)
	s.Put(&op)
}

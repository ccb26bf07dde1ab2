package gce

import (
	"net/http"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// Post returns a call of a custom method. The query is pairs of name and value.
func Post(ref gcp.Ref, method string, body Object, query ...string) gcp.Request {
	request := gcp.Request{Method: http.MethodPost, Path: string(ref) + "/" + method, Body: body}
	if len(query) > 0 {
		request.Query = map[string]string{}
	}
	for ; len(query) >= 2; query = query[2:] {
		request.Query[query[0]] = query[1]
	}
	return request
}

// Patch sends the changed fields, with the fingerprint if there is one.
func Patch(e lifecycle.Edit) []gcp.Request {
	body := fields.MergePatch(e.Live, e.Next, e.Changed()...)
	for name, value := range fields.Pick(e.Next, "name", "type", "fingerprint") {
		body[name] = value
	}
	return []gcp.Request{{Method: http.MethodPatch, Path: string(e.Ref), Body: body}}
}

// Setter is an update by a custom method that takes the named fields of the object.
func Setter(method string, names ...string) lifecycle.Update {
	return lifecycle.Update{Fields: names[:1], Send: func(e lifecycle.Edit) []gcp.Request {
		body := fields.Pick(e.Next, names...)
		if _, isList := e.Live[names[0]].([]any); isList && body[names[0]] == nil {
			body[names[0]] = []any{}
		}
		return []gcp.Request{Post(e.Ref, method, body)}
	}}
}

// Labels is the update of labels by setLabels.
func Labels() lifecycle.Update { return Setter("setLabels", "labels", "labelFingerprint") }

// Stopped returns an update for a VM that must be stopped first.
func Stopped(update lifecycle.Update) lifecycle.Update {
	update.Pause = stoppedVM
	return update
}

var stoppedVM = &lifecycle.Pause{
	What:     "the VM",
	IsPaused: func(live Object) bool { return live["status"] == "TERMINATED" },
	Stop:     func(vm gcp.Ref) gcp.Request { return Post(vm, "stop", nil) },
	Start:    func(vm gcp.Ref) gcp.Request { return Post(vm, "start", nil) },
}
